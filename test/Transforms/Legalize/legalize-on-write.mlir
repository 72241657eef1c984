// RUN: not constmemref-opt %s --const-legalize-casts 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: constmemref-opt %s --const-legalize-casts=on-write=copy -o %t 2>&1 | FileCheck %s --check-prefix=COPY --implicit-check-not=remark:
// RUN: constmemref-opt %t --const-legalize-casts=on-write=copy --const-verify=strict | diff %t -
// RUN: constmemref-opt %t --const-to-llvm | %{run} | FileCheck %s --check-prefix=PRINTS

memref.global "private" constant @table : memref<4xf32> = dense<1.0>

func.func private @print(%r: memref<4xf32> {const.readonly}) {
  %x = affine.load %r[0] : memref<4xf32>
  vector.print %x : f32
  return
}

// COPY: :[[@LINE+1]]:{{.*}} remark: copied read-only memory; this function must free the copy, with --const-deallocate or 'memref.dealloc'
func.func private @writes(%r: memref<4xf32> {const.readonly}, %x: f32) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %r[0] : memref<4xf32>
  call @print(%r) : (memref<4xf32>) -> ()
  return
}

func.func private @frees(%c: !const.memref<4xf32>) {
  // COPY: :[[@LINE+1]]:{{.*}} remark: copied read-only memory; the program's own free releases the copy
  %m = builtin.unrealized_conversion_cast %c : !const.memref<4xf32> to memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.dealloc' frees read-only memory (rule C4)
  memref.dealloc %m : memref<4xf32>
  return
}

func.func private @returns() -> memref<4xf32> {
  %c = const.get_global @table : !const.memref<4xf32>
  // COPY: :[[@LINE+1]]:{{.*}} remark: copied read-only memory; the caller must free the copy
  %m = builtin.unrealized_conversion_cast %c : !const.memref<4xf32> to memref<4xf32>
  return %m : memref<4xf32>
}

func.func @main() {
  %x = arith.constant 7.0 : f32
  %g = memref.get_global @table : memref<4xf32>
  %c = const.get_global @table : !const.memref<4xf32>
  // PRINTS: 7
  call @writes(%g, %x) : (memref<4xf32>, f32) -> ()
  call @frees(%c) : (!const.memref<4xf32>) -> ()
  %m = call @returns() : () -> memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %m[0] : memref<4xf32>
  // PRINTS-NEXT: 1
  call @print(%g) : (memref<4xf32>) -> ()
  return
}
