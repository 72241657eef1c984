// RUN: constmemref-opt %s --const-elide-clones --const-verify=strict \
// RUN:   | FileCheck %s --implicit-check-not=const.clone --implicit-check-not=memref.dealloc

memref.global "private" constant @table : memref<4xf32> = dense<1.0>
memref.global "private" @state : memref<4xf32> = dense<1.0>
func.func private @opaque()
func.func private @lend(memref<4xf32>)

func.func private @make() -> memref<4xf32> {
  %m = memref.alloc() : memref<4xf32>
  return %m : memref<4xf32>
}

func.func private @bump(%m: memref<4xf32>, %i: index, %x: f32) {
  memref.store %x, %m[%i] : memref<4xf32>
  return
}

//===----------------------------------------------------------------------===//
// Taking over a dead source
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @dead_source
// CHECK: %[[M:.*]] = memref.alloc
// CHECK: memref.store %{{.*}}, %[[M]]
// CHECK: return %[[M]]
func.func @dead_source(%i: index, %x: f32) -> memref<4xf32> {
  %m = memref.alloc() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  memref.store %x, %own[%i] : memref<4xf32>
  return %own : memref<4xf32>
}

// CHECK-LABEL: @alias_is_used_later
// CHECK: const.clone
func.func @alias_is_used_later(%i: index, %x: f32) -> f32 {
  %m = memref.alloc() : memref<4xf32>
  %part = memref.subview %m[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %own[%i] : memref<4xf32>
  %y = memref.load %part[%i] : memref<2xf32, strided<[1]>>
  return %y : f32
}

// CHECK-LABEL: @chain_is_freed_once
// CHECK: %[[M:.*]] = call @make
// CHECK-COUNT-2: call @bump(%[[M]]
// CHECK-NEXT: memref.dealloc %[[M]]
func.func @chain_is_freed_once(%i: index, %x: f32) {
  %m = call @make() : () -> memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %first = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  call @bump(%first, %i, %x) : (memref<4xf32>, index, f32) -> ()
  %d = const.cast %first : memref<4xf32> to !const.memref<4xf32>
  %second = const.clone %d : !const.memref<4xf32> to memref<4xf32>
  memref.dealloc %first : memref<4xf32>
  call @bump(%second, %i, %x) : (memref<4xf32>, index, f32) -> ()
  memref.dealloc %second : memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  return
}

// The free that runs on both paths is the one to keep.
// CHECK-LABEL: @conditional
// CHECK: %[[M:.*]] = memref.alloc
// CHECK: scf.if
// CHECK-NEXT: memref.store %{{.*}}, %[[M]]
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %[[M]]
func.func @conditional(%b: i1, %i: index, %x: f32) {
  %m = memref.alloc() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  scf.if %b {
    %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
    memref.store %x, %own[%i] : memref<4xf32>
    memref.dealloc %own : memref<4xf32>
  }
  memref.dealloc %m : memref<4xf32>
  return
}

// CHECK-LABEL: @conditional_outlives_source
// CHECK: const.clone
// CHECK: memref.dealloc
func.func @conditional_outlives_source(%b: i1, %i: index, %x: f32) -> memref<4xf32> {
  %m = memref.alloc() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %r = scf.if %b -> memref<4xf32> {
    %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
    scf.yield %own : memref<4xf32>
  } else {
    %new = memref.alloc() : memref<4xf32>
    scf.yield %new : memref<4xf32>
  }
  memref.dealloc %m : memref<4xf32>
  return %r : memref<4xf32>
}

// CHECK-LABEL: @next_iteration_reads_source
// CHECK: const.clone
func.func @next_iteration_reads_source(%n: index, %x: f32) {
  %m = memref.alloc() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  affine.for %i = 0 to %n {
    %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
    memref.store %x, %own[%i] : memref<4xf32>
  }
  return
}

// CHECK-LABEL: @next_iteration_by_branch
// CHECK: const.clone
func.func @next_iteration_by_branch(%b: i1, %i: index, %x: f32) {
  %m = memref.alloc() : memref<4xf32>
  cf.br ^loop
^loop:
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %own[%i] : memref<4xf32>
  cf.cond_br %b, ^loop, ^exit
^exit:
  return
}

// CHECK-LABEL: @new_source_in_each_iteration
func.func @new_source_in_each_iteration(%b: i1, %i: index, %x: f32) {
  cf.br ^loop
^loop:
  %m = memref.alloc() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %own[%i] : memref<4xf32>
  cf.cond_br %b, ^loop, ^exit
^exit:
  return
}

// CHECK-LABEL: @carried
// CHECK: iter_args(%[[M:.*]] = %
// CHECK: scf.yield %[[M]]
func.func @carried(%lo: index, %hi: index, %step: index, %x: f32) -> f32 {
  %m = memref.alloc() : memref<4xf32>
  %r = scf.for %i = %lo to %hi step %step iter_args(%old = %m) -> memref<4xf32> {
    %c = const.cast %old : memref<4xf32> to !const.memref<4xf32>
    %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
    memref.store %x, %own[%i] : memref<4xf32>
    scf.yield %own : memref<4xf32>
  }
  %y = memref.load %r[%lo] : memref<4xf32>
  return %y : f32
}

// CHECK-LABEL: @carried_and_freed
// CHECK: %[[R:.*]] = scf.for
// CHECK: memref.dealloc %[[R]]
func.func @carried_and_freed(%lo: index, %hi: index, %step: index, %x: f32) {
  %m = memref.alloc() : memref<4xf32>
  %r = scf.for %i = %lo to %hi step %step iter_args(%old = %m) -> memref<4xf32> {
    %c = const.cast %old : memref<4xf32> to !const.memref<4xf32>
    %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
    memref.dealloc %old : memref<4xf32>
    memref.store %x, %own[%i] : memref<4xf32>
    scf.yield %own : memref<4xf32>
  }
  memref.dealloc %r : memref<4xf32>
  return
}

// CHECK-LABEL: @manual_source
// CHECK: const.clone
// CHECK: memref.dealloc
func.func @manual_source() -> memref<4xf32> {
  %m = memref.alloc() {bufferization.manual_deallocation} : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.dealloc %m {bufferization.manual_deallocation} : memref<4xf32>
  return %own : memref<4xf32>
}

// CHECK-LABEL: @not_owned
// CHECK-COUNT-2: const.clone
func.func @not_owned(%m: memref<4xf32>, %i: index, %x: f32) {
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %first = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %first[%i] : memref<4xf32>
  %table = const.get_global @table : !const.memref<4xf32>
  %second = const.clone %table : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %second[%i] : memref<4xf32>
  return
}

// CHECK-LABEL: @stack
// CHECK: %[[M:.*]] = memref.alloca
// CHECK: memref.store %{{.*}}, %[[M]]
func.func @stack(%i: index, %x: f32) {
  %m = memref.alloca() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %own[%i] : memref<4xf32>
  memref.dealloc %own : memref<4xf32>
  return
}

// CHECK-LABEL: @stack_is_not_returned
// CHECK: const.clone
func.func @stack_is_not_returned() -> memref<4xf32> {
  %m = memref.alloca() : memref<4xf32>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  return %own : memref<4xf32>
}

// CHECK-LABEL: @source_is_stored
// CHECK: const.clone
func.func @source_is_stored(%slot: memref<memref<4xf32>>, %i: index, %x: f32) {
  %m = memref.alloc() : memref<4xf32>
  memref.store %m, %slot[] : memref<memref<4xf32>>
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %own[%i] : memref<4xf32>
  return
}

// CHECK-LABEL: @source_may_be_kept
// CHECK: const.clone
func.func @source_may_be_kept(%i: index, %x: f32) {
  %m = memref.alloc() : memref<4xf32>
  call @lend(%m) : (memref<4xf32>) -> ()
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %own[%i] : memref<4xf32>
  call @opaque() : () -> ()
  return
}

// CHECK-LABEL: @other_layout
// CHECK: const.clone
func.func @other_layout(%i: index, %x: f32) {
  %m = memref.alloc() : memref<8xf32>
  %odd = memref.subview %m[1] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2], offset: 1>>
  %c = const.cast %odd : memref<4xf32, strided<[2], offset: 1>> to !const.memref<4xf32, strided<[?], offset: ?>>
  %own = const.clone %c : !const.memref<4xf32, strided<[?], offset: ?>> to memref<4xf32>
  memref.store %x, %own[%i] : memref<4xf32>
  return
}

