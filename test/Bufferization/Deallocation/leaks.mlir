// Where a buffer must leak, there is a warning. Each twin is freed or handed over.
// RUN: constmemref-opt %s --split-input-file --allow-unregistered-dialect --const-deallocate \
// RUN:   --verify-diagnostics -o /dev/null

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
  %later = memref.load %box[] : memref<memref<4xi32>>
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

// -----

memref.global "private" @state : memref<2xi32> = dense<0>
func.func @get_state() -> memref<2xi32> {
  %m = memref.get_global @state : memref<2xi32>
  return %m : memref<2xi32>
}

func.func @indirect(%get: () -> memref<2xi32>, %twin: () -> memref<3xi32>) {
  // expected-warning @below {{this buffer is not freed, because the callee may also return memory that is not new}}
  %a = func.call_indirect %get() : () -> memref<2xi32>
  %b = func.call_indirect %twin() : () -> memref<3xi32>
  return
}

// -----

func.func @frees_argument_or_own(%p: i1, %argument: memref<i32>) {
  %twin = memref.alloc() : memref<i32>
  %second_twin = memref.alloc() : memref<i32>
  %own = arith.select %p, %twin, %second_twin : memref<i32>
  memref.dealloc %own : memref<i32>
  // expected-warning @below {{this buffer is not freed, because the program frees it only on some paths}}
  %m = memref.alloc() : memref<i32>
  %either = arith.select %p, %m, %argument : memref<i32>
  // expected-note @below {{the cause is here}}
  memref.dealloc %either : memref<i32>
  return
}

// -----

func.func @hands_over(%p: i1, %slot: memref<memref<i32>>) {
  %twin = memref.alloc() : memref<i32>
  // expected-warning @below {{this buffer is not freed, because it is handed over only on some paths}}
  %m = memref.alloc() : memref<i32>
  scf.if %p {
    // expected-note @below {{the cause is here}}
    memref.store %m, %slot[] : memref<memref<i32>>
    memref.store %twin, %slot[] : memref<memref<i32>>
  } else {
    memref.store %twin, %slot[] : memref<memref<i32>>
  }
  return
}

// -----

gpu.module @kernels {
  // expected-note @below {{the cause is here}}
  gpu.func @kernel(%x: i32) kernel {
    %twin = memref.alloc() : memref<i32>
    memref.store %x, %twin[] : memref<i32>
    // expected-warning @below {{this buffer is not freed, because it outlives its block, in a function with an op that deallocation does not support}}
    %m = memref.alloc() : memref<i32>
    cf.br ^next
  ^next:
    memref.store %x, %m[] : memref<i32>
    gpu.return
  }
}

// -----

// A slot that the next iteration reads first is not dead.
func.func @previous_iteration(%first: memref<i32>) {
  %slot = memref.alloca() : memref<memref<i32>>
  memref.store %first, %slot[] : memref<memref<i32>>
  affine.for %i = 0 to 4 {
    %previous = memref.load %slot[] : memref<memref<i32>>
    // expected-warning @below {{this buffer is not freed, because it is stored in memory that outlives its block}}
    %m = memref.alloc() : memref<i32>
    memref.copy %previous, %m : memref<i32> to memref<i32>
    // expected-note @below {{the cause is here}}
    memref.store %m, %slot[] : memref<memref<i32>>
  }
  return
}

// -----

memref.global "private" constant @table : memref<4xi32> = dense<1>

// expected-error @below {{cannot deallocate: this function returns either a constant or a new buffer; copy the constant before it is returned}}
func.func @constant_or_new(%p: i1) -> memref<4xi32> {
  %table = memref.get_global @table : memref<4xi32>
  %new = memref.alloc() : memref<4xi32>
  // expected-note @below {{deallocation cannot add that copy, because of 'acme.log'}}
  "acme.log"() : () -> ()
  %m = arith.select %p, %table, %new : memref<4xi32>
  return %m : memref<4xi32>
}

// -----

func.func @reduction(%n: index, %first: memref<i32>) {
  %c1 = arith.constant 1 : index
  %last = scf.parallel (%i) = (%c1) to (%n) step (%c1) init(%first) -> memref<i32> {
    %twin = memref.alloc() : memref<i32>
    // expected-warning @below {{this buffer is not freed, because it outlives its block, in a function with an op that deallocation does not support}}
    %m = memref.alloc() : memref<i32>
    // expected-note @below {{the cause is here}}
    scf.reduce(%m : memref<i32>) {
    ^bb0(%x: memref<i32>, %y: memref<i32>):
      scf.reduce.return %y : memref<i32>
    }
  }
  return
}
