// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// Stock IR that lends a tensor's buffer to an opaque function and takes it back as a tensor.
// passes: --const-legalize-casts=on-write=copy
// prints: 2 2
// copies: 0
func.func private @ext_double(memref<4xf32>) attributes {llvm.emit_c_interface}

func.func @kernel(%t: tensor<4xf32>) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  call @ext_double(%m) : (memref<4xf32>) -> ()
  %new = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %a = tensor.extract %new[%c0] : tensor<4xf32>
  %b = tensor.extract %new[%c3] : tensor<4xf32>
  return %a, %b : f32, f32
}

func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func @main() {
  %one = call @ext_one() : () -> f32
  %t = tensor.splat %one : tensor<4xf32>
  %a, %b = call @kernel(%t) : (tensor<4xf32>) -> (f32, f32)
  vector.print %a : f32
  vector.print %b : f32
  return
}
