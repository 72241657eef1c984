// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// A snapshot of a constant is returned, and the caller updates it.
// prints: 9 2
// copies: 1
memref.global "private" constant @table : memref<4xf32> = dense<[2.0, 3.0, 5.0, 7.0]>

func.func private @snapshot(%c: !const.memref<4xf32>) -> tensor<4xf32> {
  %t = const.to_tensor %c : !const.memref<4xf32> to tensor<4xf32>
  return %t : tensor<4xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9.0 : f32
  %table = const.get_global @table : !const.memref<4xf32>
  %t = call @snapshot(%table) : (!const.memref<4xf32>) -> tensor<4xf32>
  %new = tensor.insert %nine into %t[%c0] : tensor<4xf32>
  %a = tensor.extract %new[%c0] : tensor<4xf32>
  %b = const.load %table[%c0] : !const.memref<4xf32>
  vector.print %a : f32
  vector.print %b : f32
  return
}
