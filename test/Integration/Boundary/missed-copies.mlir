// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// Plain tensor code that stock One-Shot gets wrong.
// prints: 9 1 9 1 1 1 1 9 1 2 2 2 2
// copies: 6
func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func private @twice(%x: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %t = tensor.splat %x : tensor<4xf32>
  return %t, %t : tensor<4xf32>, tensor<4xf32>
}

func.func private @both(%t: tensor<4xf32>, %x: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %c1 = arith.constant 1 : index
  %new = tensor.insert %x into %t[%c1] : tensor<4xf32>
  return %new, %new : tensor<4xf32>, tensor<4xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9.0 : f32
  %one = call @ext_one() : () -> f32

  // Two results of a call are one buffer.
  %a, %b = call @twice(%one) : (f32) -> (tensor<4xf32>, tensor<4xf32>)
  %new = tensor.insert %nine into %a[%c0] : tensor<4xf32>
  %0 = tensor.extract %new[%c0] : tensor<4xf32>
  %1 = tensor.extract %b[%c0] : tensor<4xf32>
  vector.print %0 : f32
  vector.print %1 : f32

  // The same, where that buffer is the copy of an argument, and is seen by a view.
  %p, %q = call @both(%b, %nine) : (tensor<4xf32>, f32) -> (tensor<4xf32>, tensor<4xf32>)
  %viewQ = const.from_tensor %q : tensor<4xf32> to !const.memref<4xf32>
  %raisedP = tensor.insert %nine into %p[%c0] : tensor<4xf32>
  %fromP = tensor.extract %raisedP[%c0] : tensor<4xf32>
  %fromQ = const.load %viewQ[%c0] : !const.memref<4xf32>
  %fromB = tensor.extract %b[%c1] : tensor<4xf32>
  vector.print %fromP : f32
  vector.print %fromQ : f32
  vector.print %fromB : f32

  // A loop carries one buffer twice.
  %left = tensor.splat %one : tensor<4xf32>
  %right = tensor.splat %one : tensor<4xf32>
  %pair:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %left, %y = %right) -> (tensor<4xf32>, tensor<4xf32>) {
    %written = tensor.insert %nine into %x[%c0] : tensor<4xf32>
    %other = tensor.extract %y[%c0] : tensor<4xf32>
    vector.print %other : f32
    %first = tensor.extract %written[%c1] : tensor<4xf32>
    %next = tensor.splat %first : tensor<4xf32>
    scf.yield %next, %next : tensor<4xf32>, tensor<4xf32>
  }

  // A loop yields a constant, which is then written.
  %start = tensor.splat %one : tensor<4xf32>
  %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %start) -> tensor<4xf32> {
    %constant = arith.constant dense<[0.0, 1.0, 2.0, 3.0]> : tensor<4xf32>
    scf.yield %constant : tensor<4xf32>
  }
  %changed = tensor.insert %nine into %last[%c0] : tensor<4xf32>
  %2 = tensor.extract %changed[%c0] : tensor<4xf32>
  %3 = tensor.extract %changed[%c1] : tensor<4xf32>
  vector.print %2 : f32
  vector.print %3 : f32

  // One-Shot does not know that an affine loop repeats.
  %ones = tensor.splat %one : tensor<4xf32>
  affine.for %i = 0 to 4 {
    %old = tensor.extract %ones[%c0] : tensor<4xf32>
    %more = arith.addf %old, %one : f32
    %raised = tensor.insert %more into %ones[%c0] : tensor<4xf32>
    %4 = tensor.extract %raised[%c0] : tensor<4xf32>
    vector.print %4 : f32
  }
  return
}
