// RUN: constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

// Two operands with the same origins may still never be the same memory.

!M = memref<4xi32>

func.func private @step(%in: !M {const.readonly, const.immutable}, %out: !M) {
  memref.copy %in, %out : !M to !M
  return
}

func.func @swapped() {
  %a = memref.alloc() : !M
  %b = memref.alloc() : !M
  %r:2 = affine.for %i = 0 to 9 iter_args(%from = %a, %to = %b) -> (!M, !M) {
    func.call @step(%from, %to) : (!M, !M) -> ()
    affine.yield %to, %from : !M, !M
  }
  call @step(%r#0, %r#1) : (!M, !M) -> ()
  %s:2 = affine.for %i = 0 to 9 iter_args(%from = %a, %to = %b) -> (!M, !M) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @step as immutable, but it may overlap argument #1, which the callee may change (rule C7)
    func.call @step(%from, %to) : (!M, !M) -> ()
    affine.yield %to, %to : !M, !M
  }
  return
}

func.func @selected(%p: i1, %q: i1) {
  %a = memref.alloc() : !M
  %b = memref.alloc() : !M
  %from = arith.select %p, %a, %b : !M
  %to = arith.select %p, %b, %a : !M
  call @step(%from, %to) : (!M, !M) -> ()
  %any = arith.select %q, %b, %a : !M
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @step as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @step(%from, %any) : (!M, !M) -> ()
  return
}

func.func @fresh_in_each_round(%p: i1) {
  %first = memref.alloc() : !M
  %r = affine.for %i = 0 to 9 iter_args(%from = %first) -> !M {
    %new = memref.alloc() : !M
    func.call @step(%from, %new) : (!M, !M) -> ()
    %reused = arith.select %p, %from, %new : !M
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @step as immutable, but it may overlap argument #1, which the callee may change (rule C7)
    func.call @step(%from, %reused) : (!M, !M) -> ()
    affine.yield %new : !M
  }
  return
}

func.func private @two() -> (!M, !M) {
  %a = memref.alloc() : !M
  %b = memref.alloc() : !M
  return %a, %b : !M, !M
}
func.func private @one_twice() -> (!M, !M) {
  %a = memref.alloc() : !M
  return %a, %a : !M, !M
}
func.func @results() {
  %r:2 = call @two() : () -> (!M, !M)
  call @step(%r#0, %r#1) : (!M, !M) -> ()
  %s:2 = call @one_twice() : () -> (!M, !M)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @step as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @step(%s#0, %s#1) : (!M, !M) -> ()
  return
}

func.func @arena(%somewhere: index) {
  %c0 = arith.constant 0 : index
  %c12 = arith.constant 12 : index
  %c16 = arith.constant 16 : index
  %arena = memref.alloc() : memref<32xi8>
  %low = memref.view %arena[%c0][] : memref<32xi8> to !M
  %high = memref.view %arena[%c16][] : memref<32xi8> to !M
  call @step(%low, %high) : (!M, !M) -> ()
  %middle = memref.view %arena[%c12][] : memref<32xi8> to !M
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @step as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @step(%low, %middle) : (!M, !M) -> ()
  %any = memref.view %arena[%somewhere][] : memref<32xi8> to !M
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @step as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @step(%low, %any) : (!M, !M) -> ()
  return
}

func.func @related_choices(%p: i1, %q: i1) {
  %true = arith.constant true
  %a = memref.alloc() : !M
  %b = memref.alloc() : !M
  %not_p = arith.xori %p, %true : i1
  %chosen = arith.select %p, %a, %b : !M
  %first = memref.cast %chosen : !M to !M
  %second = scf.if %not_p -> !M {
    scf.yield %a : !M
  } else {
    scf.yield %b : !M
  }
  call @step(%first, %second) : (!M, !M) -> ()
  %p_and_q = arith.andi %p, %q : i1
  %third = arith.select %p_and_q, %b, %a : !M
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @step as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @step(%first, %third) : (!M, !M) -> ()
  return
}

!V = memref<?xvector<4xf32>>
func.func private @vector_step(%in: !V {const.readonly, const.immutable}, %out: !V) {
  memref.copy %in, %out : !V to !V
  return
}
func.func @sizes_as_operands() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c32 = arith.constant 32 : index
  %arena = memref.alloc() : memref<64xi8>
  %low = memref.view %arena[%c0][%c2] : memref<64xi8> to !V
  %high = memref.view %arena[%c32][%c2] : memref<64xi8> to !V
  call @vector_step(%low, %high) : (!V, !V) -> ()
  %long = memref.view %arena[%c0][%c3] : memref<64xi8> to !V
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes argument #0 of @vector_step as immutable, but it may overlap argument #1, which the callee may change (rule C7)
  call @vector_step(%long, %high) : (!V, !V) -> ()
  return
}
