// RUN: constmemref-opt %s --inline --const-verify=strict | FileCheck %s

func.func private @first(%c: !const.memref<4xf32>, %i: index) -> f32 {
  %x = const.load %c[%i] : !const.memref<4xf32>
  return %x : f32
}

func.func private @waived(%c: !const.memref<4xf32>, %x: f32, %i: index) attributes {const.allow = "a test"} {
  %b = const.borrow %c : !const.memref<4xf32>
  memref.store %x, %b[%i] : memref<4xf32>
  return
}

// The waiver of the second callee moves to its store.
// CHECK-LABEL: func.func @caller
// CHECK-NEXT: const.load
// CHECK-NEXT: const.borrow
// CHECK-NEXT: memref.store {{.*}} {const.allow = "a test"}
func.func @caller(%c: !const.memref<4xf32>, %i: index) {
  %x = call @first(%c, %i) : (!const.memref<4xf32>, index) -> f32
  call @waived(%c, %x, %i) : (!const.memref<4xf32>, f32, index) -> ()
  return
}
