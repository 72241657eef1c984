// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

// A load from a slot or a field gets only what was put there.

!M = memref<i32>
!Table = memref<2x!M>

func.func @slots(%in: !M {const.readonly}, %out: !M, %i: index, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = memref.alloca() : !Table
  memref.store %in, %table[%c0] : !Table
  affine.store %out, %table[1] : !Table
  %second = memref.load %table[%c1] : !Table
  memref.store %x, %second[] : !M
  %first = affine.load %table[0] : !Table
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %first[] : !M
  %any = memref.load %table[%i] : !Table
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %any[] : !M
  memref.store %in, %table[%i] : !Table
  %later = memref.load %table[%c1] : !Table
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %later[] : !M
  return
}

// A view may number the slots in another way.
func.func @shifted(%in: !M {const.readonly}, %x: i32) {
  %table = memref.alloca() : !Table
  affine.store %in, %table[1] : !Table
  %tail = memref.subview %table[1] [1] [1] : !Table to memref<1x!M, strided<[1], offset: 1>>
  %m = affine.load %tail[0] : memref<1x!M, strided<[1], offset: 1>>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %m[] : !M
  return
}

func.func private @write_second(%table: !Table, %x: i32) {
  %m = affine.load %table[1] : !Table
  memref.store %x, %m[] : !M
  return
}
func.func @packed_arguments(%in: !M {const.readonly}, %out: !M, %x: i32) {
  %right = memref.alloca() : !Table
  affine.store %in, %right[0] : !Table
  affine.store %out, %right[1] : !Table
  call @write_second(%right, %x) : (!Table, i32) -> ()
  %wrong = memref.alloca() : !Table
  affine.store %out, %wrong[0] : !Table
  affine.store %in, %wrong[1] : !Table
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @write_second, which writes to it (rule C3)
  call @write_second(%wrong, %x) : (!Table, i32) -> ()
  return
}

func.func @variable(%in: !M {const.readonly}, %own: !M, %p: i1, %x: i32) {
  %slot = memref.alloca() : memref<!M>
  memref.store %in, %slot[] : memref<!M>
  scf.if %p {
    memref.store %own, %slot[] : memref<!M>
  }
  %perhaps = memref.load %slot[] : memref<!M>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %perhaps[] : !M
  memref.store %own, %slot[] : memref<!M>
  %replaced = memref.load %slot[] : memref<!M>
  memref.store %x, %replaced[] : !M
  // The second round sees the store at the end of the first.
  affine.for %i = 0 to 2 {
    %m = memref.load %slot[] : memref<!M>
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %m[] : !M
    memref.store %in, %slot[] : memref<!M>
  }
  return
}

!Pair = !llvm.struct<(ptr, ptr)>
func.func @fields(%in: !M {const.readonly}, %out: !llvm.ptr, %x: i32) {
  %address = memref.extract_aligned_pointer_as_index %in : !M -> index
  %bits = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  %empty = llvm.mlir.poison : !Pair
  %half = llvm.insertvalue %pointer, %empty[0] : !Pair
  %pair = llvm.insertvalue %out, %half[1] : !Pair
  %second = llvm.extractvalue %pair[1] : !Pair
  llvm.store %x, %second : i32, !llvm.ptr
  %first = llvm.extractvalue %pair[0] : !Pair
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.store' writes to read-only memory (rule C3)
  llvm.store %x, %first : i32, !llvm.ptr
  %updated = llvm.insertvalue %out, %pair[0] : !Pair
  %replaced = llvm.extractvalue %updated[0] : !Pair
  llvm.store %x, %replaced : i32, !llvm.ptr
  return
}

func.func @tuples(%in: !M {const.readonly}, %out: !M, %x: i32) {
  %pair = builtin.unrealized_conversion_cast %in, %out : !M, !M to tuple<!M, !M>
  %first, %second = builtin.unrealized_conversion_cast %pair : tuple<!M, !M> to !M, !M
  memref.store %x, %second[] : !M
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %first[] : !M
  return
}
