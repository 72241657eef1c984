// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// An opaque function reads a tensor that is used again.
// prints: 4 1
// copies: 0
func.func private @ext_sum(!const.memref<4xf32>) -> f32 attributes {llvm.emit_c_interface}

func.func @kernel(%t: tensor<4xf32>) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %sum = call @ext_sum(%view) : (!const.memref<4xf32>) -> f32
  %first = tensor.extract %t[%c0] : tensor<4xf32>
  return %sum, %first : f32, f32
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
