// Under a nested anchor, callers and callees may be out of sight.
// RUN: constmemref-opt %s --pass-pipeline='builtin.module(func.func(const-infer),gpu.module(const-legalize-casts))' | FileCheck %s

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // CHECK: @kernel(%arg0: memref<4xf32> {const.readonly})
    gpu.func @kernel(%m: memref<4xf32> {const.readonly}) kernel {
      gpu.return
    }
  }
  // CHECK: @launch(%arg0: memref<4xf32>, %arg1: memref<4xf32> {const.readonly}, %arg2: index)
  func.func @launch(%m: memref<4xf32>, %unused: memref<4xf32>, %n: index) {
    gpu.launch_func @kernels::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : memref<4xf32>)
    return
  }
}
