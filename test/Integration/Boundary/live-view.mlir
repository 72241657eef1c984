// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// A tensor is updated while a view of its old value is still in use.
// prints: 4 7
// copies: 1
func.func private @ext_sum(!const.memref<4xf32>) -> f32 attributes {llvm.emit_c_interface}

func.func @kernel(%t: tensor<4xf32>) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %four = arith.constant 4.0 : f32
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %new = tensor.insert %four into %t[%c0] : tensor<4xf32>
  %newView = const.from_tensor %new : tensor<4xf32> to !const.memref<4xf32>
  %before = call @ext_sum(%view) : (!const.memref<4xf32>) -> f32
  %after = call @ext_sum(%newView) : (!const.memref<4xf32>) -> f32
  return %before, %after : f32, f32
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
