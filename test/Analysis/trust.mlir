// A fact is recorded only where nothing in the program can make it false.
// RUN: constmemref-opt %s --split-input-file --const-infer --const-erase=keep-facts | FileCheck %s

func.func private @drops(%c: !const.memref<4xf32>) {
  %m = const.unsafe_cast %c {const.allow = "a test"} : !const.memref<4xf32> to memref<4xf32>
  return
}
// CHECK-LABEL: @calls_unknown
// CHECK-NOT: constmemref.facts
func.func @calls_unknown(%c: !const.memref<4xf32>, %f: (!const.memref<4xf32>) -> ()) {
  call_indirect %f(%c) : (!const.memref<4xf32>) -> ()
  return
}
// CHECK-LABEL: @stores
// CHECK-NOT: constmemref.facts
func.func @stores(%c: !const.memref<4xf32>, %slot: memref<!const.memref<4xf32>>) {
  memref.store %c, %slot[] : memref<!const.memref<4xf32>>
  return
}

// -----

// CHECK-LABEL: @calls_unknown_with_no_waiver
// CHECK-SAME: constmemref.facts
func.func @calls_unknown_with_no_waiver(%c: !const.memref<4xf32>, %f: (!const.memref<4xf32>) -> ()) {
  call_indirect %f(%c) : (!const.memref<4xf32>) -> ()
  return
}

// -----

module attributes {const.effects = {"@writes" = ["write"], "@reads" = ["read"]}} {
  // CHECK-LABEL: @reads
  // CHECK-SAME: constmemref.facts
  func.func private @reads(memref<4xf32> {const.readonly})
  // CHECK-LABEL: @writes
  // CHECK-NOT: constmemref.facts
  func.func private @writes(memref<4xf32> {const.readonly})
}

// -----

// CHECK-LABEL: @valid
// CHECK-SAME: "immutable"
func.func private @valid(%m: memref<4xf32>) {
  return
}
// CHECK-LABEL: @poison
// CHECK-NOT: "immutable"
func.func private @poison(%m: memref<4xf32>) {
  return
}
func.func private @freed(%m: memref<4xf32>) {
  return
}
func.func @main(%p: i1) {
  %nothing = ub.poison : memref<4xf32>
  call @poison(%nothing) : (memref<4xf32>) -> ()
  %m = memref.alloc() : memref<4xf32>
  call @valid(%m) : (memref<4xf32>) -> ()
  scf.if %p {
    memref.dealloc %m : memref<4xf32>
  }
  call @freed(%m) : (memref<4xf32>) -> ()
  return
}
