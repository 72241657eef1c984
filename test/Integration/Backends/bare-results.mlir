// A bare result points to the data, and can be freed.

// RUN: constmemref-opt %s --const-to-llvm=use-bare-ptr-memref-call-conv | %{run} | FileCheck %s --match-full-lines
// RUN: sed 's/ {$/ attributes {llvm.bareptr} {/' %s | constmemref-opt --const-to-llvm | %{run} | FileCheck %s --match-full-lines

memref.global "private" constant @seven : memref<1xi32> = dense<7>

func.func private @global() -> !const.memref<1xi32> {
  %c = const.get_global @seven : !const.memref<1xi32>
  return %c : !const.memref<1xi32>
}

func.func private @aligned(%x: i32) -> memref<1xi32> {
  %m = memref.alloc() {alignment = 4096} : memref<1xi32>
  affine.store %x, %m[0] : memref<1xi32>
  return %m : memref<1xi32>
}

func.func private @consume(%m: memref<1xi32>) {
  memref.dealloc %m : memref<1xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c = call @global() : () -> !const.memref<1xi32>
  %x = const.load %c[%c0] : !const.memref<1xi32>
  // CHECK: 7
  vector.print %x : i32
  %m = call @aligned(%x) : (i32) -> memref<1xi32>
  %y = affine.load %m[0] : memref<1xi32>
  call @consume(%m) : (memref<1xi32>) -> ()
  // CHECK-NEXT: 7
  vector.print %y : i32
  return
}
