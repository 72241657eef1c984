// C8 follows every origin of a view, through merges and containers.
// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!plain = memref<4xi32>
!view = !const.memref<4xi32>

func.func @slot_used_after_the_scope(%i: index) -> i32 {
  %slot = memref.alloca() : memref<!view>
  memref.alloca_scope {
    %inner = memref.alloca() : !plain
    %c = const.cast %inner : !plain to !view
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' lets a const view outlive its stack memory (rule C8)
    memref.store %c, %slot[] : memref<!view>
  }
  %r = memref.load %slot[] : memref<!view>
  %x = const.load %r[%i] : !view
  return %x : i32
}

func.func @slot_used_in_the_scope(%i: index) {
  %slot = memref.alloca() : memref<!view>
  memref.alloca_scope {
    %inner = memref.alloca() : !plain
    %c = const.cast %inner : !plain to !view
    memref.store %c, %slot[] : memref<!view>
    %r = memref.load %slot[] : memref<!view>
    %x = const.load %r[%i] : !view
  }
  return
}

func.func @second_origin(%p: i1) {
  %outer = memref.alloca() : !plain
  %0 = memref.alloca_scope -> !view {
    %inner = memref.alloca() : !plain
    %m = arith.select %p, %outer, %inner : !plain
    %c = const.cast %m : !plain to !view
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.alloca_scope.return' lets a const view outlive its stack memory (rule C8)
    memref.alloca_scope.return %c : !view
  }
  %1 = memref.alloca_scope -> !view {
    %c = const.cast %outer : !plain to !view
    memref.alloca_scope.return %c : !view
  }
  return
}

func.func @view_is_a_merge(%p: i1, %other: !view, %i: index) {
  %m = memref.alloc() : !plain
  %c = const.cast %m : !plain to !view
  %either = arith.select %p, %other, %c : !view
  %0 = const.load %either[%i] : !view
  memref.dealloc %m : !plain
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'const.load' may use a const view after its memory was freed (rule C8)
  %1 = const.load %either[%i] : !view
  %2 = const.load %other[%i] : !view
  return
}

func.func @freed_value_is_a_merge(%p: i1, %i: index) {
  %a = memref.alloc() : !plain
  %b = memref.alloc() : !plain
  %c = const.cast %a : !plain to !view
  %either = arith.select %p, %a, %b : !plain
  memref.dealloc %either : !plain
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'const.load' may use a const view after its memory was freed (rule C8)
  %0 = const.load %c[%i] : !view
  return
}

func.func @each_iteration_frees_the_one_before(%i: index) {
  %first = memref.alloc() : !plain
  %last = affine.for %k = 0 to 4 iter_args(%old = %first) -> !plain {
    %new = memref.alloc() : !plain
    %c = const.cast %new : !plain to !view
    memref.dealloc %old : !plain
    %0 = const.load %c[%i] : !view
    affine.yield %new : !plain
  }
  return
}

func.func private @release(%m: !plain) {
  memref.dealloc %m : !plain
  return
}
func.func @freed_by_a_callee(%i: index) {
  %m = memref.alloc() : !plain
  %c = const.cast %m : !plain to !view
  %0 = const.load %c[%i] : !view
  call @release(%m) : (!plain) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'const.load' may use a const view after its memory was freed (rule C8)
  %1 = const.load %c[%i] : !view
  return
}

func.func @past_a_diamond(%p: i1, %i: index) {
  %m = memref.alloc() : !plain
  %c = const.cast %m : !plain to !view
  memref.dealloc %m : !plain
  cf.cond_br %p, ^left, ^join
^left:
  cf.br ^join
^join:
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'const.load' uses a const view after its memory was freed (rule C8)
  %0 = const.load %c[%i] : !view
  return
}
