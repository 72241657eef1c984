// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t
// RUN: not constmemref-opt %s --const-legalize-casts 2>&1 | FileCheck %s
// CHECK: error: 'memref.store'

// Stock IR that stores through a tensor's buffer and loads the element back.
// passes: --const-legalize-casts=on-write=copy
// prints: 7 1
// copies: 1
func.func @kernel(%t: tensor<4xf32>) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7.0 : f32
  %m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.store %seven, %m[%c0] : memref<4xf32>
  %stored = memref.load %m[%c0] : memref<4xf32>
  %old = tensor.extract %t[%c0] : tensor<4xf32>
  return %stored, %old : f32, f32
}

func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func @main() {
  %one = call @ext_one() : () -> f32
  %t = tensor.splat %one : tensor<4xf32>
  %a, %b = call @kernel(%t) : (tensor<4xf32>) -> (f32, f32)
  vector.print %a : f32
  vector.print %b : f32
  return
}
