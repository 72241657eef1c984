// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// An opaque function's result aliases its argument, and the tensor is then updated.
// prints: 1 7
// copies: 1
func.func private @ext_same(!const.memref<4xf32>) -> !const.memref<4xf32> attributes {llvm.emit_c_interface}
func.func private @ext_sum(!const.memref<4xf32>) -> f32 attributes {llvm.emit_c_interface}

func.func @kernel(%t: tensor<4xf32>) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %four = arith.constant 4.0 : f32
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %alias = call @ext_same(%view) : (!const.memref<4xf32>) -> !const.memref<4xf32>
  %new = tensor.insert %four into %t[%c0] : tensor<4xf32>
  %newView = const.from_tensor %new : tensor<4xf32> to !const.memref<4xf32>
  %sum = call @ext_sum(%newView) : (!const.memref<4xf32>) -> f32
  %old = const.load %alias[%c0] : !const.memref<4xf32>
  return %old, %sum : f32, f32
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
