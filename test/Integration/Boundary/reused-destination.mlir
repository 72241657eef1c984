// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// The updated tensor's old value is never read again, but it is used as a destination.
// prints: 7 9
// copies: 1
func.func private @kernel(%t: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7.0 : f32
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %own = const.clone %view : !const.memref<4xf32> to memref<4xf32>
  memref.store %seven, %own[%c0] : memref<4xf32>
  %done = const.cast %own : memref<4xf32> to !const.memref<4xf32>
  %new = const.to_tensor %done : !const.memref<4xf32> to tensor<4xf32>
  return %new : tensor<4xf32>
}

func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func @main() {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9.0 : f32
  %one = call @ext_one() : () -> f32
  %t = tensor.splat %one : tensor<4xf32>
  %updated = call @kernel(%t) : (tensor<4xf32>) -> tensor<4xf32>
  %filled = linalg.fill ins(%nine : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %a = tensor.extract %updated[%c0] : tensor<4xf32>
  %b = tensor.extract %filled[%c0] : tensor<4xf32>
  vector.print %a : f32
  vector.print %b : f32
  return
}
