// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

// A write concerns only the values that can arrive while its conditions hold.

!M = memref<i32>

func.func @copy_on_write(%in: !M {const.readonly}, %own: !M, %edit: i1, %other: i1, %x: i32) {
  %true = arith.constant true
  %keep = arith.xori %edit, %true : i1
  %both = arith.andi %edit, %other : i1
  %either = arith.ori %edit, %other : i1
  %m = arith.select %edit, %own, %in : !M
  scf.if %edit {
    memref.store %x, %m[] : !M
  } else {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %m[] : !M
  }
  scf.if %keep {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %m[] : !M
  } else {
    memref.store %x, %m[] : !M
  }
  scf.if %both {
    memref.store %x, %m[] : !M
  }
  scf.if %either {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %m[] : !M
  }
  return
}

func.func @blocks(%in: !M {const.readonly}, %edit: i1, %x: i32) {
  cf.cond_br %edit, ^copy, ^join(%in : !M)
^copy:
  %own = memref.alloca() : !M
  cf.br ^join(%own : !M)
^join(%m: !M):
  cf.cond_br %edit, ^write, ^end
^write:
  memref.store %x, %m[] : !M
  cf.br ^end
^end:
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %m[] : !M
  return
}

// The flag travels beside the buffer. A flag of an earlier round says nothing.
func.func @loop(%in: !M {const.readonly}, %own: !M, %n: index, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%m = %in, %owns = %false, %late = %own) -> (!M, i1, !M) {
    scf.if %owns {
      memref.store %x, %m[] : !M
    }
    %first = arith.cmpi eq, %i, %c0 : index
    %picked = arith.select %first, %in, %own : !M
    scf.if %first {
    } else {
      memref.store %x, %picked[] : !M
      // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
      memref.store %x, %late[] : !M
    }
    scf.yield %own, %true, %picked : !M, i1, !M
  }
  return
}

func.func private @visit(%m: !M, %reset: i1, %x: i32) {
  scf.if %reset {
    memref.store %x, %m[] : !M
  }
  return
}
func.func private @forward(%m: !M, %reset: i1, %x: i32) {
  call @visit(%m, %reset, %x) : (!M, i1, i32) -> ()
  return
}
func.func @across_calls(%in: !M {const.readonly}, %own: !M, %p: i1, %x: i32) {
  %true = arith.constant true
  %false = arith.constant false
  call @forward(%in, %false, %x) : (!M, i1, i32) -> ()
  call @forward(%own, %true, %x) : (!M, i1, i32) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @forward, which writes to it (rule C3)
  call @forward(%in, %true, %x) : (!M, i1, i32) -> ()
  %m = arith.select %p, %own, %in : !M
  call @forward(%m, %p, %x) : (!M, i1, i32) -> ()
  %wrong = arith.select %p, %in, %own : !M
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @forward, which writes to it (rule C3)
  call @forward(%wrong, %p, %x) : (!M, i1, i32) -> ()
  return
}

!F = (!M, i32) -> ()
func.func private @reader(%m: !M, %x: i32) {
  return
}
func.func private @writer(%m: !M, %x: i32) {
  memref.store %x, %m[] : !M
  return
}
func.func private @apply(%f: !F, %m: !M, %x: i32) {
  call_indirect %f(%m, %x) : !F
  return
}
func.func private @timed(%f: !F, %m: !M, %x: i32) {
  call @apply(%f, %m, %x) : (!F, !M, i32) -> ()
  return
}
func.func @function_values(%in: !M {const.readonly}, %own: !M, %p: i1, %x: i32) {
  %reader = constant @reader : !F
  %writer = constant @writer : !F
  call @timed(%reader, %in, %x) : (!F, !M, i32) -> ()
  call @timed(%writer, %own, %x) : (!F, !M, i32) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @timed, which writes to it (rule C3)
  call @timed(%writer, %in, %x) : (!F, !M, i32) -> ()
  %f = arith.select %p, %writer, %reader : !F
  %m = arith.select %p, %own, %in : !M
  call @timed(%f, %m, %x) : (!F, !M, i32) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @timed, which writes to it (rule C3)
  call @timed(%f, %in, %x) : (!F, !M, i32) -> ()
  return
}
