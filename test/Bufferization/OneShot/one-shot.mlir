// The two tensor ops under stock One-Shot Bufferize.
// DEFINE: %{bufferize} = --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
// DEFINE: %{check} = FileCheck %s --implicit-check-not=memref.copy --implicit-check-not=_tensor
// RUN: constmemref-opt %s %{bufferize} --const-verify=strict | %{check}
// RUN: mlir-opt --load-dialect-plugin=%{build}/lib/ConstMemRefPlugin.so %s %{bufferize} | %{check}
// RUN: constmemref-opt %s --one-shot-bufferize --const-verify | FileCheck %s --check-prefix=PARTIAL
// RUN: constmemref-opt %s --one-shot-bufferize=copy-before-write | FileCheck %s --check-prefix=PARTIAL
// PARTIAL-NOT: {{const.(from|to)_tensor}}

func.func private @read(!const.memref<4xf32>)
func.func private @same(!const.memref<4xf32>) -> !const.memref<4xf32>

// CHECK-LABEL: @write_after_view_is_done(
// CHECK-SAME: %[[T:[^:]*]]:
// CHECK: const.cast %[[T]]
// CHECK: memref.store %{{.*}}, %[[T]]
func.func @write_after_view_is_done(%t: tensor<4xf32>, %i: index, %x: f32) -> tensor<4xf32> {
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %alias = call @same(%view) : (!const.memref<4xf32>) -> !const.memref<4xf32>
  call @read(%alias) : (!const.memref<4xf32>) -> ()
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

// CHECK-LABEL: @write_while_result_is_in_use(
// CHECK: memref.copy %{{.*}}, %[[COPY:[a-z0-9_]*]]
// CHECK: const.cast %[[COPY]]
func.func @write_while_result_is_in_use(%t: tensor<4xf32>, %i: index, %x: f32) -> tensor<4xf32> {
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %alias = call @same(%view) : (!const.memref<4xf32>) -> !const.memref<4xf32>
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  call @read(%alias) : (!const.memref<4xf32>) -> ()
  return %new : tensor<4xf32>
}

// CHECK-LABEL: @view_in_each_iteration(
func.func @view_in_each_iteration(%t: tensor<4xf32>, %n: index, %x: f32) -> tensor<4xf32> {
  %r = scf.for %i = %n to %n step %n iter_args(%old = %t) -> tensor<4xf32> {
    %view = const.from_tensor %old : tensor<4xf32> to !const.memref<4xf32>
    func.call @read(%view) : (!const.memref<4xf32>) -> ()
    %new = tensor.insert %x into %old[%i] : tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @view_before_the_loop(
// CHECK: memref.copy
// CHECK: scf.for
func.func @view_before_the_loop(%t: tensor<4xf32>, %n: index, %x: f32) -> tensor<4xf32> {
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %r = scf.for %i = %n to %n step %n iter_args(%old = %t) -> tensor<4xf32> {
    func.call @read(%view) : (!const.memref<4xf32>) -> ()
    %new = tensor.insert %x into %old[%i] : tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @write_on_the_other_branch(
func.func @write_on_the_other_branch(%t: tensor<4xf32>, %b: i1, %i: index, %x: f32) -> tensor<4xf32> {
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %r = scf.if %b -> tensor<4xf32> {
    %new = tensor.insert %x into %t[%i] : tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  } else {
    func.call @read(%view) : (!const.memref<4xf32>) -> ()
    scf.yield %t : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @snapshot_is_done_first(
// CHECK: const.borrow
func.func @snapshot_is_done_first(%c: !const.memref<4xf32>, %out: memref<4xf32>, %i: index) {
  %t = const.to_tensor %c : !const.memref<4xf32> to tensor<4xf32>
  %x = tensor.extract %t[%i] : tensor<4xf32>
  memref.store %x, %out[%i] : memref<4xf32>
  return
}

// CHECK-LABEL: @snapshot_outlasts_a_write(
// CHECK: memref.copy
// CHECK: memref.store
func.func @snapshot_outlasts_a_write(%c: !const.memref<4xf32>, %out: memref<4xf32>, %i: index, %y: f32) -> f32 {
  %t = const.to_tensor %c : !const.memref<4xf32> to tensor<4xf32>
  memref.store %y, %out[%i] : memref<4xf32>
  %x = tensor.extract %t[%i] : tensor<4xf32>
  return %x : f32
}

// CHECK-LABEL: @snapshot_of_const_is_returned(
// CHECK: memref.copy %{{.*}}, %[[COPY:[a-z0-9_]*]]
// CHECK: return %[[COPY]]
func.func @snapshot_of_const_is_returned(%c: !const.memref<4xf32>) -> tensor<4xf32> {
  %t = const.to_tensor %c : !const.memref<4xf32> to tensor<4xf32>
  return %t : tensor<4xf32>
}

// CHECK-LABEL: @snapshot_takes_over(
// CHECK: %[[M:.*]] = memref.alloc
// CHECK: memref.store %{{.*}}, %[[M]]
// CHECK: return %[[M]]
func.func @snapshot_takes_over(%i: index, %x: f32) -> tensor<4xf32> {
  %m = memref.alloc() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %t = const.to_tensor %c : !const.memref<4xf32> to tensor<4xf32>
  %new = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

// CHECK-LABEL: @other_memory_space(
// CHECK: memref.copy %{{.*}} : memref<4xf32> to memref<4xf32, 1>
func.func @other_memory_space(%t: tensor<4xf32>, %i: index) -> f32 {
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32, 1>
  %x = const.load %view[%i] : !const.memref<4xf32, 1>
  return %x : f32
}
