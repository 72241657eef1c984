// RUN: constmemref-opt %s --const-erase --allow-unregistered-dialect --mlir-print-local-scope \
// RUN: | FileCheck %s --implicit-check-not='const.' --implicit-check-not='const<'

// CHECK: module {
module attributes {const.effects = {"acme.op" = ["read"]}} {

memref.global "private" constant @table : memref<4xf32> = dense<1.0>

// CHECK: memref.global "private" @slot : memref<1xmemref<4xf32>>
memref.global "private" @slot : memref<1x!const.memref<4xf32>>

// CHECK: func.func private @declared(memref<*xf32>, memref<4xf32> {acme.kept}) -> memref<?xf32, strided<[2]>, 3>
func.func private @declared(!const.memref<*xf32> {const.immutable},
                            memref<4xf32> {const.readonly, acme.kept})
    -> !const.memref<?xf32, strided<[2]>, 3>

// CHECK-LABEL: func.func @ops(
//  CHECK-SAME:   %[[M:.*]]: memref<4xf32>, %[[I:.*]]: index)
//  CHECK-NEXT: %[[DYNAMIC:.*]] = memref.cast %[[M]] : memref<4xf32> to memref<?xf32>
//  CHECK-NEXT: memref.load %[[DYNAMIC]][%[[I]]] {acme.kept}
//  CHECK-NEXT: memref.load %[[M]][%[[I]]]
//  CHECK-NEXT: memref.store %{{.*}}, %[[M]][%[[I]]] :
//  CHECK-NEXT: %[[TABLE:.*]] = memref.get_global @table
//  CHECK-NEXT: memref.load %[[TABLE]]
//  CHECK-NEXT: return
func.func @ops(%m: memref<4xf32>, %i: index) {
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %d = const.cast %c : !const.memref<4xf32> to !const.memref<?xf32>
  %x = const.load %d[%i] {acme.kept} : !const.memref<?xf32>
  %b = const.borrow %c : !const.memref<4xf32>
  %y = memref.load %b[%i] : memref<4xf32>
  %u = const.unsafe_cast %c {const.allow = "ours"} : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %u[%i] : memref<4xf32>
  %t = const.get_global @table : !const.memref<4xf32>
  %r = builtin.unrealized_conversion_cast %t : !const.memref<4xf32> to memref<4xf32>
  %z = memref.load %r[%i] : memref<4xf32>
  return
}

// CHECK-LABEL: func.func @clone_unranked(
//  CHECK-NEXT: %[[RANKED:.*]] = memref.cast %{{.*}} to memref<?x2xf32, strided<[?, ?], offset: ?>>
//       CHECK: %[[ROWS:.*]] = memref.dim %[[RANKED]]
//  CHECK-NEXT: %[[COPY:.*]] = memref.alloc(%[[ROWS]]) : memref<?x2xf32, 1>
//  CHECK-NEXT: memref.copy %[[RANKED]], %[[COPY]]
//  CHECK-NEXT: return %[[COPY]]
func.func @clone_unranked(%c: !const.memref<*xf32>) -> memref<?x2xf32, 1> {
  %m = const.clone %c : !const.memref<*xf32> to memref<?x2xf32, 1>
  return %m : memref<?x2xf32, 1>
}

// CHECK-LABEL: func.func @control_flow(
//       CHECK: scf.if %{{.*}} -> (memref<f32>)
//       CHECK: ^bb1(%{{.*}}: memref<f32>):
//       CHECK: call_indirect %{{.*}} : (memref<f32>) -> ()
func.func @control_flow(%p: i1, %c: !const.memref<f32>, %f: (!const.memref<f32>) -> ()) {
  %r = scf.if %p -> !const.memref<f32> {
    scf.yield %c : !const.memref<f32>
  } else {
    scf.yield %c : !const.memref<f32>
  }
  cf.br ^next(%r : !const.memref<f32>)
^next(%a: !const.memref<f32>):
  func.call_indirect %f(%a) : (!const.memref<f32>) -> ()
  return
}

// CHECK: func.func private @nested(memref<2xmemref<f32>>, tuple<memref<f32>>, !async.value<memref<f32>>)
func.func private @nested(!const.memref<2x!const.memref<f32>>, tuple<!const.memref<f32>>,
                          !async.value<!const.memref<f32>>)

// CHECK: func.func private @opaque(!acme.box<memref<f32>, memref<2xf32, affine_map<(i) -> (i)>>>)
// CHECK-SAME: #acme.of<[memref<f32>]>
func.func private @opaque(!acme.box<!const.memref<f32>, !const<memref<2xf32, affine_map<(i) -> (i)>>>>)
    attributes {acme.of = #acme.of<[!const.memref<f32>]>}

// CHECK: func.func private @string(!acme.text<"!const.memref<f32>">)
func.func private @string(!acme.text<"!const.memref<f32>">)

// CHECK-LABEL: func.func @attributes(
//  CHECK-NEXT: "acme.op"(%{{.*}}) <{type = memref<f32>}> {types = [{of = memref<f32>}]}
//  CHECK-NEXT: call @attributes(%{{.*}}) : (memref<f32>) -> ()
func.func @attributes(%c: !const.memref<f32>) {
  "acme.op"(%c) <{type = !const.memref<f32>}> {types = [{of = !const.memref<f32>}]}
      : (!const.memref<f32>) -> ()
  call @attributes(%c) {arg_attrs = [{const.readonly}]} : (!const.memref<f32>) -> ()
  return
}

// CHECK: async.func private @async(memref<f32>)
async.func private @async(!const.memref<f32>) -> !async.token

// CHECK: gpu.func @kernel(%{{.*}}: memref<f32>) kernel
module attributes {gpu.container_module, const.allow = "nothing to waive"} {
  gpu.module @kernels {
    gpu.func @kernel(%c: !const.memref<f32>) kernel {
      gpu.return
    }
  }
}
}
