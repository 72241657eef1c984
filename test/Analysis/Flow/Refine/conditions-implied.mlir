// RUN: not constmemref-check %s | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

// Conditions that are not simply the flag around the write.

// The write always runs, and only the choice of its buffer has a condition.
!M = memref<i32>
func.func private @kernel(%in: !M, %scratch: !M, %in_place: i1, %x: i32) {
  %m = arith.select %in_place, %in, %scratch : !M
  memref.store %x, %m[] : !M
  return
}
func.func @chosen_by_callee(%in: !M {const.readonly}, %own: !M, %x: i32) {
  %false = arith.constant false
  %true = arith.constant true
  call @kernel(%in, %own, %false, %x) : (!M, !M, i1, i32) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @kernel, which writes to it (rule C3)
  call @kernel(%in, %own, %true, %x) : (!M, !M, i1, i32) -> ()
  return
}

func.func @copy_once(%in: !M {const.readonly}, %own: !M, %n: index, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  %true = arith.constant true
  scf.for %i = %c0 to %n step %c1 iter_args(%m = %in, %owned = %false) -> (!M, i1) {
    %target = arith.select %owned, %m, %own : !M
    memref.store %x, %target[] : !M
    scf.yield %target, %true : !M, i1
  }
  scf.for %i = %c0 to %n step %c1 iter_args(%m = %in, %owned = %false) -> (!M, i1) {
    %target = arith.select %owned, %m, %own : !M
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %target[] : !M
    scf.yield %m, %true : !M, i1
  }
  return
}

// -----

// What a comparison, a truncation or a short circuit says of the number behind it.
!M = memref<i32>
func.func @numbers(%in: !M {const.readonly}, %own: !M, %mode: i8, %other: i1, %x: i32) {
  %false = arith.constant false
  %true = arith.constant true
  %zero = arith.constant 0 : i8
  %two = arith.constant 2 : i8
  %is_zero = arith.cmpi eq, %zero, %mode : i8
  %edits = arith.xori %true, %is_zero : i1
  %m = arith.select %edits, %own, %in : !M
  %n = arith.select %edits, %in, %own : !M

  %is_two = arith.cmpi eq, %mode, %two : i8
  scf.if %is_two {
    memref.store %x, %m[] : !M
  } else {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %m[] : !M
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %n[] : !M
  }
  %is_odd = arith.trunci %mode : i8 to i1
  scf.if %is_odd {
    memref.store %x, %m[] : !M
  } else {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %n[] : !M
  }
  %both = scf.if %edits -> i1 {
    scf.yield %other : i1
  } else {
    scf.yield %false : i1
  }
  scf.if %both {
    memref.store %x, %m[] : !M
  } else {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %n[] : !M
  }
  return
}

// Only the low bits of the attribute are the constant's value.
func.func @narrowed(%in: !M {const.readonly}, %x: i32) {
  %wrapped = llvm.mlir.constant(256 : i32) : i8
  %zero = arith.constant 0 : i8
  %is_zero = arith.cmpi eq, %wrapped, %zero : i8
  scf.if %is_zero {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %in[] : !M
  } else {
    memref.store %x, %in[] : !M
  }
  return
}

// -----

// The condition of the one way into a loop holds in every round.
!M = memref<i32>
func.func @one_entry(%in: !M {const.readonly}, %own: !M, %edit: i1, %again: i1, %x: i32) {
  %m = arith.select %edit, %own, %in : !M
  cf.cond_br %edit, ^loop, ^end
^loop:
  memref.store %x, %m[] : !M
  cf.cond_br %again, ^loop, ^end
^end:
  return
}
func.func @two_entries(%in: !M {const.readonly}, %own: !M, %edit: i1, %again: i1, %x: i32) {
  %m = arith.select %edit, %own, %in : !M
  cf.cond_br %edit, ^loop, ^test
^loop:
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %m[] : !M
  cf.br ^test
^test:
  cf.cond_br %again, ^loop, ^end
^end:
  return
}
