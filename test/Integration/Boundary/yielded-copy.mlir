// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// A loop yields a snapshot from outside, and writes what it carries.
// prints: 1 1 1 1
// copies: 2
func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %nine = arith.constant 9.0 : f32
  %one = call @ext_one() : () -> f32
  %m = memref.alloca() : memref<4xf32>
  linalg.fill ins(%one : f32) outs(%m : memref<4xf32>)
  %view = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %snapshot = const.to_tensor %view : !const.memref<4xf32> to tensor<4xf32>
  memref.store %nine, %m[%c0] : memref<4xf32>
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %snapshot) -> tensor<4xf32> {
    %new = tensor.insert %nine into %t[%i] : tensor<4xf32>
    %x = tensor.extract %new[%c3] : tensor<4xf32>
    vector.print %x : f32
    scf.yield %snapshot : tensor<4xf32>
  }
  %y = tensor.extract %snapshot[%c1] : tensor<4xf32>
  vector.print %y : f32
  return
}
