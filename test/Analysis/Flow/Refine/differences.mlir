// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

// The difference of two addresses, or a remainder, is no reference.

!M = memref<?xi8>

func.func @difference(%a: !M {const.readonly}, %b: !M {const.readonly}) -> (index, index, i1) {
  %c64 = index.constant 64
  %p = memref.extract_aligned_pointer_as_index %a : !M -> index
  %q = memref.extract_aligned_pointer_as_index %b : !M -> index
  %distance = index.sub %p, %q
  %rows = index.divs %distance, %c64
  %misalignment = index.remu %p, %c64
  %is_near = index.cmp ult(%distance, %c64)
  return %rows, %misalignment, %is_near : index, index, i1
}

func.func @sum(%a: !M {const.readonly}, %n: index) -> index {
  %p = memref.extract_aligned_pointer_as_index %a : !M -> index
  %end = index.add %p, %n
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.return' returns a const argument as a mutable memref, which the callers of @sum may write (rule C5)
  return %end : index
}

// %n is no address that the checker knows, so the result may still be one.
func.func @minus_number(%a: !M {const.readonly}, %n: index) -> index {
  %p = memref.extract_aligned_pointer_as_index %a : !M -> index
  %before = index.sub %p, %n
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.return' returns a const argument as a mutable memref, which the callers of @minus_number may write (rule C5)
  return %before : index
}

func.func @rebased(%a: !M {const.readonly}, %own: !M, %x: i8) {
  %p = memref.extract_aligned_pointer_as_index %a : !M -> index
  %q = memref.extract_aligned_pointer_as_index %own : !M -> index
  %distance = arith.subi %p, %q : index
  %again = arith.addi %q, %distance : index
  %bits = arith.index_cast %again : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.store' writes to read-only memory (rule C3)
  llvm.store %x, %pointer : i8, !llvm.ptr
  return
}

module @only_stored {
  func.func @f(%a: !M {const.readonly}, %own: !M, %slot: memref<index>) {
    %p = memref.extract_aligned_pointer_as_index %a : !M -> index
    %q = memref.extract_aligned_pointer_as_index %own : !M -> index
    %distance = arith.subi %p, %q : index
    memref.store %distance, %slot[] : memref<index>
    return
  }
}

func.func @padding(%a: !M {const.readonly}) -> index {
  %c63 = arith.constant 63 : index
  %high_bits = arith.constant -64 : index
  %p = memref.extract_aligned_pointer_as_index %a : !M -> index
  %past = arith.addi %p, %c63 : index
  %aligned = arith.andi %past, %high_bits : index
  %padding = arith.subi %aligned, %p : index
  return %padding : index
}
func.func @rounded(%a: !M {const.readonly}) -> index {
  %high_bits = arith.constant -64 : index
  %p = memref.extract_aligned_pointer_as_index %a : !M -> index
  %aligned = arith.andi %p, %high_bits : index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.return' returns a const argument as a mutable memref, which the callers of @rounded may write (rule C5)
  return %aligned : index
}
