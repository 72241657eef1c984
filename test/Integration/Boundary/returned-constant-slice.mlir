// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_freed.py %s %t

// A constant that is copied on its way out keeps its offset and strides.
// prints: 4 2
func.func @corner(%n: index) -> tensor<?x?xf32> {
  %t = arith.constant dense<[[0.0, 1.0, 2.0], [3.0, 4.0, 5.0], [6.0, 7.0, 8.0]]> : tensor<3x3xf32>
  %s = tensor.extract_slice %t[0, 0] [%n, %n] [1, 1] : tensor<3x3xf32> to tensor<?x?xf32>
  return %s : tensor<?x?xf32>
}

func.func @tail() -> tensor<2xf32> {
  %t = arith.constant dense<[0.0, 1.0, 2.0, 3.0]> : tensor<4xf32>
  %s = tensor.extract_slice %t[2] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %s : tensor<2xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %corner = call @corner(%c2) : (index) -> tensor<?x?xf32>
  %x = tensor.extract %corner[%c1, %c1] : tensor<?x?xf32>
  vector.print %x : f32
  %tail = call @tail() : () -> tensor<2xf32>
  %y = tensor.extract %tail[%c0] : tensor<2xf32>
  vector.print %y : f32
  return
}
