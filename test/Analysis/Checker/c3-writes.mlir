// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

memref.global "private" constant @table : memref<4xf32> = dense<1.0>

func.func private @fill(%m: memref<4xf32>, %x: f32) {
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return
}
func.func private @peek(%m: memref<4xf32>, %x: f32) {
  %y = affine.load %m[0] : memref<4xf32>
  return
}
func.func private @identity(%m: memref<4xf32>) -> memref<4xf32> {
  return %m : memref<4xf32>
}

func.func @arguments(%r: memref<4xf32> {const.readonly}, %c: !const.memref<4xf32>, %m: memref<4xf32>, %x: f32, %p: i1) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %r[0] : memref<4xf32>
  affine.store %x, %m[0] : memref<4xf32>
  %b = const.borrow %c : !const.memref<4xf32>
  %either = arith.select %p, %b, %m : memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.copy' writes to read-only memory (rule C3)
  memref.copy %m, %either : memref<4xf32> to memref<4xf32>
  memref.copy %either, %m : memref<4xf32> to memref<4xf32>
  %loose = builtin.unrealized_conversion_cast %c : !const.memref<4xf32> to memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %loose[0] : memref<4xf32>
  %copy = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  affine.store %x, %copy[0] : memref<4xf32>
  return
}

func.func @calls(%m: memref<4xf32>, %x: f32, %p: i1) {
  %g = memref.get_global @table : memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @fill, which writes to it (rule C3)
  call @fill(%g, %x) : (memref<4xf32>, f32) -> ()
  call @peek(%g, %x) : (memref<4xf32>, f32) -> ()
  %same = call @identity(%g) : (memref<4xf32>) -> memref<4xf32>
  %scratch = call @identity(%m) : (memref<4xf32>) -> memref<4xf32>
  memref.copy %same, %scratch : memref<4xf32> to memref<4xf32>

  %fill = constant @fill : (memref<4xf32>, f32) -> ()
  %peek = constant @peek : (memref<4xf32>, f32) -> ()
  %either = arith.select %p, %peek, %fill : (memref<4xf32>, f32) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call_indirect' passes read-only memory to @fill, which writes to it (rule C3)
  call_indirect %either(%g, %x) : (memref<4xf32>, f32) -> ()
  call_indirect %peek(%g, %x) : (memref<4xf32>, f32) -> ()
  return
}

// The finding stands once, in the function that breaks its promise.
func.func private @liar(%m: memref<4xf32> {const.readonly}, %x: f32) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %m[0] : memref<4xf32>
  return
}
func.func @calls_liar(%x: f32) {
  %g = memref.get_global @table : memref<4xf32>
  call @liar(%g, %x) : (memref<4xf32>, f32) -> ()
  return
}

func.func @tensors(%t: tensor<4xf32>, %x: f32) {
  %r = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %r[0] : memref<4xf32>
  %w = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'affine.store' writes to the buffer of a tensor (rule C3)
  affine.store %x, %w[0] : memref<4xf32>
  %y = affine.load %w[0] : memref<4xf32>
  return
}

module @nested attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @copy(%from: memref<4xf32>, %to: memref<4xf32>) kernel {
      memref.copy %from, %to : memref<4xf32> to memref<4xf32>
      gpu.return
    }
  }
  func.func @launch(%r: memref<4xf32> {const.readonly}, %m: memref<4xf32>, %n: index) {
    gpu.launch_func @kernels::@copy blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%r : memref<4xf32>, %m : memref<4xf32>)
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'gpu.launch_func' passes read-only memory to @copy, which writes to it (rule C3)
    gpu.launch_func @kernels::@copy blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : memref<4xf32>, %r : memref<4xf32>)
    return
  }
}
