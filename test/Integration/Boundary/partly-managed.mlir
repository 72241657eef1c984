// REQUIRES: clang, valgrind
// RUN: %{python} %S/Inputs/check_freed.py %s %t

// What the program frees, stores or never calls makes no other buffer leak.
// prints: 1 1 1
func.func private @ext_one() -> f32 attributes {llvm.emit_c_interface}
memref.global "private" @state : memref<4xf32> = dense<3.0>

func.func private @print_first(%m: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %x = memref.load %m[%c0] : memref<4xf32>
  vector.print %x : f32
  return
}

func.func private @stored_clone(%stores: i1, %x: f32) {
  %t = tensor.splat %x : tensor<4xf32>
  scf.if %stores {
    %box = memref.alloca() : memref<memref<4xf32>>
    %view = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
    %own = const.clone %view : !const.memref<4xf32> to memref<4xf32>
    memref.store %own, %box[] : memref<memref<4xf32>>
    %loaded = memref.load %box[] : memref<memref<4xf32>>
    func.call @print_first(%loaded) : (memref<4xf32>) -> ()
    memref.dealloc %loaded : memref<4xf32>
  }
  return
}

func.func private @get_state(%x: f32) -> memref<4xf32> {
  %state = memref.get_global @state : memref<4xf32>
  return %state : memref<4xf32>
}

func.func private @make(%x: f32) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %new = memref.alloc() : memref<4xf32>
  memref.store %x, %new[%c0] : memref<4xf32>
  return %new : memref<4xf32>
}

func.func private @three(%x: f32) -> (memref<4xf32>, memref<4xf32>, memref<4xf32>) {
  %twice = call @make(%x) : (f32) -> memref<4xf32>
  %once = memref.alloc() : memref<4xf32>
  return %twice, %twice, %once : memref<4xf32>, memref<4xf32>, memref<4xf32>
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %one = call @ext_one() : () -> f32
  call @stored_clone(%false, %one) : (i1, f32) -> ()
  call @stored_clone(%true, %one) : (i1, f32) -> ()

  %make = func.constant @make : (f32) -> memref<4xf32>
  %made = func.call_indirect %make(%one) : (f32) -> memref<4xf32>
  call @print_first(%made) : (memref<4xf32>) -> ()

  %r:3 = call @three(%one) : (f32) -> (memref<4xf32>, memref<4xf32>, memref<4xf32>)
  memref.dealloc %r#2 : memref<4xf32>
  call @print_first(%r#1) : (memref<4xf32>) -> ()
  return
}
