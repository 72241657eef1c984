// All that is const comes through a pipeline that rebuilds most ops.
// DEFINE: %{passes} = convert-linalg-to-affine-loops,lower-affine,fold-memref-alias-ops,canonicalize,cse
// RUN: constmemref-opt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics \
// RUN:   --const-without-types=pipeline=%{passes} --const-verify=strict \
// RUN:   | FileCheck %s --implicit-check-not=constmemref.hidden --implicit-check-not=unrealized
// The pipeline sees no const type, but for that of the tensor ops.
// RUN: constmemref-opt %s --split-input-file --allow-unregistered-dialect \
// RUN:   --const-without-types=pipeline=print-ir -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=HIDDEN --implicit-check-not='!const.memref'

// CHECK-LABEL: @signature(
// CHECK-SAME: %arg0: !const.memref<4xf32> {const.immutable}, %arg1: memref<4xf32> {const.readonly},
// CHECK-SAME: %arg2: !const.memref<4xf32> {const.readonly}, %arg3: i1) -> !const.memref<4xf32> {
// CHECK: %[[EITHER:.*]] = arith.select %arg3, %arg0, %arg2 : !const.memref<4xf32>
// CHECK: return %[[EITHER]]
// HIDDEN: @signature(%arg0: memref<4xf32> {const.immutable, const.readonly
func.func @signature(%a: !const.memref<4xf32> {const.immutable}, %b: memref<4xf32> {const.readonly},
                     %c: !const.memref<4xf32> {const.readonly}, %p: i1) -> !const.memref<4xf32> {
  %either = arith.select %p, %a, %c : !const.memref<4xf32>
  return %either : !const.memref<4xf32>
}

// -----

// CHECK: memref.global "private" @saved : memref<1x!const.memref<4xf32>>
memref.global "private" @saved : memref<1x!const.memref<4xf32>>

// CHECK-LABEL: @containers(%arg0: !const.memref<4xf32>, %arg1: memref<2x!const.memref<4xf32>>
// CHECK: %[[LOCAL:.*]] = memref.alloca() : memref<2x!const.memref<4xf32>>
// CHECK: memref.store %arg0, %[[LOCAL]]
// CHECK: %[[EITHER:.*]] = arith.select %arg2, %[[LOCAL]], %arg1 : memref<2x!const.memref<4xf32>>
// CHECK: %[[ROW:.*]] = memref.load %[[EITHER]]
// CHECK: memref.store %[[ROW]], {{.*}} : memref<1x!const.memref<4xf32>>
// CHECK: const.load %[[ROW]]
func.func @containers(%c: !const.memref<4xf32>, %rows: memref<2x!const.memref<4xf32>>,
                      %p: i1, %i: index) -> f32 {
  %local = memref.alloca() : memref<2x!const.memref<4xf32>>
  affine.store %c, %local[1] : memref<2x!const.memref<4xf32>>
  %either = arith.select %p, %local, %rows : memref<2x!const.memref<4xf32>>
  %row = affine.load %either[1] : memref<2x!const.memref<4xf32>>
  %saved = memref.get_global @saved : memref<1x!const.memref<4xf32>>
  affine.store %row, %saved[0] : memref<1x!const.memref<4xf32>>
  %x = const.load %row[%i] : !const.memref<4xf32>
  return %x : f32
}

// -----

func.func private @one(!const.memref<4xf32>) -> !const.memref<4xf32>

// CHECK-LABEL: @function_values(%arg0: (!const.memref<4xf32>) -> !const.memref<4xf32>,
// CHECK: %[[F:.*]] = arith.select
// CHECK: %[[VIEW:.*]] = const.cast %arg1
// CHECK: %[[R:.*]] = call_indirect %[[F]](%[[VIEW]])
// CHECK: "acme.show"(%[[R]]) : (!const.memref<4xf32>) -> ()
func.func @function_values(%other: (!const.memref<4xf32>) -> !const.memref<4xf32>,
                           %m: memref<4xf32>, %p: i1) {
  %one = constant @one : (!const.memref<4xf32>) -> !const.memref<4xf32>
  %f = arith.select %p, %one, %other : (!const.memref<4xf32>) -> !const.memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %r = call_indirect %f(%c) : (!const.memref<4xf32>) -> !const.memref<4xf32>
  "acme.show"(%r) : (!const.memref<4xf32>) -> ()
  return
}

