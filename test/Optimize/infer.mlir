// RUN: constmemref-opt %s --const-infer --const-verify=strict | FileCheck %s --check-prefix=IR
// RUN: constmemref-opt %s --const-infer=explain -o /dev/null 2>&1 | FileCheck %s --implicit-check-not='stays mutable'

// IR: @external(memref<4xf32>)
func.func private @external(memref<4xf32>)

// IR: @fates(%arg0: memref<4xf32> {const.readonly}, %arg1: memref<4xf32>, %arg2: memref<4xf32>, %arg3: memref<4xf32>, %arg4: memref<4xf32>, %arg5: tensor<4xf32>)
func.func @fates(%read: memref<4xf32>, %written: memref<4xf32>, %freed: memref<4xf32>, %lost: memref<4xf32>, %returned: memref<4xf32>, %t: tensor<4xf32>) -> memref<4xf32> {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: argument #1 of @fates stays mutable: 'memref.copy' writes to it
  memref.copy %read, %written : memref<4xf32> to memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} remark: argument #2 of @fates stays mutable: 'memref.dealloc' frees it
  memref.dealloc %freed : memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} remark: argument #3 of @fates stays mutable: 'func.call' passes it to the external function @external, which may change it
  call @external(%lost) : (memref<4xf32>) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} remark: argument #4 of @fates stays mutable: 'func.return' returns it
  return %returned : memref<4xf32>
}

// IR: @waived(%arg0: memref<4xf32>, %arg1: memref<4xf32>, %arg2: f32)
func.func @waived(%a: memref<4xf32>, %b: memref<4xf32>, %x: f32) attributes {const.allow = "a test"} {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: argument #0 of @waived stays mutable: 'affine.store' writes to it
  affine.store %x, %a[0] : memref<4xf32>
  %c = const.cast %b : memref<4xf32> to !const.memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} remark: argument #1 of @waived stays mutable: 'const.unsafe_cast' drops const from it
  %m = const.unsafe_cast %c : !const.memref<4xf32> to memref<4xf32>
  return
}

// IR: @recursive(%arg0: memref<4xf32> {const.exclusive, const.immutable, const.inferred, const.readonly}, %arg1: memref<4xf32> {const.exclusive, const.inferred}, %arg2: i1)
func.func private @recursive(%from: memref<4xf32>, %to: memref<4xf32>, %again: i1) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: argument #1 of @recursive stays mutable: 'memref.copy' writes to it
  memref.copy %from, %to : memref<4xf32> to memref<4xf32>
  scf.if %again {
    func.call @recursive(%from, %to, %again) : (memref<4xf32>, memref<4xf32>, i1) -> ()
  }
  return
}

// IR: @overlapping(%arg0: memref<4xf32> {const.readonly}, %arg1: memref<4xf32>)
func.func private @overlapping(%from: memref<4xf32>, %to: memref<4xf32>) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: argument #1 of @overlapping stays mutable: 'memref.copy' writes to it
  memref.copy %from, %to : memref<4xf32> to memref<4xf32>
  return
}

// A promise that a waived call breaks proves nothing further down.
// IR: @below_broken_promise(%arg0: !const.memref<4xf32>, %arg1: memref<4xf32>)
func.func private @below_broken_promise(%from: !const.memref<4xf32>, %to: memref<4xf32>) {
  // CHECK: :[[@LINE+2]]:{{.*}} remark: argument #1 of @below_broken_promise stays mutable: 'memref.dealloc' frees it
  // CHECK: remark: argument #1 of @broken_promise stays mutable
  memref.dealloc %to : memref<4xf32>
  return
}
func.func private @broken_promise(%from: !const.memref<4xf32> {const.immutable}, %to: memref<4xf32>) {
  call @below_broken_promise(%from, %to) : (!const.memref<4xf32>, memref<4xf32>) -> ()
  return
}

func.func @main(%p: i1) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  call @recursive(%a, %b, %p) : (memref<4xf32>, memref<4xf32>, i1) -> ()
  call @overlapping(%a, %b) : (memref<4xf32>, memref<4xf32>) -> ()
  call @overlapping(%a, %a) : (memref<4xf32>, memref<4xf32>) -> ()
  %c = const.cast %a : memref<4xf32> to !const.memref<4xf32>
  call @broken_promise(%c, %a) {const.allow = "a test"} : (!const.memref<4xf32>, memref<4xf32>) -> ()
  return
}

gpu.module @kernels {
  // IR: gpu.func @kernel(%arg0: memref<4xf32> {const.readonly})
  gpu.func @kernel(%m: memref<4xf32>) kernel {
    gpu.return
  }
}

// Lowering forgets that the loop runs only once.
// IR: @one_trip(%arg0: memref<4xf32>, %arg1: f32)
func.func @one_trip(%m: memref<4xf32>, %x: f32) {
  %scratch = memref.alloca() : memref<4xf32>
  affine.for %i = 0 to 1 iter_args(%target = %scratch) -> memref<4xf32> {
    // CHECK: :[[@LINE+1]]:{{.*}} remark: argument #0 of @one_trip stays mutable: 'affine.store' writes to it
    affine.store %x, %target[0] : memref<4xf32>
    affine.yield %m : memref<4xf32>
  }
  return
}

// IR: @never(%arg0: memref<4xf32> {const.readonly}, %arg1: f32)
func.func @never(%m: memref<4xf32>, %x: f32) {
  %false = arith.constant false
  scf.if %false {
    affine.store %x, %m[0] : memref<4xf32>
  }
  return
}
