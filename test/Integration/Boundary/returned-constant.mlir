// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// Plain tensor code. Stock One-Shot updates the call's result in place, inside the constant.
// prints: 4 2
// copies: 0
func.func private @defaults() -> tensor<4xf32> {
  %t = arith.constant dense<[2.0, 3.0, 5.0, 7.0]> : tensor<4xf32>
  return %t : tensor<4xf32>
}

func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = call @ext_one() : () -> f32
  %t = call @defaults() : () -> tensor<4xf32>
  %raised = linalg.map ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) (%x: f32, %unused: f32) {
    %next = arith.addf %x, %one : f32
    linalg.yield %next : f32
  }
  %c1 = arith.constant 1 : index
  %a = tensor.extract %raised[%c1] : tensor<4xf32>
  %again = call @defaults() : () -> tensor<4xf32>
  %b = tensor.extract %again[%c0] : tensor<4xf32>
  vector.print %a : f32
  vector.print %b : f32
  return
}
