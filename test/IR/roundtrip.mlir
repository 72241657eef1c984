// RUN: constmemref-opt %s --mlir-print-local-scope | FileCheck %s
// RUN: constmemref-opt %s --mlir-print-op-generic | constmemref-opt --mlir-print-local-scope | FileCheck %s
// RUN: constmemref-opt %s --emit-bytecode | constmemref-opt --mlir-print-local-scope | FileCheck %s
// RUN: mlir-opt %s --load-dialect-plugin=%{plugin} --load-pass-plugin=%{plugin} \
// RUN:   --pass-pipeline='builtin.module(const-verify)' --mlir-print-local-scope | FileCheck %s

// CHECK: @shapes(!const.memref<4x?xf32>, !const.memref<f32>, !const.memref<*xi8>, !const.memref<0xvector<4xf16>>)
func.func private @shapes(!const.memref<4x?xf32>, !const.memref<f32>, !const.memref<*xi8>, !const.memref<0xvector<4xf16>>)

// CHECK: @layouts(!const.memref<?xf32, strided<[?], offset: ?>>, !const.memref<4x4xf32, affine_map<(d0, d1) -> (d1, d0)>>)
func.func private @layouts(!const.memref<?xf32, strided<[?], offset: ?>>, !const.memref<4x4xf32, affine_map<(i, j) -> (j, i)>>)

// CHECK: @spaces(!const.memref<4xf32, 3>, !const.memref<*xf32, #gpu.address_space<workgroup>>)
func.func private @spaces(!const.memref<4xf32, 3>, !const.memref<*xf32, #gpu.address_space<workgroup>>)

// CHECK: @elements(memref<2x!const.memref<4xf32>>, !const.memref<2x!const.memref<*xf32>>)
func.func private @elements(memref<2x!const.memref<4xf32>>, !const.memref<2x!const.memref<*xf32>>)

memref.global @state : memref<4xf32> = dense<0.0>

// CHECK-LABEL: @ops(
// CHECK-SAME: {const.immutable, const.readonly}
func.func @ops(%m: memref<4xf32> {const.readonly, const.immutable}, %n: memref<memref<4xf32>>, %t: tensor<4xf32>, %i: index) {
  // CHECK: const.cast %{{.*}} : memref<4xf32> to !const.memref<?xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<?xf32>
  // CHECK: const.cast %{{.*}} : !const.memref<?xf32> to !const.memref<*xf32>
  %u = const.cast %c : !const.memref<?xf32> to !const.memref<*xf32>
  // CHECK: const.cast %{{.*}} : memref<memref<4xf32>> to !const.memref<!const.memref<4xf32>>
  %deep = const.cast %n : memref<memref<4xf32>> to !const.memref<!const.memref<4xf32>>
  // CHECK: const.borrow %{{.*}} : !const.memref<*xf32>
  %b = const.borrow %u : !const.memref<*xf32>
  // CHECK: const.clone %{{.*}} : !const.memref<?xf32> to memref<4xf32, 1>
  %k = const.clone %c : !const.memref<?xf32> to memref<4xf32, 1>
  // CHECK: const.load %{{.*}}[%{{.*}}] : !const.memref<?xf32>
  %x = const.load %c[%i] : !const.memref<?xf32>
  // CHECK: const.load %{{.*}}[] : !const.memref<!const.memref<4xf32>>
  %e = const.load %deep[] : !const.memref<!const.memref<4xf32>>
  // CHECK: const.unsafe_cast %{{.*}} {const.allow = "why"} : !const.memref<4xf32> to memref<4xf32>
  %w = const.unsafe_cast %e {const.allow = "why"} : !const.memref<4xf32> to memref<4xf32>
  // CHECK: const.get_global @state : !const.memref<4xf32>
  %g = const.get_global @state : !const.memref<4xf32>
  // CHECK: const.from_tensor %{{.*}} : tensor<4xf32> to !const.memref<4xf32>
  %v = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  // CHECK: const.to_tensor %{{.*}} : !const.memref<4xf32> to tensor<4xf32>
  %s = const.to_tensor %g : !const.memref<4xf32> to tensor<4xf32>
  return
}
