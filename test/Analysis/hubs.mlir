// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

// Many operands reach many results through one node. Results that the callee keeps apart
// stay apart.

!M = memref<i32>

func.func private @rotate(%a: !M, %b: !M, %c: !M, %d: !M) -> (!M, !M, !M, !M) {
  %r:3 = affine.for %i = 0 to 9 iter_args(%x = %a, %y = %b, %z = %c) -> (!M, !M, !M) {
    affine.yield %y, %z, %x : !M, !M, !M
  }
  return %r#0, %r#1, %r#2, %d : !M, !M, !M, !M
}

func.func @f(%in: !M {const.readonly}, %own: !M, %x: i32) {
  %r:4 = call @rotate(%in, %own, %own, %own) : (!M, !M, !M, !M) -> (!M, !M, !M, !M)
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %r#2[] : !M
  memref.store %x, %r#3[] : !M
  %s:4 = call @rotate(%own, %own, %own, %in) : (!M, !M, !M, !M) -> (!M, !M, !M, !M)
  memref.store %x, %s#2[] : !M
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %s#3[] : !M
  return
}