// -----

// The view is folded away, and the fill is lowered to a store.
// CHECK-LABEL: @unsafe(%arg0: !const.memref<4xf32>
// CHECK: %[[UNSAFE:.*]] = const.unsafe_cast %arg0 {const.allow = "ours"}
// CHECK: scf.for
// CHECK: memref.store %arg1, %[[UNSAFE]][{{.*}}] : memref<4xf32>
func.func @unsafe(%c: !const.memref<4xf32>, %x: f32) {
  %m = const.unsafe_cast %c {const.allow = "ours"} : !const.memref<4xf32> to memref<4xf32>
  %half = memref.subview %m[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  linalg.fill ins(%x : f32) outs(%half : memref<2xf32, strided<[1]>>)
  return
}

// CHECK-LABEL: @waivers(%arg0: !const.memref<4xf32>
// CHECK: memref.store {{.*}} {const.allow = "on the op"}
// CHECK: memref.store {{.*}} {const.allow = "on the loop"}
func.func @waivers(%c: !const.memref<4xf32>, %x: f32) {
  %m = const.borrow %c : !const.memref<4xf32>
  affine.store %x, %m[0] {const.allow = "on the op"} : memref<4xf32>
  affine.for %i = 0 to 4 {
    affine.store %x, %m[%i] : memref<4xf32>
  } {const.allow = "on the loop"}
  return
}

// -----

memref.global "private" @state : memref<4xf32> = dense<1.0>

// CHECK-LABEL: @clones
// CHECK-NEXT: const.clone %arg0 : !const.memref<?xf32> to memref<?xf32>
// CHECK-NEXT: %[[STATE:.*]] = const.get_global @state
// CHECK-NEXT: const.clone %[[STATE]]
// CHECK-NEXT: return
func.func @clones(%c: !const.memref<?xf32>) -> (memref<?xf32>, memref<4xf32>) {
  %own = const.clone %c : !const.memref<?xf32> to memref<?xf32>
  %state = const.get_global @state : !const.memref<4xf32>
  %copy = const.clone %state : !const.memref<4xf32> to memref<4xf32>
  return %own, %copy : memref<?xf32>, memref<4xf32>
}

// CSE merges the two gets, and the result is written.
// CHECK-LABEL: @both_views
// CHECK: %[[STATE:.*]] = memref.get_global @state
// CHECK: memref.store %arg0, %[[STATE]]
// CHECK: const.load
func.func @both_views(%x: f32, %i: index) -> f32 {
  %c = const.get_global @state : !const.memref<4xf32>
  %m = memref.get_global @state : memref<4xf32>
  memref.store %x, %m[%i] : memref<4xf32>
  %y = const.load %c[%i] : !const.memref<4xf32>
  return %y : f32
}

// -----

// CHECK-LABEL: @tensors
// CHECK-NEXT: %[[VIEW:.*]] = const.from_tensor %arg0
// CHECK: %[[SNAPSHOT:.*]] = const.to_tensor %arg1
// CHECK: return %[[SNAPSHOT]]
// HIDDEN: const.from_tensor {{.*}} !const.memref
// HIDDEN-NEXT: const.borrow {{.*}} !const.memref
// HIDDEN: const.cast {{.*}} !const.memref
// HIDDEN-NEXT: const.to_tensor {{.*}} !const.memref
func.func @tensors(%t: tensor<4xf32>, %c: !const.memref<4xf32>, %out: memref<4xf32>) -> tensor<4xf32> {
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %m = const.borrow %view : !const.memref<4xf32>
  memref.copy %m, %out : memref<4xf32> to memref<4xf32>
  %snapshot = const.to_tensor %c : !const.memref<4xf32> to tensor<4xf32>
  return %snapshot : tensor<4xf32>
}
