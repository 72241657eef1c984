// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// A snapshot takes over a source that is then freed, unless that is written first.
// prints: 1 1
// copies: 1
func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func private @freed(%x: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xf32>
  memref.store %x, %m[%c0] : memref<4xf32>
  %view = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %t = const.to_tensor %view : !const.memref<4xf32> to tensor<4xf32>
  memref.dealloc %m : memref<4xf32>
  return %t : tensor<4xf32>
}

func.func private @written_and_freed(%x: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %m = memref.alloc() : memref<4xf32>
  memref.store %x, %m[%c0] : memref<4xf32>
  %view = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %t = const.to_tensor %view : !const.memref<4xf32> to tensor<4xf32>
  memref.store %zero, %m[%c0] : memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  return %t : tensor<4xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = call @ext_one() : () -> f32
  %t = call @freed(%one) : (f32) -> tensor<4xf32>
  %x = tensor.extract %t[%c0] : tensor<4xf32>
  vector.print %x : f32
  %u = call @written_and_freed(%one) : (f32) -> tensor<4xf32>
  %y = tensor.extract %u[%c0] : tensor<4xf32>
  vector.print %y : f32
  return
}
