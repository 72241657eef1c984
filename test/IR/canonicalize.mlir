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

func.func private @external(memref<4xf32>)

// Reads go to the plain memref. The call is a violation, which must stay visible.
// CHECK-LABEL: @reads(
// CHECK-SAME: %[[M:[^:]*]]:
// CHECK: %[[B:.*]] = const.borrow
// CHECK: affine.load %[[M]]
// CHECK: memref.load %[[M]]
// CHECK: call @external(%[[B]])
func.func @reads(%m: memref<4xf32>, %i: index) -> (f32, f32) {
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %b = const.borrow %c : !const.memref<4xf32>
  %x = affine.load %b[0] : memref<4xf32>
  %y = const.load %c[%i] : !const.memref<4xf32>
  call @external(%b) : (memref<4xf32>) -> ()
  return %x, %y : f32, f32
}

// CHECK-LABEL: @read_after_free(
// CHECK: const.load
func.func @read_after_free(%m: memref<4xf32>, %i: index) -> f32 {
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  %x = const.load %c[%i] : !const.memref<4xf32>
  return %x : f32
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

// CHECK-LABEL: @read_after_free_of_a_view(
// CHECK: const.load
func.func @read_after_free_of_a_view(%m: memref<4xf32>, %i: index) -> f32 {
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %view = memref.subview %m[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  gpu.dealloc %view : memref<2xf32, strided<[1]>>
  %x = const.load %c[%i] : !const.memref<4xf32>
  return %x : f32
}

// CHECK-LABEL: @waived_write(
// CHECK-NEXT: affine.load %arg0
// CHECK-NEXT: affine.store %{{.*}}, %arg0
func.func @waived_write(%m: memref<4xf32>) {
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %b = const.borrow %c : !const.memref<4xf32>
  %x = affine.load %b[0] : memref<4xf32>
  affine.store %x, %b[1] {const.allow = "a test"} : memref<4xf32>
  return
}
