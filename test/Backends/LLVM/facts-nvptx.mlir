// Only an immutable argument may be read through the non-coherent cache.
// DEFINE: %{bare} = false
// DEFINE: %{check} = constmemref-opt %s --pass-pipeline='builtin.module( \
// DEFINE:     const-erase{keep-facts}, nvvm-attach-target{chip=sm_80}, \
// DEFINE:     gpu.module(convert-gpu-to-nvvm{use-bare-ptr-memref-call-conv=%{bare}}), \
// DEFINE:     reconcile-unrealized-casts, const-apply-facts, gpu-module-to-binary{format=isa})' \
// DEFINE:   | FileCheck %s --implicit-check-not=ld.global
// RUN: %{check}
// REDEFINE: %{bare} = true
// RUN: %{check}

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // CHECK: .entry immutable
    // CHECK-SAME: ld.global.nc.b32
    gpu.func @immutable(%in: !const.memref<64xf32> {const.immutable}, %out: memref<64xf32>) kernel {
      %i = gpu.thread_id x
      %x = const.load %in[%i] : !const.memref<64xf32>
      memref.store %x, %out[%i] : memref<64xf32>
      gpu.return
    }
    // CHECK-SAME: .entry only_const
    // CHECK-SAME: ld.global.b32
    gpu.func @only_const(%in: !const.memref<64xf32>, %out: memref<64xf32>) kernel {
      %i = gpu.thread_id x
      %x = const.load %in[%i] : !const.memref<64xf32>
      memref.store %x, %out[%i] : memref<64xf32>
      gpu.return
    }
  }
}
