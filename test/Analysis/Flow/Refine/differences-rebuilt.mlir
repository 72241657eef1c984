// RUN: not constmemref-check %s | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

// As @only_stored of differences.mlir, but the program makes a pointer of a loaded number.

!M = memref<?xi8>

func.func @f(%a: !M {const.readonly}, %own: !M, %slot: memref<index>, %x: i8) {
  %p = memref.extract_aligned_pointer_as_index %a : !M -> index
  %q = memref.extract_aligned_pointer_as_index %own : !M -> index
  %distance = arith.subi %p, %q : index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' leaves a reference to read-only memory where it cannot be followed (rule C5)
  memref.store %distance, %slot[] : memref<index>
  %loaded = memref.load %slot[] : memref<index>
  %again = arith.addi %q, %loaded : index
  %bits = arith.index_cast %again : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  llvm.store %x, %pointer : i8, !llvm.ptr
  return
}

// -----

// It hands the address to external code.
func.func private @external(index)
func.func @f(%a: memref<i8> {const.readonly}, %own: memref<i8>, %slot: memref<index>) {
  %p = memref.extract_aligned_pointer_as_index %a : memref<i8> -> index
  %q = memref.extract_aligned_pointer_as_index %own : memref<i8> -> index
  %distance = arith.subi %p, %q : index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' leaves a reference to read-only memory where it cannot be followed (rule C5)
  memref.store %distance, %slot[] : memref<index>
  %loaded = memref.load %slot[] : memref<index>
  %again = arith.addi %q, %loaded : index
  call @external(%again) : (index) -> ()
  return
}

// -----

// It returns the address.
func.func @f(%a: memref<i8> {const.readonly}, %own: memref<i8>, %slot: memref<index>) -> index {
  %p = memref.extract_aligned_pointer_as_index %a : memref<i8> -> index
  %q = memref.extract_aligned_pointer_as_index %own : memref<i8> -> index
  %distance = arith.subi %p, %q : index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' leaves a reference to read-only memory where it cannot be followed (rule C5)
  memref.store %distance, %slot[] : memref<index>
  %loaded = memref.load %slot[] : memref<index>
  %again = arith.addi %q, %loaded : index
  return %again : index
}

// -----

// The other address goes through memory too.
func.func private @external(index)
func.func @f(%a: memref<i8> {const.readonly}, %own: memref<i8>, %slot: memref<index>) {
  %p = memref.extract_aligned_pointer_as_index %a : memref<i8> -> index
  %q = memref.extract_aligned_pointer_as_index %own : memref<i8> -> index
  %distance = arith.subi %p, %q : index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' leaves a reference to read-only memory where it cannot be followed (rule C5)
  memref.store %distance, %slot[] : memref<index>
  %loaded = memref.load %slot[] : memref<index>
  memref.store %q, %slot[] : memref<index>
  %base = memref.load %slot[] : memref<index>
  %again = arith.addi %base, %loaded : index
  call @external(%again) : (index) -> ()
  return
}

// -----

// To hand on the offset, or to index with it, makes no address.
func.func private @external(index)
func.func @f(%a: memref<i8> {const.readonly}, %own: memref<i8>, %slot: memref<index>, %table: memref<8xindex>) -> index {
  %p = memref.extract_aligned_pointer_as_index %a : memref<i8> -> index
  %q = memref.extract_aligned_pointer_as_index %own : memref<i8> -> index
  %distance = arith.subi %p, %q : index
  memref.store %distance, %slot[] : memref<index>
  %loaded = memref.load %slot[] : memref<index>
  call @external(%loaded) : (index) -> ()
  %rest = memref.subview %table[%loaded] [2] [1] : memref<8xindex> to memref<2xindex, strided<[1], offset: ?>>
  return %loaded : index
}

// -----

// It frees the address.
func.func @f(%a: memref<i8> {const.readonly}, %own: memref<i8>, %slot: memref<index>) {
  %p = memref.extract_aligned_pointer_as_index %a : memref<i8> -> index
  %q = memref.extract_aligned_pointer_as_index %own : memref<i8> -> index
  %distance = arith.subi %p, %q : index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' leaves a reference to read-only memory where it cannot be followed (rule C5)
  memref.store %distance, %slot[] : memref<index>
  %loaded = memref.load %slot[] : memref<index>
  %again = arith.addi %q, %loaded : index
  "acme.free"(%again) {const.effects = ["free"]} : (index) -> ()
  return
}
