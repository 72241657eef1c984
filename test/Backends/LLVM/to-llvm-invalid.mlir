// RUN: constmemref-opt %s --const-to-llvm=use-bare-ptr-memref-call-conv \
// RUN:   --split-input-file --verify-diagnostics

// expected-error @+2 {{cannot lower 'func.func' to the 'llvm' dialect}}
// expected-note @+1 {{the calling convention may have no form for '(memref<?xf32>) -> ()'}}
func.func private @dynamic(!const.memref<?xf32>)

func.func private @static(!const.memref<4xf32>)

// -----

func.func @other_dialect() -> index {
  // expected-error @+1 {{cannot lower 'gpu.thread_id' to the 'llvm' dialect}}
  %id = gpu.thread_id x
  return %id : index
}

// -----

func.func @start() -> memref<4xi8> {
  %c0 = arith.constant 0 : index
  %bytes = memref.alloc() : memref<8xi8>
  %view = memref.view %bytes[%c0][] : memref<8xi8> to memref<4xi8>
  return %view : memref<4xi8>
}
func.func @middle() -> memref<4xi8> {
  %c4 = arith.constant 4 : index
  %bytes = memref.alloc() : memref<8xi8>
  %view = memref.view %bytes[%c4][] : memref<8xi8> to memref<4xi8>
  // expected-error @+1 {{cannot return a 'memref.view' as a bare pointer, since its allocation could not be freed; return a copy}}
  return %view : memref<4xi8>
}

// -----

func.func @atomic(%m: memref<i32>, %pointer: !llvm.ptr, %x: i32) {
  omp.atomic.write %pointer = %x : !llvm.ptr, i32
  // expected-error @+1 {{cannot lower 'omp.atomic.write' on a memref; pass an '!llvm.ptr'}}
  omp.atomic.write %m = %x : memref<i32>, i32
  return
}
