// RUN: constmemref-opt %s --const-bufferize=function-boundary-type-conversion=identity-layout-map --const-verify=strict \
// RUN:   | FileCheck %s --implicit-check-not=tensor --implicit-check-not=scaffold --implicit-check-not=memref.copy

module {
  // CHECK-LABEL: module @inner
  module @inner {
    // CHECK: func.func @update(%[[BUFFER:.*]]: memref<4xf32>,
    // CHECK-NEXT: memref.store %{{.*}}, %[[BUFFER]]
    func.func @update(%t: tensor<4xf32>, %i: index, %x: f32) -> tensor<4xf32> {
      %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
      %own = const.clone %view : !const.memref<4xf32> to memref<4xf32>
      memref.store %x, %own[%i] : memref<4xf32>
      %done = const.cast %own : memref<4xf32> to !const.memref<4xf32>
      %new = const.to_tensor %done : !const.memref<4xf32> to tensor<4xf32>
      return %new : tensor<4xf32>
    }
  }
}
