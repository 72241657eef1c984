// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// Freeing a snapshot, here or in a callee, leaves its source alone.
// prints: 1 1 1
// copies: 1
func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func private @consume(%t: tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %x = tensor.extract %t[%c0] : tensor<4xf32>
  vector.print %x : f32
  bufferization.dealloc_tensor %t : tensor<4xf32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = call @ext_one() : () -> f32
  %m = memref.alloc() : memref<4xf32>
  memref.store %one, %m[%c0] : memref<4xf32>
  %view = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %first = const.to_tensor %view : !const.memref<4xf32> to tensor<4xf32>
  %x = tensor.extract %first[%c0] : tensor<4xf32>
  vector.print %x : f32
  bufferization.dealloc_tensor %first : tensor<4xf32>
  %second = const.to_tensor %view : !const.memref<4xf32> to tensor<4xf32>
  call @consume(%second) : (tensor<4xf32>) -> ()
  %y = memref.load %m[%c0] : memref<4xf32>
  vector.print %y : f32
  memref.dealloc %m : memref<4xf32>
  return
}
