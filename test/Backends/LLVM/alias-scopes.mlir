// RUN: constmemref-opt %s --const-to-llvm --mlir-print-local-scope | FileCheck %s

!M = memref<f32>

// CHECK-LABEL: @scopes
// CHECK: omp.parallel
// CHECK-NEXT: noalias.scope.decl <id = distinct[[IN:\[[0-9]+\]]]
func.func @scopes(%in: !M {const.exclusive}, %out: !M, %slot: memref<!M>, %p: i1) {
  omp.parallel {
    // CHECK: llvm.load %{{[0-9]+}} {alias_scopes = [#llvm.alias_scope<id = distinct[[IN]]
    %x = memref.load %in[] : !M
    // CHECK: llvm.store {{.*}} {noalias_scopes = [#llvm.alias_scope<id = distinct[[IN]]
    memref.store %x, %out[] : !M
    // Each of these may or may not be %in.
    %either = arith.select %p, %in, %out : !M
    // CHECK: llvm.load %{{[0-9]+}} : !llvm.ptr -> f32
    %y = memref.load %either[] : !M
    %loaded = memref.load %slot[] : memref<!M>
    // CHECK: llvm.load %{{[0-9]+}} : !llvm.ptr -> f32
    %z = memref.load %loaded[] : !M
    %sum = arith.addf %y, %z : f32
    memref.store %sum, %out[] : !M
    omp.terminator
  }
  return
}
