// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_boundary.py %s %t

// An opaque function keeps a mutable buffer, and another writes it after a snapshot was taken.
// prints: 1 2
// copies: 1
func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}
func.func private @ext_keep(memref<4xf32>) attributes {llvm.emit_c_interface}
func.func private @ext_double_kept() attributes {llvm.emit_c_interface}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = call @ext_one() : () -> f32
  %t = tensor.splat %one : tensor<4xf32>
  %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %own = const.clone %view : !const.memref<4xf32> to memref<4xf32>
  call @ext_keep(%own) : (memref<4xf32>) -> ()
  %done = const.cast %own : memref<4xf32> to !const.memref<4xf32>
  %snapshot = const.to_tensor %done : !const.memref<4xf32> to tensor<4xf32>
  call @ext_double_kept() : () -> ()
  %old = tensor.extract %snapshot[%c0] : tensor<4xf32>
  %new = memref.load %own[%c0] : memref<4xf32>
  vector.print %old : f32
  vector.print %new : f32
  return
}
