// RUN: constmemref-opt %s --const-legalize-casts --const-verify=strict -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=const.cast --implicit-check-not=const.borrow
// RUN: constmemref-opt %t --const-legalize-casts | diff %t -

// CHECK: @declared(!const.memref<4xf32> {const.immutable})
func.func private @declared(memref<4xf32> {const.readonly, const.immutable})
func.func private @sink(!const.memref<4xf32>)

// CHECK-LABEL: @reads(%arg0: !const.memref<4xf32>, %arg1: memref<4xf32>)
// CHECK-NEXT: %[[B:.*]] = const.borrow %arg0
// CHECK-NEXT: memref.copy %[[B]], %arg1
// CHECK-NEXT: call @sink(%arg0)
func.func @reads(%r: memref<4xf32> {const.readonly}, %m: memref<4xf32>) {
  memref.copy %r, %m : memref<4xf32> to memref<4xf32>
  %c = builtin.unrealized_conversion_cast %r : memref<4xf32> to !const.memref<4xf32>
  call @sink(%c) : (!const.memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @one_cast(
// CHECK-NEXT: %[[C:.*]] = const.cast %arg0
// CHECK: call @reads(%[[C]], %arg1)
// CHECK: call @reads(%[[C]], %arg1)
func.func @one_cast(%a: memref<4xf32>, %m: memref<4xf32>, %p: i1) {
  scf.if %p {
    func.call @reads(%a, %m) : (memref<4xf32>, memref<4xf32>) -> ()
  }
  call @reads(%a, %m) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @passed_on(
// CHECK: arith.select %arg2, %arg0, %arg1 : !const.memref<4xf32>
// CHECK: scf.for {{.*}} -> (!const.memref<4xf32>)
func.func @passed_on(%a: memref<4xf32> {const.readonly}, %b: memref<4xf32> {const.readonly}, %p: i1, %n: index, %m: memref<4xf32>) {
  %v = arith.select %p, %a, %b : memref<4xf32>
  %last = scf.for %i = %n to %n step %n iter_args(%old = %v) -> memref<4xf32> {
    func.call @reads(%old, %m) : (memref<4xf32>, memref<4xf32>) -> ()
    scf.yield %b : memref<4xf32>
  }
  call @reads(%last, %m) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}

// CHECK-LABEL: @unrealized(
// CHECK-NEXT: %[[C:.*]] = const.cast %arg0 : !const.memref<4xf32> to !const.memref<?xf32>
// CHECK-NEXT: %[[B:.*]] = const.borrow %[[C]]
// CHECK-NEXT: memref.load %[[B]]
// CHECK-NEXT: memref.load %arg1
// CHECK-NEXT: return %[[C]]
func.func @unrealized(%c: !const.memref<4xf32>, %m: memref<4xf32>, %i: index) -> !const.memref<?xf32> {
  %0 = builtin.unrealized_conversion_cast %c : !const.memref<4xf32> to memref<?xf32>
  %x = memref.load %0[%i] : memref<?xf32>
  %1 = builtin.unrealized_conversion_cast %c : !const.memref<4xf32> to !const.memref<?xf32>
  %2 = builtin.unrealized_conversion_cast %m : memref<4xf32> to !const.memref<4xf32>
  %3 = builtin.unrealized_conversion_cast %2 : !const.memref<4xf32> to memref<4xf32>
  %y = memref.load %3[%i] : memref<4xf32>
  return %1 : !const.memref<?xf32>
}

// Only the first argument is read-only in both functions that meet in one value.
// CHECK: @both(%arg0: !const.memref<4xf32>, %arg1: memref<4xf32> {const.readonly})
func.func private @both(%a: memref<4xf32> {const.readonly}, %b: memref<4xf32> {const.readonly}) {
  return
}
// CHECK: @first(!const.memref<4xf32>, memref<4xf32>)
func.func private @first(memref<4xf32> {const.readonly}, memref<4xf32>)
// CHECK: @apply(%arg0: (!const.memref<4xf32>, memref<4xf32>) -> (), %arg1: memref<4xf32>)
// CHECK-NEXT: const.cast
func.func private @apply(%f: (memref<4xf32>, memref<4xf32>) -> (), %m: memref<4xf32>) {
  call_indirect %f(%m, %m) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}
func.func @function_values(%p: i1, %m: memref<4xf32>) {
  %f = constant @both : (memref<4xf32>, memref<4xf32>) -> ()
  %g = constant @first : (memref<4xf32>, memref<4xf32>) -> ()
  %h = arith.select %p, %f, %g : (memref<4xf32>, memref<4xf32>) -> ()
  call @apply(%h, %m) : ((memref<4xf32>, memref<4xf32>) -> (), memref<4xf32>) -> ()
  return
}

// CHECK: @out_of_sight(memref<4xf32> {const.readonly})
func.func private @out_of_sight(memref<4xf32> {const.readonly})
func.func @get_address() -> ((memref<4xf32>) -> ()) {
  %f = constant @out_of_sight : (memref<4xf32>) -> ()
  return %f : (memref<4xf32>) -> ()
}

// CHECK-LABEL: @tensors(%arg0: tensor<4xf32> {const.readonly}
// CHECK-NEXT: const.from_tensor %arg0
// CHECK-NEXT: const.borrow
// CHECK: const.cast %arg1
// CHECK-NEXT: const.to_tensor
// CHECK-NEXT: bufferization.to_tensor %arg1 restrict
func.func @tensors(%t: tensor<4xf32> {const.readonly}, %m: memref<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %b = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.copy %b, %m : memref<4xf32> to memref<4xf32>
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %1 = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // CHECK: gpu.func @kernel(%arg0: !const.memref<4xf32>)
    gpu.func @kernel(%r: memref<4xf32> {const.readonly}) kernel {
      gpu.return
    }
  }
  // CHECK: const.cast
  // CHECK-NEXT: gpu.launch_func {{.*}} args(%{{.*}} : !const.memref<4xf32>)
  func.func @launch(%m: memref<4xf32>, %n: index) {
    gpu.launch_func @kernels::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : memref<4xf32>)
    return
  }
}

// The condition's operand feeds an unused result and an argument that is read.
// CHECK-LABEL: @while(
// CHECK-NEXT: const.borrow
func.func @while(%r: memref<4xf32> {const.readonly}, %p: i1) {
  %unused = scf.while : () -> memref<4xf32> {
    scf.condition(%p) %r : memref<4xf32>
  } do {
  ^bb0(%m: memref<4xf32>):
    %x = affine.load %m[0] : memref<4xf32>
    scf.yield
  }
  return
}
