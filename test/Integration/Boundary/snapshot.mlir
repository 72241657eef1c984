// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// Memory is written after a tensor was taken from it.
// prints: 1 2
// copies: 1
func.func private @ext_double(memref<4xf32>) attributes {llvm.emit_c_interface}

func.func @kernel(%m: memref<4xf32>) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %view = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %t = const.to_tensor %view : !const.memref<4xf32> to tensor<4xf32>
  call @ext_double(%m) : (memref<4xf32>) -> ()
  %old = tensor.extract %t[%c0] : tensor<4xf32>
  %new = memref.load %m[%c0] : memref<4xf32>
  return %old, %new : f32, f32
}

func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func @main() {
  %one = call @ext_one() : () -> f32
  %m = memref.alloca() : memref<4xf32>
  linalg.fill ins(%one : f32) outs(%m : memref<4xf32>)
  %a, %b = call @kernel(%m) : (memref<4xf32>) -> (f32, f32)
  vector.print %a : f32
  vector.print %b : f32
  return
}
