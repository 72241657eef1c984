// Where a buffer must leak, there is a warning. Each twin is freed or handed over.
// RUN: constmemref-opt %s --split-input-file --const-deallocate --verify-diagnostics -o /dev/null

func.func @outlives_block(%p: i1) {
  %box = memref.alloca() : memref<memref<4xi32>>
  %twin = memref.alloc() : memref<4xi32>
  %twin_box = memref.alloca() : memref<memref<4xi32>>
  memref.store %twin, %twin_box[] : memref<memref<4xi32>>
  scf.if %p {
    // expected-warning @below {{this buffer is not freed, because it is stored in memory that outlives its block}}
    %m = memref.alloc() : memref<4xi32>
    // expected-note @below {{the cause is here}}
    memref.store %m, %box[] : memref<memref<4xi32>>
  }
  return
}

// -----

func.func private @show(memref<memref<4xi32>>)

func.func @lost(%for_caller: memref<memref<4xi32>>) {
  %twin = memref.alloc() : memref<4xi32>
  memref.store %twin, %for_caller[] : memref<memref<4xi32>>
  // expected-warning @below {{this buffer is not freed, because it goes where it cannot be followed}}
  %m = memref.alloc() : memref<4xi32>
  %box = memref.alloca() : memref<memref<4xi32>>
  // expected-note @below {{the cause is here}}
  memref.store %m, %box[] : memref<memref<4xi32>>
  call @show(%box) : (memref<memref<4xi32>>) -> ()
  return
}

// -----

func.func @address() -> (index, index) {
  %twin = memref.alloc() {bufferization.manual_deallocation} : memref<4xi32>
  %0 = memref.extract_aligned_pointer_as_index %twin : memref<4xi32> -> index
  // expected-warning @below {{this buffer is not freed, because a view, a pointer or a task may use it after its block has ended}}
  %m = memref.alloc() : memref<4xi32>
  %1 = memref.extract_aligned_pointer_as_index %m : memref<4xi32> -> index
  // expected-note @below {{the cause is here}}
  return %0, %1 : index, index
}

// -----

func.func @partly_freed() {
  %small = memref.alloc() : memref<2xi32>
  %freed = memref.realloc %small : memref<2xi32> to memref<4xi32>
  memref.dealloc %freed : memref<4xi32>
  %other = memref.alloc() : memref<2xi32>
  // expected-warning @below {{this buffer is not freed, because the program frees some reallocated buffers itself}}
  // expected-note @below {{the cause is here}}
  %large = memref.realloc %other : memref<2xi32> to memref<4xi32>
  return
}

// -----

func.func private @make() -> memref<4xi32> {
  %new = memref.alloc() : memref<4xi32>
  return %new : memref<4xi32>
}

func.func @twin() {
  %freed = call @make() : () -> memref<4xi32>
  memref.dealloc %freed : memref<4xi32>
  %other = memref.alloc() : memref<2xi32>
  %large = memref.realloc %other : memref<2xi32> to memref<4xi32>
  return
}
