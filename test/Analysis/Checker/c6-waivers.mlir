// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

func.func @casts(%c: !const.memref<4xf32>, %x: f32) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'const.unsafe_cast' drops const unchecked (rule C6)
  %0 = const.unsafe_cast %c : !const.memref<4xf32> to memref<4xf32>
  %1 = const.unsafe_cast %c {const.allow = "a test"} : !const.memref<4xf32> to memref<4xf32>
  affine.store %x, %1[0] : memref<4xf32>
  return
}

func.func @waived_function(%c: !const.memref<4xf32>) attributes {const.allow = "a test"} {
  %0 = const.unsafe_cast %c : !const.memref<4xf32> to memref<4xf32>
  return
}

module attributes {const.allow = "a test"} {
  func.func @waived_module(%r: memref<4xf32> {const.readonly}) {
    memref.dealloc %r : memref<4xf32>
    return
  }
}

func.func private @waived_write(%m: memref<4xf32>, %x: f32) {
  affine.store %x, %m[0] {const.allow = "a test"} : memref<4xf32>
  return
}
func.func private @write(%m: memref<4xf32>, %x: f32) {
  affine.store %x, %m[0] : memref<4xf32>
  return
}
func.func @calls(%r: memref<4xf32> {const.readonly}, %x: f32) {
  call @waived_write(%r, %x) : (memref<4xf32>, f32) -> ()
  call @write(%r, %x) {const.allow = "a test"} : (memref<4xf32>, f32) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @write, which writes to it (rule C3)
  call @write(%r, %x) : (memref<4xf32>, f32) -> ()
  return
}
