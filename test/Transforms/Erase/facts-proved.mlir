// Only what was proved is exported. A waiver silences the checker, not this.
// RUN: constmemref-opt %s --const-erase=keep-facts | FileCheck %s

// CHECK-LABEL: func.func @unsafe(
//  CHECK-SAME: constmemref.facts = {args = ["none", "readonly"], signature = (memref<f32>, memref<f32>) -> ()}
func.func @unsafe(%a: !const.memref<f32>, %b: !const.memref<f32>) {
  %m = const.unsafe_cast %a {const.allow = "ours"} : !const.memref<f32> to memref<f32>
  %x = const.load %b[] : !const.memref<f32>
  memref.store %x, %m[] : memref<f32>
  return
}

// CHECK-LABEL: func.func @calls_unsafe(
//  CHECK-SAME: args = ["readonly", "none"]
func.func @calls_unsafe(%a: !const.memref<f32>, %b: !const.memref<f32>) {
  call @unsafe(%b, %a) : (!const.memref<f32>, !const.memref<f32>) -> ()
  return
}

func.func private @legacy(memref<f32>)

// CHECK-LABEL: func.func @waived(
//  CHECK-SAME: args = ["none", "none", "readonly", "none"]
func.func @waived(%a: memref<f32> {const.readonly}, %b: memref<f32> {const.readonly},
                  %c: memref<f32> {const.readonly}, %x: f32)
    attributes {const.allow = "being migrated"} {
  memref.store %x, %a[] : memref<f32>
  call @legacy(%b) : (memref<f32>) -> ()
  return
}

// CHECK-LABEL: func.func private @overlapped(
//  CHECK-SAME: args = ["readonly", "none"]
func.func private @overlapped(%in: !const.memref<f32> {const.immutable}, %out: memref<f32>) {
  %x = const.load %in[] : !const.memref<f32>
  memref.store %x, %out[] : memref<f32>
  return
}

// CHECK-LABEL: func.func private @apart(
//  CHECK-SAME: args = ["immutable", "none"]
func.func private @apart(%in: !const.memref<f32> {const.immutable}, %out: memref<f32>) {
  %x = const.load %in[] : !const.memref<f32>
  memref.store %x, %out[] : memref<f32>
  return
}

// CHECK: func.func @caller() attributes {constmemref.premise = {signature = () -> ()}} {
func.func @caller() {
  %m = memref.alloca() : memref<f32>
  %n = memref.alloca() : memref<f32>
  %c = const.cast %m : memref<f32> to !const.memref<f32>
  call @overlapped(%c, %m) {const.allow = "in place"} : (!const.memref<f32>, memref<f32>) -> ()
  call @apart(%c, %n) : (!const.memref<f32>, memref<f32>) -> ()
  return
}

// A tensor has no pointer that a fact could go on.
// CHECK: func.func private @tensor(tensor<f32>){{$}}
func.func private @tensor(tensor<f32> {const.readonly})
