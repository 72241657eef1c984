// The attribute `const.inferred`, which release 0.1 did not have. This file and
// inferred.mlirbc are frozen: each later release must read both.

// RUN: constmemref-opt %s --const-verify=strict | FileCheck %s
// RUN: constmemref-opt %S/inferred.mlirbc --const-verify=strict | FileCheck %s
// CHECK: @f(%arg0: memref<4xf32> {const.immutable, const.inferred, const.readonly})

func.func private @f(%m: memref<4xf32> {const.immutable, const.inferred, const.readonly}) {
  return
}
