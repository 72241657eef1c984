// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

// As @only_stored of offsets.mlir, but the program makes a pointer of a loaded number.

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
