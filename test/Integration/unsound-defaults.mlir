// Each function prints another value if a fact is false, or if a clone is wrongly
// removed. It must print the same with and without them.
// RUN: constmemref-opt %s --const-to-llvm=facts=false | %{run} | FileCheck %s --match-full-lines
// RUN: constmemref-opt %s --const-infer --const-elide-clones --const-to-llvm | %{run} -O3 | FileCheck %s --match-full-lines

!plain = memref<1xi32>
!view = !const.memref<1xi32>

memref.global @saved : memref<i64> = dense<0>
func.func private @read_poke_read(%m: !plain, %address: i64) attributes {no_inline} {
  %ten = arith.constant 10 : i32
  %before = affine.load %m[0] : !plain
  %p = llvm.inttoptr %address : i64 to !llvm.ptr
  llvm.store %ten, %p : i32, !llvm.ptr
  %after = affine.load %m[0] : !plain
  %sum = arith.addi %before, %after : i32
  vector.print %sum : i32
  return
}
// CHECK: 2
// CHECK-NEXT: 11
func.func private @address_from_memory(%one: i32) {
  %m = memref.alloc() : !plain
  %other = memref.alloc() : !plain
  affine.store %one, %m[0] : !plain
  %slot = memref.get_global @saved : memref<i64>
  %index = memref.extract_aligned_pointer_as_index %m : !plain -> index
  %address = arith.index_cast %index : index to i64
  memref.store %address, %slot[] : memref<i64>
  %other_index = memref.extract_aligned_pointer_as_index %other : !plain -> index
  %tracked = arith.index_cast %other_index : index to i64
  call @read_poke_read(%m, %tracked) : (!plain, i64) -> ()
  %untracked = memref.load %slot[] : memref<i64>
  call @read_poke_read(%m, %untracked) : (!plain, i64) -> ()
  return
}

memref.global "private" @state : !plain = dense<1>
func.func private @get_state() -> !view {
  %c = const.get_global @state : !view
  return %c : !view
}
func.func private @read_set_read(%old: !view) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %twenty = arith.constant 20 : i32
  %before = const.load %old[%c0] : !view
  %state = memref.get_global @state : !plain
  affine.store %twenty, %state[0] : !plain
  %after = const.load %old[%c0] : !view
  %sum = arith.addi %before, %after : i32
  vector.print %sum : i32
  return
}
// CHECK-NEXT: 21
func.func @global_from_a_getter(%getter: () -> !view) {
  %c = call_indirect %getter() : () -> !view
  call @read_set_read(%c) : (!view) -> ()
  return
}

// CHECK-NEXT: 0
func.func private @compared_clone() {
  %m = memref.alloc() : !plain
  %c = const.cast %m : !plain to !view
  %copy = const.clone %c : !view to !plain
  %p = memref.extract_aligned_pointer_as_index %m : !plain -> index
  %q = memref.extract_aligned_pointer_as_index %copy : !plain -> index
  %same = arith.cmpi eq, %p, %q : index
  vector.print %same : i1
  return
}

// The loop hands its initial value to the reduction only after its body has run.
// CHECK-NEXT: 1
func.func private @clone_as_initial_value(%one: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %two = arith.constant 2 : i32
  %m = memref.alloc() : !plain
  affine.store %one, %m[0] : !plain
  %c = const.cast %m : !plain to !view
  %copy = const.clone %c : !view to !plain
  %other = memref.alloca() : !plain
  %first = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%copy) -> !plain {
    memref.store %two, %m[%i] : !plain
    scf.reduce(%other : !plain) {
    ^bb0(%left: !plain, %right: !plain):
      scf.reduce.return %left : !plain
    }
  }
  %x = affine.load %first[0] : !plain
  vector.print %x : i32
  return
}

func.func @main() {
  %one = arith.constant 1 : i32
  call @address_from_memory(%one) : (i32) -> ()
  %getter = constant @get_state : () -> !view
  call @global_from_a_getter(%getter) : (() -> !view) -> ()
  call @compared_clone() : () -> ()
  call @clone_as_initial_value(%one) : (i32) -> ()
  return
}
