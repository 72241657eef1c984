// Nobody owns a const result. So it is neither freed, nor copied, nor made an out-parameter.
// RUN: constmemref-opt %s --buffer-deallocation-pipeline -o %t.mlir
// RUN: FileCheck %s --implicit-check-not=bufferization.clone --implicit-check-not=const_scaffold < %t.mlir
// RUN: constmemref-opt %t.mlir --const-to-llvm | %{run} | FileCheck %s --check-prefix=PRINTS
// RUN: constmemref-opt %s --buffer-results-to-out-params | FileCheck %s --check-prefix=OUT

memref.global "private" constant @table : memref<2xi32> = dense<[3, 4]>

// CHECK-LABEL: @either
// CHECK-SAME: -> !const.memref<2xi32>
// CHECK-NOT: dealloc
// OUT: @either(%arg0: i1, %arg1: !const.memref<2xi32>) -> !const.memref<2xi32>
func.func private @either(%p: i1, %c: !const.memref<2xi32>) -> !const.memref<2xi32> {
  %table = const.get_global @table : !const.memref<2xi32>
  %either = arith.select %p, %c, %table : !const.memref<2xi32>
  return %either : !const.memref<2xi32>
}

// The buffer lives on in a later block, and only through the result.
// CHECK-LABEL: @show
// CHECK: memref.dealloc
func.func private @show(%p: i1) {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %m = memref.alloc() : memref<2xi32>
  memref.store %seven, %m[%c1] : memref<2xi32>
  %c = const.cast %m : memref<2xi32> to !const.memref<2xi32>
  %r = call @either(%p, %c) : (i1, !const.memref<2xi32>) -> !const.memref<2xi32>
  cf.cond_br %p, ^one, ^other
^one:
  %x = const.load %r[%c1] : !const.memref<2xi32>
  vector.print %x : i32
  return
^other:
  %y = const.load %r[%c1] : !const.memref<2xi32>
  vector.print %y : i32
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  // PRINTS: 7
  call @show(%true) : (i1) -> ()
  // PRINTS-NEXT: 4
  call @show(%false) : (i1) -> ()
  return
}
