// The pass takes over the frees of a buffer that the program frees only at times.
// RUN: constmemref-opt %s --const-deallocate --verify-diagnostics | FileCheck %s

func.func private @pick(%p: i1, %a: memref<i32>, %b: memref<i32>) -> memref<i32> {
  %m = arith.select %p, %a, %b : memref<i32>
  return %m : memref<i32>
}

func.func private @same(%m: memref<i32>) -> memref<i32> {
  return %m : memref<i32>
}

// CHECK-LABEL: @one_of_two(
// CHECK-DAG: memref.dealloc %alloc :
// CHECK-DAG: memref.dealloc %alloc_0 :
func.func @one_of_two(%p: i1) {
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  %picked = call @pick(%p, %a, %b) : (i1, memref<i32>, memref<i32>) -> memref<i32>
  memref.dealloc %picked : memref<i32>
  return
}

// CHECK-LABEL: @always(
// CHECK: %[[RESULT:.*]] = call @same
// CHECK-NEXT: memref.dealloc %[[RESULT]]
// CHECK-NEXT: return
func.func @always() {
  %a = memref.alloc() : memref<i32>
  %same = call @same(%a) : (memref<i32>) -> memref<i32>
  memref.dealloc %same : memref<i32>
  return
}

// An address that is not compared is no sign of an earlier deallocation pass.
// CHECK-LABEL: @address(
// CHECK-NOT: scf.if
// CHECK: memref.dealloc
func.func @address(%p: i1) {
  %m = memref.alloc() : memref<i32>
  %address = memref.extract_aligned_pointer_as_index %m : memref<i32> -> index
  vector.print %address : index
  scf.if %p {
    memref.dealloc %m : memref<i32>
  }
  return
}
