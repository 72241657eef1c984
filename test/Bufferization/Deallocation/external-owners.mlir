// By default the pipeline frees nothing that external code may own, and says so.
// RUN: constmemref-opt %s --split-input-file --const-lower-tensors --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=memref.dealloc --implicit-check-not=constmemref.from

module attributes {const.effects = {"@described" = ["write"]}} {
  func.func private @release(memref<4xi8>)
  func.func private @described(memref<4xi8>)
  func.func private @read(!const.memref<4xi8>)

  // CHECK-LABEL: @given(
  // CHECK: %[[TWIN:.*]] = memref.alloc() {twin}
  // CHECK: memref.dealloc %[[TWIN]]
  func.func @given() {
    // expected-warning @below {{this buffer is not freed, because external code may free it; describe that code in 'const.effects', or use 'deallocate=true'}}
    %m = memref.alloc() : memref<4xi8>
    // expected-note @below {{the cause is here}}
    call @release(%m) : (memref<4xi8>) -> ()
    %quiet = memref.alloc() {bufferization.manual_deallocation} : memref<4xi8>
    call @release(%quiet) : (memref<4xi8>) -> ()
    %twin = memref.alloc() {twin} : memref<4xi8>
    call @described(%twin) : (memref<4xi8>) -> ()
    %view = const.cast %twin : memref<4xi8> to !const.memref<4xi8>
    call @read(%view) : (!const.memref<4xi8>) -> ()
    return
  }
}

// -----

func.func private @get() -> memref<4xi8>
func.func private @compute() -> tensor<4xi8>

// CHECK-LABEL: @results(
// CHECK: call @compute
// CHECK: memref.dealloc
func.func @results(%i: index) -> i8 {
  // expected-warning @below {{this buffer is not freed, because it may belong to external code; use 'deallocate=true' if such a result is always a new buffer}}
  %m = call @get() : () -> memref<4xi8>
  %twin = call @compute() : () -> tensor<4xi8>
  %x = tensor.extract %twin[%i] : tensor<4xi8>
  return %x : i8
}

// -----

func.func @device() {
  // expected-warning @below {{this buffer is not freed, because it may be from another allocator}}
  %m = gpu.alloc() : memref<4xi8>
  %twin = gpu.alloc() : memref<4xi8>
  gpu.dealloc %twin : memref<4xi8>
  return
}

// -----

memref.global "private" constant @table : memref<4xi8> = dense<1>

// Only the caller of a function that returned a tensor expects to free a constant.
// CHECK-LABEL: @constant_memref(
// CHECK-NEXT: memref.get_global
// CHECK-NEXT: return
func.func private @constant_memref() -> memref<4xi8> {
  %table = memref.get_global @table : memref<4xi8>
  return %table : memref<4xi8>
}

// CHECK-LABEL: @constant_tensor(
// CHECK: bufferization.clone
func.func @constant_tensor() -> tensor<4xi8> {
  %t = arith.constant dense<2> : tensor<4xi8>
  return %t : tensor<4xi8>
}

func.func private @constant_or_new(%p: i1) -> memref<4xi8> {
  %m = scf.if %p -> memref<4xi8> {
    %new = memref.alloc() : memref<4xi8>
    scf.yield %new : memref<4xi8>
  } else {
    %table = func.call @constant_memref() : () -> memref<4xi8>
    scf.yield %table : memref<4xi8>
  }
  return %m : memref<4xi8>
}

func.func @caller(%p: i1) {
  // expected-warning @below {{this buffer is not freed, because the callee may also return a constant; use 'deallocate=true' to have that copied}}
  %m = call @constant_or_new(%p) : (i1) -> memref<4xi8>
  return
}

// -----

// Frees that cover all paths stay as they are.
// CHECK-LABEL: @by_hand(
// CHECK: scf.for {{.*}} iter_args(%[[OLD:[^ ]*]] = %{{[^,]*}}) ->
// CHECK: memref.dealloc %[[OLD]]
// CHECK: memref.dealloc
func.func @by_hand(%n: index) {
  %first = memref.alloc() : memref<4xi8>
  %last = scf.for %i = %n to %n step %n iter_args(%old = %first) -> memref<4xi8> {
    %new = memref.alloc() : memref<4xi8>
    memref.copy %old, %new : memref<4xi8> to memref<4xi8>
    memref.dealloc %old : memref<4xi8>
    scf.yield %new : memref<4xi8>
  }
  memref.dealloc %last : memref<4xi8>
  return
}

// -----

// After erasure, nothing says which of several results was const.
func.func private @view() -> memref<4xi8> attributes {constmemref.returns_view}
func.func private @both() -> (tensor<4xi8>, memref<4xi8>) attributes {constmemref.returns_view}

func.func @erased_results() {
  %twin = call @view() : () -> memref<4xi8>
  // expected-warning @below {{result #0 is not freed, because it may have been const before erasure; deallocate before '--const-erase'}}
  // expected-warning @below {{result #1 is not freed, because it may have been const before erasure; deallocate before '--const-erase'}}
  %t, %m = call @both() {constmemref.from_bufferization} : () -> (tensor<4xi8>, memref<4xi8>)
  return
}

// -----

func.func private @compute() -> tensor<4xi8>

// One way returns an external function's tensor, and the other a buffer that no external code sees.
func.func private @either(%p: i1) -> tensor<4xi8> {
  cf.cond_br %p, ^external, ^own
^external:
  %a = call @compute() : () -> tensor<4xi8>
  return %a : tensor<4xi8>
^own:
  %b = tensor.empty() : tensor<4xi8>
  return %b : tensor<4xi8>
}

// CHECK-LABEL: @mixed_result(
// CHECK: memref.dealloc
func.func @mixed_result(%p: i1, %i: index) -> i8 {
  %t = call @either(%p) : (i1) -> tensor<4xi8>
  %x = tensor.extract %t[%i] : tensor<4xi8>
  return %x : i8
}
