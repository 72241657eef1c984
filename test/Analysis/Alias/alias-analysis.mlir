// The second loop reads its input at other indices than the first writes. So the
// two may be fused only if the input is not the output.
// REQUIRES: mlir-22
// RUN: constmemref-test-opt %s --test-fuse-parallel | grep -c scf.parallel | FileCheck %s --check-prefix=STOCK
// RUN: constmemref-test-opt %s --test-fuse-parallel=const | FileCheck %s --implicit-check-not=scf.parallel --implicit-check-not=test.not_modified
// RUN: constmemref-test-opt %s --test-fuse-parallel=const --const-to-llvm | %{run} | FileCheck %s --check-prefix=OUTPUT
// RUN: constmemref-opt %s --const-to-llvm | %{run} | FileCheck %s --check-prefix=OUTPUT

// STOCK: {{^6$}}

!plain = memref<2xi32>
func.func private @printMemrefI32(memref<*xi32>)

// CHECK-LABEL: @promised
// CHECK: scf.parallel
// CHECK: memref.load {{.*}} {test.not_modified}
func.func @promised(%in: !plain {const.readonly, const.immutable}, %a: !plain) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %own = memref.alloca() : !plain
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    memref.store %nine, %a[%i] : !plain
  }
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %x = memref.load %in[%c1] : !plain
    memref.store %x, %own[%i] : !plain
  }
  %all = memref.cast %own : !plain to memref<*xi32>
  call @printMemrefI32(%all) : (memref<*xi32>) -> ()
  return
}

// CHECK-LABEL: @proved
// CHECK: scf.parallel
// CHECK: memref.load {{.*}} {test.not_modified}
func.func private @proved(%in: !plain, %a: !plain) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %eight = arith.constant 8 : i32
  %own = memref.alloca() : !plain
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    memref.store %eight, %a[%i] : !plain
  }
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %x = memref.load %in[%c1] : !plain
    memref.store %x, %own[%i] : !plain
  }
  %all = memref.cast %own : !plain to memref<*xi32>
  call @printMemrefI32(%all) : (memref<*xi32>) -> ()
  return
}

// A read-only input may still be the output, and @main passes it so.
// CHECK-LABEL: @only_read_only
// CHECK-COUNT-2: scf.parallel
func.func @only_read_only(%in: !plain {const.readonly}, %a: !plain) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %own = memref.alloca() : !plain
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    memref.store %seven, %a[%i] : !plain
  }
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %x = memref.load %in[%c1] : !plain
    memref.store %x, %own[%i] : !plain
  }
  %all = memref.cast %own : !plain to memref<*xi32>
  call @printMemrefI32(%all) : (memref<*xi32>) -> ()
  return
}

// OUTPUT: [1,  1]
// OUTPUT: [9,  9]
// OUTPUT: [7,  7]
func.func @main() {
  %one = arith.constant 1 : i32
  %m = memref.alloca() : !plain
  %n = memref.alloca() : !plain
  linalg.fill ins(%one : i32) outs(%m : !plain)
  call @promised(%m, %n) : (!plain, !plain) -> ()
  call @proved(%n, %m) : (!plain, !plain) -> ()
  call @only_read_only(%m, %m) : (!plain, !plain) -> ()
  return
}
