// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_freed.py %s %t

// A reallocated buffer is freed although the program frees another itself.
// prints: 1
func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = call @ext_one() : () -> f32
  %small = memref.alloc() : memref<4xf32>
  memref.store %one, %small[%c0] : memref<4xf32>
  %large = memref.realloc %small : memref<4xf32> to memref<8xf32>
  %x = memref.load %large[%c0] : memref<8xf32>
  vector.print %x : f32
  %other = memref.alloc() : memref<4xf32>
  memref.dealloc %other : memref<4xf32>
  return
}
