// RUN: constmemref-opt %s --const-infer --const-verify=strict | FileCheck %s
// RUN: constmemref-opt %s --const-infer=explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

!M = memref<4xf32>

module attributes {gpu.container_module} {
memref.global "private" @state : !M = dense<0.0>
func.func private @external(!M)

// CHECK: @apart(%arg0: memref<4xf32> {const.exclusive, const.inferred, const.readonly}, %arg1: memref<4xf32> {const.exclusive, const.inferred})
func.func private @apart(%in: !M, %out: !M) {
  memref.copy %in, %out : !M to !M
  return
}
// CHECK: @reads_global(%arg0: memref<4xf32>)
func.func private @reads_global(%out: !M) {
  %state = memref.get_global @state : !M
  memref.copy %state, %out : !M to !M
  return
}
// CHECK: @frees(%arg0: memref<4xf32>)
func.func private @frees(%m: !M) {
  // WHY-DAG: :[[@LINE+1]]:{{.*}} remark: argument #0 of @frees is not exclusive: 'memref.dealloc' frees it
  memref.dealloc %m : !M
  return
}
// CHECK: @loses(%arg0: memref<4xf32>)
func.func private @loses(%m: !M) {
  // WHY-DAG: :[[@LINE+1]]:{{.*}} remark: argument #0 of @loses is not exclusive: 'func.call' passes it to the external function @external, which may change it
  call @external(%m) : (!M) -> ()
  return
}
// CHECK: @overlaps(%arg0: memref<4xf32> {const.readonly}, %arg1: memref<4xf32>)
func.func private @overlaps(%in: !M, %out: !M) {
  memref.copy %in, %out : !M to !M
  return
}

// CHECK: @main(%arg0: memref<4xf32> {const.readonly}, %arg1: memref<4xf32>)
// WHY-DAG: :[[@LINE+2]]:{{.*}} remark: argument #0 of @main is not immutable: the function may be called from outside the module
// WHY-DAG: :[[@LINE+1]]:{{.*}} remark: argument #1 of @main is not exclusive: the function may be called from outside the module
func.func @main(%x: !M, %y: !M) {
  %a = memref.alloc() : !M
  %b = memref.alloc() : !M
  %c = memref.alloc() : !M
  // WHY-DAG: :[[@LINE+1]]:{{.*}} remark: argument #0 of @apart is not immutable: this call passes memory that is not known to be valid
  call @apart(%x, %a) : (!M, !M) -> ()
  %state = memref.get_global @state : !M
  // WHY-DAG: :[[@LINE+1]]:{{.*}} remark: argument #0 of @reads_global is not exclusive: at this call, the callee reads that global
  call @reads_global(%state) : (!M) -> ()
  // WHY-DAG: :[[@LINE+2]]:{{.*}} remark: argument #0 of @overlaps is not immutable: at this call, it may overlap argument #1, which the callee may change
  // WHY-DAG: :[[@LINE+1]]:{{.*}} remark: argument #1 of @overlaps is not exclusive: at this call, it may overlap argument #0, which the callee may read
  call @overlaps(%x, %y) : (!M, !M) -> ()
  %one = arith.constant 1 : index
  gpu.launch_func @kernels::@plain blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%a : !M, %b : !M)
  gpu.launch_func @kernels::@atomic blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%a : !M, %b : !M)
  call @frees(%a) : (!M) -> ()
  call @loses(%c) : (!M) -> ()
  return
}

// A caller that keeps the promise on the input cannot make the output overlap it.
// CHECK: @one_output({{.*}}, %arg1: memref<4xf32> {const.exclusive, const.inferred})
func.func @one_output(%in: !M {const.readonly, const.immutable}, %out: !M) {
  memref.copy %in, %out : !M to !M
  return
}
// CHECK: @two_outputs({{.*}}, %arg1: memref<4xf32>, %arg2: memref<4xf32>)
func.func @two_outputs(%in: !M {const.readonly, const.immutable}, %out: !M, %other: !M) {
  memref.copy %in, %out : !M to !M
  memref.copy %in, %other : !M to !M
  return
}

gpu.module @kernels attributes {sym_visibility = "private"} {
  // CHECK: @plain(%arg0: memref<4xf32> {const.exclusive, const.immutable, const.inferred, const.readonly}, %arg1: memref<4xf32> {const.exclusive, const.inferred})
  gpu.func @plain(%in: !M, %out: !M) kernel {
    memref.copy %in, %out : !M to !M
    gpu.return
  }
  // CHECK: @atomic(%arg0: memref<4xf32> {const.exclusive, const.immutable, const.inferred, const.readonly}, %arg1: memref<4xf32>)
  gpu.func @atomic(%in: !M, %out: !M) kernel {
    %i = gpu.thread_id x
    %x = memref.load %in[%i] : !M
    // WHY-DAG: :[[@LINE+1]]:{{.*}} remark: argument #1 of @atomic is not exclusive: 'memref.atomic_rmw' may synchronize threads that share it
    %old = memref.atomic_rmw addf %x, %out[%i] : (f32, !M) -> f32
    gpu.return
  }
  // CHECK: @launched_elsewhere(%arg0: memref<4xf32> {const.readonly}, %arg1: memref<4xf32>)
  gpu.func @launched_elsewhere(%in: !M, %out: !M) kernel {
    memref.copy %in, %out : !M to !M
    gpu.return
  }
}
}

// Once bufferized, the tensor may be updated in its buffer.
// CHECK: @beside_its_tensor(%arg0: memref<4xf32> {const.readonly}, %arg1: memref<4xf32> {const.exclusive, const.immutable,
func.func private @beside_its_tensor(%m: !M, %other: !M, %t: tensor<4xf32>, %x: f32) {
  %filled = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return
}
func.func @passes_both(%x: f32) {
  %m = memref.alloc() : !M
  %other = memref.alloc() : !M
  %old = bufferization.to_tensor %m restrict writable : !M to tensor<4xf32>
  %t = linalg.fill ins(%x : f32) outs(%old : tensor<4xf32>) -> tensor<4xf32>
  // WHY-DAG: :[[@LINE+1]]:{{.*}} remark: argument #0 of @beside_its_tensor is not immutable: at this call, it may overlap argument #2, which the callee may change
  call @beside_its_tensor(%m, %other, %t, %x) : (!M, !M, tensor<4xf32>, f32) -> ()
  return
}
