// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// An argument is updated in a later block and read again, which stock One-Shot misses.
// prints: 2 1 2 1
// copies: 2
func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func @kernel(%t: tensor<4xf32>, %x: f32, %i: index) -> (f32, f32) {
  %isNumber = arith.cmpf oeq, %x, %x : f32
  cf.cond_br %isNumber, ^update, ^skip
^update:
  %twice = arith.addf %x, %x : f32
  %new = tensor.insert %twice into %t[%i] : tensor<4xf32>
  %c0 = arith.constant 0 : index
  %a = tensor.extract %new[%c0] : tensor<4xf32>
  %b = tensor.extract %t[%c0] : tensor<4xf32>
  return %a, %b : f32, f32
^skip:
  return %x, %x : f32, f32
}

// The same for the argument of a block.
func.func @joined(%x: f32, %i: index) {
  %constant = arith.constant dense<1.0> : tensor<4xf32>
  cf.br ^join(%constant : tensor<4xf32>)
^join(%t: tensor<4xf32>):
  %isNumber = arith.cmpf oeq, %x, %x : f32
  cf.cond_br %isNumber, ^update, ^skip
^update:
  %twice = arith.addf %x, %x : f32
  %new = tensor.insert %twice into %t[%i] : tensor<4xf32>
  %c0 = arith.constant 0 : index
  %a = tensor.extract %new[%c0] : tensor<4xf32>
  %b = tensor.extract %t[%c0] : tensor<4xf32>
  vector.print %a : f32
  vector.print %b : f32
  return
^skip:
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = call @ext_one() : () -> f32
  %t = tensor.splat %one : tensor<4xf32>
  %a, %b = call @kernel(%t, %one, %c0) : (tensor<4xf32>, f32, index) -> (f32, f32)
  vector.print %a : f32
  vector.print %b : f32
  call @joined(%one, %c0) : (f32, index) -> ()
  return
}
