// Where a pass that sees the types runs stock deallocation, that is right, or refuses.
// RUN: constmemref-test-opt %s --split-input-file --test-deallocate-typed --canonicalize \
// RUN:   --buffer-deallocation-simplification --bufferization-lower-deallocations --canonicalize \
// RUN:   --test-wrap-stock-passes --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=memref.dealloc

func.func private @read(!const.memref<4xf32>)
func.func private @same(!const.memref<4xf32>) -> !const.memref<4xf32>

// CHECK-LABEL: @stays_in_its_block
// CHECK: %[[OWN:.*]] = const.clone
// CHECK: call @read
// CHECK: memref.dealloc %[[OWN]]
func.func @stays_in_its_block(%b: i1, %c: !const.memref<4xf32>) {
  %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
  %r = scf.if %b -> !const.memref<4xf32> {
    %view = const.cast %own : memref<4xf32> to !const.memref<4xf32>
    %alias = func.call @same(%view) : (!const.memref<4xf32>) -> !const.memref<4xf32>
    scf.yield %alias : !const.memref<4xf32>
  } else {
    scf.yield %c : !const.memref<4xf32>
  }
  call @read(%r) : (!const.memref<4xf32>) -> ()
  return
}

// -----

func.func private @read(!const.memref<4xf32>)
func.func private @same(!const.memref<4xf32>) -> !const.memref<4xf32>

func.func @leaves_its_block(%b: i1, %c: !const.memref<4xf32>) {
  %r = scf.if %b -> !const.memref<4xf32> {
    %own = const.clone %c : !const.memref<4xf32> to memref<4xf32>
    // expected-error @below {{stock deallocation may free this memory while a const view of it is in use}}
    %view = const.cast %own : memref<4xf32> to !const.memref<4xf32>
    %alias = func.call @same(%view) : (!const.memref<4xf32>) -> !const.memref<4xf32>
    // expected-note @below {{it goes on here; use '--const-deallocate' instead}}
    scf.yield %alias : !const.memref<4xf32>
  } else {
    scf.yield %c : !const.memref<4xf32>
  }
  call @read(%r) : (!const.memref<4xf32>) -> ()
  return
}

// -----

func.func private @read(!const.memref<4xf32>)

func.func @used_in_a_later_block(%b: i1) {
  %m = memref.alloc() : memref<4xf32>
  // expected-error @below {{stock deallocation may free this memory while a const view of it is in use}}
  %view = const.cast %m : memref<4xf32> to !const.memref<4xf32>
  cf.cond_br %b, ^use, ^exit
^use:
  // expected-note @below {{it goes on here; use '--const-deallocate' instead}}
  call @read(%view) : (!const.memref<4xf32>) -> ()
  return
^exit:
  return
}

// -----

func.func private @read(memref<4xf32> {const.readonly})

// CHECK-LABEL: @borrow_or_allocation
// CHECK: %[[OWN:.*]] = memref.alloc
// CHECK: memref.dealloc %[[OWN]] :
func.func @borrow_or_allocation(%b: i1, %c: !const.memref<4xf32>) {
  %borrow = const.borrow %c : !const.memref<4xf32>
  %m = memref.alloc() : memref<4xf32>
  %r = arith.select %b, %borrow, %m : memref<4xf32>
  call @read(%r) : (memref<4xf32>) -> ()
  return
}
