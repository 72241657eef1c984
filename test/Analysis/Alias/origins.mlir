// An input that is not modelled is unknown, and a const escape lets others name
// the memory.
// RUN: not constmemref-opt %s --allow-unregistered-dialect --const-verify=strict 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!plain = memref<4xi32>
!view = !const.memref<4xi32>

func.func private @keep(!plain)
func.func private @copy(%from: !plain {const.readonly, const.immutable}, %to: !plain) {
  memref.copy %from, %to : !plain to !plain
  return
}

func.func @unknown_branch(%p: i1) {
  %exposed = memref.alloc() : !plain
  %own = memref.alloc() : !plain
  %other = memref.alloc() : !plain
  call @keep(%exposed) : (!plain) -> ()
  cf.br ^known(%other : !plain)
^known(%a: !plain):
  call @copy(%exposed, %a) : (!plain, !plain) -> ()
  cf.cond_br %p, ^join(%other : !plain), ^jump
^jump:
  "acme.jump"()[^join] : () -> ()
^join(%b: !plain):
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @copy as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @copy(%exposed, %b) : (!plain, !plain) -> ()
  call @copy(%own, %b) : (!plain, !plain) -> ()
  return
}

func.func private @poke(%m: !plain {const.readonly, const.immutable}, %address: index, %x: i32) {
  %i = arith.index_cast %address : index to i64
  %p = llvm.inttoptr %i : i64 to !llvm.ptr
  llvm.store %x, %p : i32, !llvm.ptr
  return
}
func.func @tracked_and_untracked_addresses(%untracked: index, %x: i32) {
  %exposed = memref.alloc() : !plain
  %own = memref.alloc() : !plain
  %other = memref.alloc() : !plain
  call @keep(%exposed) : (!plain) -> ()
  %tracked = memref.extract_aligned_pointer_as_index %other : !plain -> index
  call @poke(%own, %tracked, %x) : (!plain, index, i32) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @poke as immutable, but the callee may change it through a global or an escaped reference (rule C7)
  call @poke(%exposed, %untracked, %x) : (!plain, index, i32) -> ()
  return
}

memref.global "private" @returned : !plain = dense<0>
memref.global "private" @hidden : !plain = dense<0>
func.func @get() -> !view {
  %c = const.get_global @returned : !view
  return %c : !view
}
func.func @const_result_exposes(%getter: () -> !view) {
  %c = call_indirect %getter() : () -> !view
  %unknown = const.borrow %c : !view
  %returned = memref.get_global @returned : !plain
  %hidden = memref.get_global @hidden : !plain
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @copy as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @copy(%unknown, %returned) : (!plain, !plain) -> ()
  call @copy(%unknown, %hidden) : (!plain, !plain) -> ()
  return
}

func.func private @reads(!view)
func.func @const_argument_exposes(%callee: (!view) -> ()) {
  %a = memref.alloc() : !plain
  %b = memref.alloc() : !plain
  %ca = const.cast %a : !plain to !view
  %cb = const.cast %b : !plain to !view
  call_indirect %callee(%ca) : (!view) -> ()
  call @reads(%cb) : (!view) -> ()
  %c = "acme.find"() : () -> !view
  %unknown = const.borrow %c : !view
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes argument #0 of @copy as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @copy(%unknown, %a) : (!plain, !plain) -> ()
  call @copy(%unknown, %b) : (!plain, !plain) -> ()
  return
}

// Others can name this global, but nobody can write it.
memref.global "private" @weights : !plain = dense<1>
func.func @get_weights() -> !view {
  %c = const.get_global @weights : !view
  return %c : !view
}
func.func @never_written(%out: !plain) {
  %c = call @get_weights() : () -> !view
  %m = const.borrow %c : !view
  call @copy(%m, %out) : (!plain, !plain) -> ()
  return
}

// Arithmetic on one address and constants stays with that address.
func.func private @store_by_address(%m: !plain {const.readonly, const.immutable}, %out: !plain, %x: i32) {
  %index = memref.extract_aligned_pointer_as_index %out : !plain -> index
  %address = arith.index_cast %index : index to i64
  %p = llvm.inttoptr %address : i64 to !llvm.ptr
  llvm.store %x, %p : i32, !llvm.ptr
  return
}
func.func @own_address(%m: !plain, %x: i32) {
  %out = memref.alloc() : !plain
  call @store_by_address(%m, %out, %x) : (!plain, !plain, i32) -> ()
  return
}
