// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_freed.py %s %t

// Buffers pass through cf.switch and affine.for, which stock deallocation cannot do.
// prints: 1 2 2 8
func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}

func.func private @pick(%key: i32, %x: f32) {
  %c0 = arith.constant 0 : index
  %y = arith.addf %x, %x : f32
  %t = tensor.splat %x : tensor<4xf32>
  %u = tensor.splat %y : tensor<4xf32>
  %v = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
  %w = const.from_tensor %u : tensor<4xf32> to !const.memref<4xf32>
  cf.switch %key : i32, [
    default: ^print(%w : !const.memref<4xf32>),
    0: ^print(%v : !const.memref<4xf32>),
    1: ^print(%w : !const.memref<4xf32>),
    2: ^done
  ]
^print(%picked: !const.memref<4xf32>):
  %first = const.load %picked[%c0] : !const.memref<4xf32>
  vector.print %first : f32
  cf.br ^done
^done:
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %one = call @ext_one() : () -> f32
  affine.for %i = 0 to 4 {
    %key = arith.index_cast %i : index to i32
    func.call @pick(%key, %one) : (i32, f32) -> ()
  }

  %initial = memref.alloc() : memref<4xf32>
  memref.store %one, %initial[%c0] : memref<4xf32>
  %last = affine.for %i = 0 to 3 iter_args(%old = %initial) -> memref<4xf32> {
    %x = affine.load %old[0] : memref<4xf32>
    %y = arith.addf %x, %x : f32
    %new = memref.alloc() : memref<4xf32>
    affine.store %y, %new[0] : memref<4xf32>
    affine.yield %new : memref<4xf32>
  }
  %z = memref.load %last[%c0] : memref<4xf32>
  vector.print %z : f32
  return
}
