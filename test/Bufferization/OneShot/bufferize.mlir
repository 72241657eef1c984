// RUN: constmemref-opt %s --const-bufferize=function-boundary-type-conversion=identity-layout-map --const-verify=strict \
// RUN:   | FileCheck %s --implicit-check-not=memref.copy --implicit-check-not=const.clone --implicit-check-not=bufferization.to_
// RUN: constmemref-opt %s --const-bufferize --const-verify=strict | FileCheck %s --check-prefix=DEFAULT

func.func private @update(memref<4xf32>)

// Stock's layouts are kept, so whether the buffer is dense shows at run time.
// DEFAULT-LABEL: @in_place(
// DEFAULT-SAME: %[[T:.*]]: memref<4xf32, strided<[?], offset: ?>>) -> memref<4xf32>
// DEFAULT: scf.if
// DEFAULT-NEXT: memref.reinterpret_cast %[[T]]
// DEFAULT: else
// DEFAULT: memref.copy %[[T]]

// CHECK-LABEL: @in_place(
// CHECK-SAME: %[[T:.*]]: memref<4xf32>)
// CHECK-NEXT: call @update(%[[T]])
// CHECK-NEXT: return %[[T]]
func.func @in_place(%t: tensor<4xf32>) -> tensor<4xf32> {
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %own = const.clone %view : !const.memref<4xf32> to memref<4xf32>
  call @update(%own) : (memref<4xf32>) -> ()
  %done = const.cast %own : memref<4xf32> to !const.memref<4xf32>
  %new = const.to_tensor %done : !const.memref<4xf32> to tensor<4xf32>
  memref.dealloc %own : memref<4xf32>
  return %new : tensor<4xf32>
}

