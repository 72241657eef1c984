// `constmemref.premise` and `constmemref.returns_view`, which release 0.2 adds. This file and
// premises.mlirbc are frozen: each later release must read both.

// RUN: constmemref-opt %s --convert-to-llvm --const-apply-facts | FileCheck %s
// RUN: constmemref-opt %S/premises.mlirbc --convert-to-llvm --const-apply-facts | FileCheck %s
// RUN: not constmemref-opt %S/premises.mlirbc --llvm-request-c-wrappers 2>&1 | grep 'has removed a copy'
// RUN: not constmemref-opt %S/premises.mlirbc --const-deallocate 2>&1 | grep 'const before erasure'

func.func private @table() -> memref<f32> attributes {constmemref.returns_view}

// CHECK: llvm.func internal @proved(%arg0: !llvm.ptr, %arg1: !llvm.ptr {llvm.noalias},
func.func private @proved(%out: memref<f32>) attributes {constmemref.facts = {args = ["exclusive"], signature = (memref<f32>) -> ()}, constmemref.premise = {copy_removed, no_outside_callers}} {
  return
}

// CHECK: llvm.func @caller(
func.func @caller() attributes {constmemref.premise = {copy_removed, signature = () -> ()}} {
  %table = call @table() : () -> memref<f32>
  %out = memref.alloca() : memref<f32>
  call @proved(%out) : (memref<f32>) -> ()
  return
}
