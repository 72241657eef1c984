// RUN: constmemref-opt %s --const-specialize=explain --verify-diagnostics -o /dev/null
// RUN: constmemref-opt %s --const-infer --const-specialize --const-specialize --const-infer \
// RUN:   | FileCheck %s --implicit-check-not=.overlapping.

!M = memref<?xf32>
memref.global @bias : memref<4xf32> = dense<0.0>
func.func private @external()

// The check shows neither that the memory is valid, nor that nobody else writes it.
// CHECK: func.func private @copy.exclusive(%arg0: memref<?xf32> {const.exclusive, const.readonly}, %arg1: memref<?xf32> {const.exclusive}) {
// CHECK: func.func private @copy.overlapping(%arg0: memref<?xf32> {const.readonly}, %arg1: memref<?xf32>) {
// CHECK: func.func @copy({{.*}} attributes {llvm.emit_c_interface}
// CHECK: scf.if
// CHECK-NEXT: call @copy.exclusive(%arg0, %arg1) {const.disjoint}
// CHECK-NEXT: else
// CHECK-NEXT: call @copy.overlapping(%arg0, %arg1) :
// CHECK-NOT: @copy.
// expected-remark @+1 {{@copy is specialized, behind 1 check for overlap}}
func.func @copy(%in: !M, %out: !M) attributes {llvm.emit_c_interface} {
  memref.copy %in, %out : !M to !M
  return
}

// expected-remark @+1 {{@global is specialized, behind 2 checks for overlap}}
func.func @global(%in: !const.memref<4xf32>, %out: memref<4xf32>) {
  %m = const.borrow %in : !const.memref<4xf32>
  %bias = memref.get_global @bias : memref<4xf32>
  linalg.add ins(%m, %bias : memref<4xf32>, memref<4xf32>) outs(%out : memref<4xf32>)
  return
}

// expected-remark @+1 {{@promised is not specialized: a check would gain nothing: no written buffer can overlap another}}
func.func @promised(%in: !M {const.readonly, const.immutable}, %out: !M) {
  memref.copy %in, %out : !M to !M
  return
}

func.func @calls_out(%in: !M, %out: !M) {
  memref.copy %in, %out : !M to !M
  // expected-remark @+1 {{@calls_out is not specialized: 'func.call' may run unknown code, synchronize or reach unknown memory}}
  call @external() : () -> ()
  return
}

func.func @synchronizes(%in: !M, %out: !M, %i: index) {
  %x = memref.load %in[%i] : !M
  // expected-remark @+1 {{@synchronizes is not specialized: 'memref.atomic_rmw' may run unknown code, synchronize or reach unknown memory}}
  %old = memref.atomic_rmw addf %x, %out[%i] : (f32, !M) -> f32
  return
}

func.func @through_integer(%address: i64, %out: !M, %i: index) {
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  // expected-remark @+1 {{@through_integer is not specialized: 'llvm.load' reaches memory through a loaded reference, an integer or another unknown value}}
  %x = llvm.load %pointer : !llvm.ptr -> f32
  memref.store %x, %out[%i] : !M
  return
}

func.func @reinterprets(%in: !M, %out: memref<8xf32>) {
  %wide = memref.reinterpret_cast %in to offset: [0], sizes: [8], strides: [1] : !M to memref<8xf32>
  // expected-remark @+1 {{@reinterprets is not specialized: 'memref.copy' accesses a buffer that is also reinterpreted, or used as an address}}
  memref.copy %wide, %out : memref<8xf32> to memref<8xf32>
  return
}

func.func @frees(%in: !M, %out: !M) {
  memref.copy %in, %out : !M to !M
  // expected-remark @+1 {{@frees is not specialized: 'memref.dealloc' may free an argument}}
  memref.dealloc %in : !M
  return
}

// expected-remark @+1 {{@narrow is not specialized: the extent of a memref<?xi4> cannot be computed}}
func.func @narrow(%in: memref<?xi4>, %out: memref<?xi4>) {
  memref.copy %in, %out : memref<?xi4> to memref<?xi4>
  return
}

// expected-remark @+1 {{@spaces is not specialized: its buffers are in several memory spaces}}
func.func @spaces(%in: memref<?xf32, 1>, %out: !M) {
  memref.copy %in, %out : memref<?xf32, 1> to !M
  return
}

// expected-remark @+1 {{@no_rank is not specialized: the extent of a memref<4xvector<f32>> cannot be computed}}
func.func @no_rank(%in: memref<4xvector<f32>>, %out: memref<4xvector<f32>>) {
  memref.copy %in, %out : memref<4xvector<f32>> to memref<4xvector<f32>>
  return
}

// expected-remark @+1 {{@tensor is not specialized: it takes a tensor; bufferize first}}
func.func @tensor(%t: tensor<f32>, %in: !M, %out: !M) {
  memref.copy %in, %out : !M to !M
  return
}

// Another module may have the same copies.
// CHECK: func.func private @inline.exclusive({{.*}} attributes {llvm.linkage = #llvm.linkage<linkonce_odr>}
// CHECK: func.func private @inline.overlapping({{.*}} attributes {llvm.linkage = #llvm.linkage<linkonce_odr>}
// expected-remark @+1 {{@inline is specialized, behind 1 check for overlap}}
func.func @inline(%in: !M, %out: !M) attributes {llvm.linkage = #llvm.linkage<linkonce_odr>} {
  memref.copy %in, %out : !M to !M
  return
}

// expected-remark @+1 {{@elsewhere is not specialized: its code is emitted by another module}}
func.func @elsewhere(%in: !M, %out: !M) attributes {llvm.linkage = #llvm.linkage<available_externally>} {
  memref.copy %in, %out : !M to !M
  return
}

func.func @team(%in: !M, %out: !M) {
  omp.parallel {
    // expected-remark @+1 {{@team is not specialized: 'omp.barrier' may synchronize the function's threads}}
    omp.barrier
    memref.copy %in, %out : !M to !M
    omp.terminator
  }
  return
}
