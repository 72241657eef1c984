// RUN: constmemref-opt %s --const-legalize-casts --const-verify | FileCheck %s

// A call may pass freed memory that its callee does not touch. With a const parameter that would
// break C8, whichever op has freed it.

// CHECK: @gets_freed(%arg0: memref<f32> {const.readonly})
func.func private @gets_freed(%m: memref<f32> {const.readonly}) { return }
// CHECK: @gets_live(%arg0: !const.memref<f32>)
func.func private @gets_live(%m: memref<f32> {const.readonly}) { return }

func.func @caller() {
  %m = gpu.alloc () : memref<f32>
  call @gets_live(%m) : (memref<f32>) -> ()
  gpu.dealloc %m : memref<f32>
  call @gets_freed(%m) : (memref<f32>) -> ()
  return
}
