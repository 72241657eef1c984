// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

!M = memref<i32>

func.func @conjunction(%in: !M {const.readonly}, %own: !M, %p: i1, %q: i1, %x: i32) {
  %both = arith.andi %p, %q : i1
  %m = arith.select %both, %own, %in : !M
  scf.if %both {
    memref.store %x, %m[] : !M
  }
  scf.if %p {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %m[] : !M
  }
  return
}

func.func @short_circuit(%in: !M {const.readonly}, %own: !M, %p: i1, %q: i1, %x: i32) {
  %true = arith.constant true
  %false = arith.constant false
  %m = arith.select %p, %own, %in : !M
  %both = scf.if %q -> i1 { scf.yield %p : i1 } else { scf.yield %false : i1 }
  scf.if %both {
    memref.store %x, %m[] : !M
  }
  %either = scf.if %q -> i1 { scf.yield %true : i1 } else { scf.yield %p : i1 }
  scf.if %either {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %m[] : !M
  }
  return
}

func.func @short_circuit_by_branches(%in: !M {const.readonly}, %own: !M, %p: i1, %q: i1, %x: i32) {
  %false = arith.constant false
  %m = arith.select %p, %own, %in : !M
  cf.cond_br %q, ^second, ^join(%false : i1)
^second:
  cf.br ^join(%p : i1)
^join(%both: i1):
  scf.if %both {
    memref.store %x, %m[] : !M
  } else {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %m[] : !M
  }
  return
}

// A free is an error under a flag that the program is given, and a warning under one that
// may stand for ownership.
func.func @frees(%in: !M {const.readonly}, %own: !M, %p: i1) {
  scf.if %p {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.dealloc' frees read-only memory (rule C4)
    memref.dealloc %in : !M
  }
  %a = memref.extract_aligned_pointer_as_index %in : !M -> index
  %b = memref.extract_aligned_pointer_as_index %own : !M -> index
  %same = arith.cmpi eq, %a, %b : index
  scf.if %same {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'memref.dealloc' may free read-only memory, unless its condition rules that out (rule C4)
    memref.dealloc %in : !M
  }
  %chosen = arith.select %p, %in, %own : !M
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.dealloc' frees read-only memory (rule C4)
  memref.dealloc %chosen : !M
  %owned = arith.select %same, %in, %own : !M
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'memref.dealloc' may free read-only memory, unless its condition rules that out (rule C4)
  memref.dealloc %owned : !M
  return
}

// It is the same in a callee.
func.func private @release_if_owned(%m: !M, %owned: memref<i1>) {
  %flag = memref.load %owned[] : memref<i1>
  scf.if %flag {
    memref.dealloc %m : !M
  }
  return
}
func.func @frees_in_callee(%in: !M {const.readonly}, %owned: memref<i1>) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'func.call' passes read-only memory to @release_if_owned, which may free it (rule C4)
  call @release_if_owned(%in, %owned) : (!M, memref<i1>) -> ()
  return
}
