// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// Each round fills a scratch tensor, a cast of tensor.empty, and the last one is returned.
// prints: 2 5
// copies: 0
func.func @kernel(%initial: tensor<?xf32>, %rounds: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %empty = tensor.empty() : tensor<4xf32>
  %scratch = tensor.cast %empty : tensor<4xf32> to tensor<?xf32>
  %last = scf.for %round = %c0 to %rounds step %c1 iter_args(%unused = %initial) -> tensor<?xf32> {
    %filled = scf.for %i = %c0 to %c4 step %c1 iter_args(%partial = %scratch) -> tensor<?xf32> {
      %sum = arith.addi %round, %i : index
      %integer = arith.index_cast %sum : index to i32
      %value = arith.sitofp %integer : i32 to f32
      %next = tensor.insert %value into %partial[%i] : tensor<?xf32>
      scf.yield %next : tensor<?xf32>
    }
    scf.yield %filled : tensor<?xf32>
  }
  return %last : tensor<?xf32>
}

func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %one = call @ext_one() : () -> f32
  %initial = tensor.splat %one[%c4] : tensor<?xf32>
  %t = call @kernel(%initial, %c3) : (tensor<?xf32>, index) -> tensor<?xf32>
  %a = tensor.extract %t[%c0] : tensor<?xf32>
  %b = tensor.extract %t[%c3] : tensor<?xf32>
  vector.print %a : f32
  vector.print %b : f32
  return
}