//===----------------------------------------------------------------------===//
// Sharing a source that does not change
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @only_read
// CHECK: %[[M:.*]] = const.borrow
// CHECK: memref.load %[[M]]
func.func @only_read(%c: !const.memref<4xf32>, %out: memref<4xf32>, %i: index) {
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  %x = memref.load %own[%i] : memref<4xf32>
  memref.store %x, %out[%i] : memref<4xf32>
  memref.dealloc %own : memref<4xf32>
  return
}

// CHECK-LABEL: @argument_may_be_source
// CHECK: const.clone
func.func @argument_may_be_source(%c: !const.memref<4xf32>, %out: memref<4xf32>, %i: index, %x: f32) -> f32 {
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %out[%i] : memref<4xf32>
  %y = memref.load %own[%i] : memref<4xf32>
  return %y : f32
}

// CHECK-LABEL: @immutable
// CHECK: const.borrow
func.func @immutable(%c: !const.memref<4xf32> {const.immutable}, %out: memref<4xf32>, %i: index, %x: f32) -> f32 {
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  memref.store %x, %out[%i] : memref<4xf32>
  call @opaque() : () -> ()
  %y = memref.load %own[%i] : memref<4xf32>
  return %y : f32
}

func.func private @reset(%i: index, %x: f32) {
  %g = memref.get_global @state : memref<4xf32>
  call @bump(%g, %i, %x) : (memref<4xf32>, index, f32) -> ()
  return
}

// CHECK-LABEL: @callee_writes_global
// CHECK: const.get_global @state
// CHECK-NEXT: const.clone
// CHECK-NEXT: const.get_global @table
// CHECK-NEXT: const.borrow
func.func @callee_writes_global(%i: index, %x: f32) -> (f32, f32) {
  %state = const.get_global @state : !const.memref<4xf32>
  %first = const.clone %state : !const.memref<4xf32> to memref<4xf32>
  %table = const.get_global @table : !const.memref<4xf32>
  %second = const.clone %table : !const.memref<4xf32> to memref<4xf32>
  call @reset(%i, %x) : (index, f32) -> ()
  %y = memref.load %first[%i] : memref<4xf32>
  %z = memref.load %second[%i] : memref<4xf32>
  return %y, %z : f32, f32
}

// CHECK-LABEL: @asynchronous_read
// CHECK: const.clone
func.func @asynchronous_read(%m: memref<4xf32>, %i: index, %x: f32) -> f32 {
  %c = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  %token, %value = async.execute -> !async.value<f32> {
    %y = memref.load %own[%i] : memref<4xf32>
    async.yield %y : f32
  }
  memref.store %x, %m[%i] : memref<4xf32>
  %z = async.await %value : !async.value<f32>
  return %z : f32
}