// CHECK-LABEL: @in_place_in_a_loop(
// CHECK-NOT: memref.alloc
func.func @in_place_in_a_loop(%t: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %r = scf.for %i = %n to %n step %n iter_args(%old = %t) -> tensor<4xf32> {
    %view = const.from_tensor %old : tensor<4xf32> to !const.memref<4xf32>
    %own = const.clone %view : !const.memref<4xf32> to memref<4xf32>
    func.call @update(%own) : (memref<4xf32>) -> ()
    %done = const.cast %own : memref<4xf32> to !const.memref<4xf32>
    %half = const.to_tensor %done : !const.memref<4xf32> to tensor<4xf32>
    %new = func.call @in_place(%half) : (tensor<4xf32>) -> tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @never_written(
// CHECK-SAME: %[[A:[^:]*]]: !const.memref<4xf32> {const.immutable},
// CHECK-SAME: %[[B:[^:]*]]: !const.memref<4xf32> {const.immutable})
// CHECK-COUNT-2: memref.copy
func.func @never_written(%a: tensor<4xf32> {const.readonly}, %b: tensor<4xf32> {bufferization.writable = false})
    -> (tensor<4xf32>, tensor<4xf32>) {
  %second = call @in_place(%b) : (tensor<4xf32>) -> tensor<4xf32>
  %view = const.from_tensor %a : tensor<4xf32> to !const.memref<4xf32>
  %own = const.clone %view : !const.memref<4xf32> to memref<4xf32>
  call @update(%own) : (memref<4xf32>) -> ()
  %done = const.cast %own : memref<4xf32> to !const.memref<4xf32>
  %first = const.to_tensor %done : !const.memref<4xf32> to tensor<4xf32>
  return %first, %second : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @returns_readonly(
// CHECK-SAME: !const.memref<4xf32>
// CHECK: memref.copy
func.func @returns_readonly(%t: tensor<4xf32> {const.readonly}) -> tensor<4xf32> {
  return %t : tensor<4xf32>
}

// CHECK-LABEL: @returns_argument(
// CHECK-SAME: memref<4xf32>) -> memref<4xf32>
// CHECK-NEXT: return
func.func @returns_argument(%t: tensor<4xf32>) -> tensor<4xf32> {
  return %t : tensor<4xf32>
}

// CHECK: @declared(!const.memref<4xf32> {const.immutable})
func.func private @declared(tensor<4xf32> {const.readonly})

// CHECK-LABEL: @reads(
// CHECK-SAME: %[[T:[^:]*]]: !const.memref<4xf32> {const.immutable}, %{{.*}}: memref<4xf32>)
// CHECK: call @declared(%[[T]])
func.func @reads(%t: tensor<4xf32>, %out: tensor<4xf32>) -> tensor<4xf32> {
  call @declared(%t) : (tensor<4xf32>) -> ()
  %r = linalg.add ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// One-Shot passes one buffer twice, since only the shape of %like is used.
// CHECK-LABEL: @shape_only(
// CHECK-SAME: !const.memref<?xindex>, %{{.*}}: memref<?xindex>)
func.func private @shape_only(%like: tensor<?xindex>, %out: tensor<?xindex>) -> tensor<?xindex> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %like, %c0 : tensor<?xindex>
  %r = tensor.insert %n into %out[%c0] : tensor<?xindex>
  return %r : tensor<?xindex>
}

func.func @passes_twice(%t: tensor<?xindex>) -> tensor<?xindex> {
  %r = call @shape_only(%t, %t) : (tensor<?xindex>, tensor<?xindex>) -> tensor<?xindex>
  return %r : tensor<?xindex>
}

// CHECK-LABEL: @clone_is_only_read(
// CHECK-SAME: !const.memref<4xf32> {const.immutable}
func.func @clone_is_only_read(%t: tensor<4xf32>, %out: memref<4xf32>, %i: index) -> f32 {
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %own = const.clone %view : !const.memref<4xf32> to memref<4xf32>
  call @update(%out) : (memref<4xf32>) -> ()
  %x = memref.load %own[%i] : memref<4xf32>
  return %x : f32
}

func.func private @constant() -> tensor<4xf32> {
  %t = arith.constant dense<1.0> : tensor<4xf32>
  return %t : tensor<4xf32>
}

// CHECK-LABEL: @constant_is_only_read(
func.func @constant_is_only_read(%i: index) -> f32 {
  %t = call @constant() : () -> tensor<4xf32>
  %x = tensor.extract %t[%i] : tensor<4xf32>
  return %x : f32
}

// CHECK-LABEL: @constant_is_overwritten(
// CHECK: %[[NEW:.*]] = memref.alloc
// CHECK: linalg.fill {{.*}} outs(%[[NEW]]
func.func @constant_is_overwritten(%x: f32) -> tensor<4xf32> {
  %t = call @constant() : () -> tensor<4xf32>
  %r = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// Sinking it would only add an allocation to each iteration.
// CHECK-LABEL: @scratch_stays_outside(
// CHECK: memref.alloc
// CHECK: scf.for
// CHECK-NOT: memref.alloc
func.func @scratch_stays_outside(%n: index, %x: f32) -> f32 {
  %empty = tensor.empty() : tensor<4xf32>
  %r = scf.for %i = %n to %n step %n iter_args(%old = %x) -> f32 {
    %t = linalg.fill ins(%old : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
    %y = tensor.extract %t[%i] : tensor<4xf32>
    scf.yield %y : f32
  }
  return %r : f32
}

// One-Shot does not know the layout of %old when it comes to the call.
// CHECK-LABEL: @call_in_a_loop_that_allocates(
// CHECK: iter_args(%[[OLD:.*]] = %
// CHECK: call @in_place(%[[OLD]])
func.func @call_in_a_loop_that_allocates(%t: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %r = scf.for %i = %n to %n step %n iter_args(%old = %t) -> tensor<4xf32> {
    %updated = func.call @in_place(%old) : (tensor<4xf32>) -> tensor<4xf32>
    %x = tensor.extract %updated[%i] : tensor<4xf32>
    %new = linalg.fill ins(%x : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
