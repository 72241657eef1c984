// `const.exclusive`, `const.disjoint`, and two words of `constmemref.facts` that release 0.1
// did not have. This file and exclusive.mlirbc are frozen: each later release must read both.

// RUN: constmemref-opt %s --const-verify=strict --const-to-llvm | FileCheck %s
// RUN: constmemref-opt %S/exclusive.mlirbc --const-verify=strict --const-to-llvm | FileCheck %s

// CHECK: llvm.func @promised(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: !llvm.ptr, %arg4: !llvm.ptr {llvm.noalias},
func.func private @promised(%in: memref<f32>, %out: memref<f32> {const.exclusive}) {
  memref.copy %in, %out : memref<f32> to memref<f32>
  return
}

// CHECK: llvm.func @erased(%arg0: !llvm.ptr {llvm.readonly}, %arg1: !llvm.ptr {llvm.readonly}, %arg2: i64, %arg3: !llvm.ptr, %arg4: !llvm.ptr {llvm.noalias},
func.func @erased(%in: memref<f32>, %out: memref<f32>) attributes {constmemref.facts = {args = ["overlapped", "exclusive"], signature = (memref<f32>, memref<f32>) -> ()}} {
  call @promised(%in, %out) {const.disjoint} : (memref<f32>, memref<f32>) -> ()
  return
}
