// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// memref.view moves the aligned pointer, and its result is still the same allocation.
// prints: 1 1 1
// copies: 0
func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func private @part_or_new(%bytes: memref<32xi8>, %isPart: i1) -> memref<4xf32> {
  %c16 = arith.constant 16 : index
  %r = scf.if %isPart -> memref<4xf32> {
    %part = memref.view %bytes[%c16][] : memref<32xi8> to memref<4xf32>
    scf.yield %part : memref<4xf32>
  } else {
    %new = memref.alloc() : memref<4xf32>
    scf.yield %new : memref<4xf32>
  }
  return %r : memref<4xf32>
}

func.func private @make(%x: f32, %isPart: i1) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %bytes = memref.alloc() : memref<32xi8>
  %m = call @part_or_new(%bytes, %isPart) : (memref<32xi8>, i1) -> memref<4xf32>
  memref.store %x, %m[%c0] : memref<4xf32>
  %view = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %t = const.to_tensor %view : !const.memref<4xf32> to tensor<4xf32>
  return %t : tensor<4xf32>
}

func.func private @halves() -> (memref<4xf32>, memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %bytes = memref.alloc() : memref<32xi8>
  %low = memref.view %bytes[%c0][] : memref<32xi8> to memref<4xf32>
  %high = memref.view %bytes[%c16][] : memref<32xi8> to memref<4xf32>
  return %low, %high : memref<4xf32>, memref<4xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %false = arith.constant false
  %one = call @ext_one() : () -> f32
  %part = call @make(%one, %true) : (f32, i1) -> tensor<4xf32>
  %x = tensor.extract %part[%c0] : tensor<4xf32>
  vector.print %x : f32
  %new = call @make(%one, %false) : (f32, i1) -> tensor<4xf32>
  %y = tensor.extract %new[%c0] : tensor<4xf32>
  vector.print %y : f32
  %low, %high = call @halves() : () -> (memref<4xf32>, memref<4xf32>)
  memref.store %one, %high[%c0] : memref<4xf32>
  %z = memref.load %high[%c0] : memref<4xf32>
  vector.print %z : f32
  return
}
