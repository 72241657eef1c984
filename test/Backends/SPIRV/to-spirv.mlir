// RUN: constmemref-opt %s --const-to-spirv --split-input-file --verify-diagnostics \
// RUN: | FileCheck %s --implicit-check-not=non_writable

// Loops, views and structured ops, and a scalar between the buffers.
// CHECK: spirv.GlobalVariable @rows_arg_0 bind(0, 0) {non_writable} :
// CHECK: spirv.GlobalVariable @rows_arg_1 bind(0, 1) :
// CHECK: spirv.GlobalVariable @rows_arg_2 bind(0, 2) {non_writable, restrict} :
// CHECK: spirv.GlobalVariable @rows_arg_3 bind(0, 3) :
// CHECK: spirv.mlir.loop
// CHECK-NOT: gpu.module
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @rows(%a: !const.memref<8x4xf32>, %s: f32, %x: memref<4xf32> {const.readonly, const.immutable},
                   %y: memref<8xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
      %i = gpu.block_id x
      %m = const.borrow %a : !const.memref<8x4xf32>
      %row = memref.subview %m[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
      %out = memref.subview %y[%i] [1] [1] : memref<8xf32> to memref<f32, strided<[], offset: ?>>
      linalg.dot ins(%row, %x : memref<4xf32, strided<[1], offset: ?>>, memref<4xf32>)
                 outs(%out : memref<f32, strided<[], offset: ?>>)
      affine.for %j = 0 to 4 {
        %v = affine.load %x[%j] : memref<4xf32>
        %r = math.sqrt %v : f32
        %p = arith.mulf %r, %s : f32
        memref.store %p, %y[%j] : memref<8xf32>
      }
      gpu.return
    }
  }
}

// -----

// A module without a gpu.module is device code.
// CHECK: spirv.func @first(
// CHECK: spirv.GlobalVariable @entry_arg_0 bind(0, 0) {non_writable}
// CHECK: spirv.EntryPoint "GLCompute" @entry
func.func @first(%a: !const.memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %x = const.load %a[%c0] : !const.memref<4xf32>
  return %x : f32
}
func.func @entry(%a: !const.memref<4xf32>, %out: memref<4xf32>)
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
  %c0 = arith.constant 0 : index
  %x = call @first(%a) : (!const.memref<4xf32>) -> f32
  %v = vector.broadcast %x : f32 to vector<4xf32>
  %m = const.borrow %a : !const.memref<4xf32>
  memref.copy %m, %out : memref<4xf32> to memref<4xf32>
  vector.transfer_write %v, %out[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  return
}

// -----

// A launch is outlined. The host code, and the module that it names, stay.
// CHECK: gpu.launch_func @host_kernel::@host_kernel
// CHECK: spirv.GlobalVariable @host_kernel_arg_0 bind(0, 0) {non_writable, restrict}
// CHECK: gpu.module @host_kernel
func.func @host(%a: !const.memref<4xf32> {const.immutable}, %out: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %x = const.load %a[%tx] : !const.memref<4xf32>
    memref.store %x, %out[%tx] : memref<4xf32>
    gpu.terminator
  }
  return
}

// -----

// What a launch takes as a plain memref is read-only all the same.
// CHECK: spirv.GlobalVariable @plain_kernel_arg_0 bind(0, 0) {non_writable, restrict}
// CHECK: spirv.GlobalVariable @plain_kernel_arg_1 bind(0, 1) {non_writable, restrict}
// CHECK: spirv.GlobalVariable @plain_kernel_arg_2 bind(0, 2) :
func.func @plain(%a: !const.memref<4xf32> {const.immutable}, %b: memref<4xf32> {const.readonly, const.immutable}, %out: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %m = const.borrow %a : !const.memref<4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x = memref.load %m[%tx] : memref<4xf32>
    %y = memref.load %b[%tx] : memref<4xf32>
    %sum = arith.addf %x, %y : f32
    memref.store %sum, %out[%tx] : memref<4xf32>
    gpu.terminator
  }
  return
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{kernel 'sizeless' needs a workgroup size: add 'spirv.entry_point_abi' or 'known_block_size'}}
  gpu.func @sizeless() kernel {
    gpu.return
  }
}

// -----

// expected-error @+1 {{an entry point needs a body and cannot return a value}}
func.func @returns(%x: f32) -> f32
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
  return %x : f32
}

// -----

func.func @prints(%x: f32) {
  // expected-error @+1 {{failed to legalize operation 'vector.print'}}
  vector.print %x : f32
  return
}

// -----

// expected-error @+1 {{a function cannot be recursive in SPIR-V}}
func.func @forever() {
  call @forever() : () -> ()
  return
}

// -----

func.func @swaps(%a: memref<f32>, %b: memref<f32>, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-error @+1 {{a shader cannot cast a buffer, pass it on, or choose it at run time}}
  scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (memref<f32>, memref<f32>) {
    memref.store %x, %p[] : memref<f32>
    scf.yield %q, %p : memref<f32>, memref<f32>
  }
  return
}

// -----

func.func @payload(%a: memref<4xf32>, %out: memref<4xf32>) {
  // expected-error @+1 {{failed to legalize operation 'math.erf'}}
  linalg.elementwise kind=#linalg.elementwise_kind<erf> ins(%a : memref<4xf32>) outs(%out : memref<4xf32>)
  return
}
