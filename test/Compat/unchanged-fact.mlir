// The word "unchanged" of `constmemref.facts`, which release 0.1 did not have. This
// file and unchanged-fact.mlirbc are frozen: each later release must read both.

// RUN: constmemref-opt %s --convert-to-llvm --const-apply-facts | FileCheck %s
// RUN: constmemref-opt %S/unchanged-fact.mlirbc --convert-to-llvm --const-apply-facts | FileCheck %s
// CHECK: llvm.func @f(%arg0: !llvm.ptr {llvm.readonly}, %arg1: !llvm.ptr {llvm.noalias, llvm.readonly},

func.func @f(%m: memref<4xf32>) attributes {constmemref.facts = {args = ["unchanged"], signature = (memref<4xf32>) -> ()}} {
  return
}
