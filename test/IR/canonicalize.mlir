// RUN: constmemref-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @casts(
// CHECK-SAME: %[[M:.*]]: memref<4xf32>, %[[C:.*]]: !const.memref<4xf32>)
// CHECK-NEXT: %[[U:.*]] = const.cast %[[M]] : memref<4xf32> to !const.memref<*xf32>
// CHECK-NEXT: return %[[U]], %[[C]]
func.func @casts(%m: memref<4xf32>, %c: !const.memref<4xf32>) -> (!const.memref<*xf32>, !const.memref<4xf32>) {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %1 = const.cast %0 : memref<?xf32> to !const.memref<?xf32>
  %2 = const.cast %1 : !const.memref<?xf32> to !const.memref<*xf32>
  %3 = const.borrow %c : !const.memref<4xf32>
  %4 = const.cast %3 : memref<4xf32> to !const.memref<4xf32>
  return %2, %4 : !const.memref<*xf32>, !const.memref<4xf32>
}

// CHECK-LABEL: @tensors(
// CHECK-SAME: %[[T:[^:]*]]:
// CHECK: %[[X:.*]] = tensor.extract %[[T]]
// CHECK: %[[S:.*]] = const.to_tensor
// CHECK: const.from_tensor %[[S]]
// CHECK: return %[[X]], %[[T]]
func.func @tensors(%t: tensor<4xf32>, %c: !const.memref<4xf32>, %i: index) -> (f32, tensor<4xf32>, memref<4xf32>) {
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %x = const.load %view[%i] : !const.memref<4xf32>
  %same = const.to_tensor %view : !const.memref<4xf32> to tensor<4xf32>
  %snapshot = const.to_tensor %c : !const.memref<4xf32> to tensor<4xf32>
  %again = const.from_tensor %snapshot : tensor<4xf32> to !const.memref<4xf32>
  %copy = const.clone %again : !const.memref<4xf32> to memref<4xf32>
  return %x, %same, %copy : f32, tensor<4xf32>, memref<4xf32>
}

// CHECK-LABEL: @unused(
// CHECK-NEXT: return
func.func @unused(%c: !const.memref<4xf32>, %i: index) {
  %0 = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  %1 = const.load %c[%i] : !const.memref<4xf32>
  return
}
