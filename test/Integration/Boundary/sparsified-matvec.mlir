// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// The stock sparsifier writes through to_buffer and ends with a to_tensor that One-Shot refuses.
// passes: --linalg-generalize-named-ops --sparse-reinterpret-map --sparsification --sparse-tensor-codegen --sparse-storage-specifier-to-llvm --const-legalize-casts=on-write=copy
// prints: 3 1 10
// copies: 0
#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

func.func private @kernel(%a: tensor<3x4xf32, #CSR>, %b: tensor<4xf32>, %x: tensor<3xf32>) -> tensor<3xf32> {
  %sum = linalg.matvec ins(%a, %b : tensor<3x4xf32, #CSR>, tensor<4xf32>) outs(%x : tensor<3xf32>) -> tensor<3xf32>
  return %sum : tensor<3xf32>
}

func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %rows = arith.constant dense<[0, 1, 1, 3]> : tensor<4xindex>
  %columns = arith.constant dense<[2, 0, 3]> : tensor<3xindex>
  %values = arith.constant dense<[2.0, 4.0, 5.0]> : tensor<3xf32>
  %a = sparse_tensor.assemble (%rows, %columns), %values
    : (tensor<4xindex>, tensor<3xindex>), tensor<3xf32> to tensor<3x4xf32, #CSR>
  %one = call @ext_one() : () -> f32
  %b = tensor.splat %one : tensor<4xf32>
  %x = tensor.splat %one : tensor<3xf32>
  %y = call @kernel(%a, %b, %x) : (tensor<3x4xf32, #CSR>, tensor<4xf32>, tensor<3xf32>) -> tensor<3xf32>
  %y0 = tensor.extract %y[%c0] : tensor<3xf32>
  %y1 = tensor.extract %y[%c1] : tensor<3xf32>
  %y2 = tensor.extract %y[%c2] : tensor<3xf32>
  vector.print %y0 : f32
  vector.print %y1 : f32
  vector.print %y2 : f32
  return
}
