// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// An opaque function returns static memory as const. Nobody may free it.
// prints: 7
// copies: 0
func.func private @ext_table() -> !const.memref<4xf32> attributes {llvm.emit_c_interface}

func.func @main() {
  %c3 = arith.constant 3 : index
  %table = call @ext_table() : () -> !const.memref<4xf32>
  %t = const.to_tensor %table : !const.memref<4xf32> to tensor<4xf32>
  %last = tensor.extract %t[%c3] : tensor<4xf32>
  vector.print %last : f32
  return
}
