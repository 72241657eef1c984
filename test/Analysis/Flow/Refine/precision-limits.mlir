// RUN: not constmemref-check %s | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

// Where a guard, a cell or an offset looks as if it ruled a write out, and does not.

func.func @first_round(%in: memref<i32> {const.readonly}, %own: memref<i32>, %n: index, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 iter_args(%m = %in) -> memref<i32> {
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if %first {
      // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
      memref.store %x, %m[] : memref<i32>
    }
    scf.yield %own : memref<i32>
  }
  return
}

func.func @while_and_llvm(%in: memref<i32> {const.readonly}, %own: memref<i32>, %p: i1, %x: i32) {
  %m = arith.select %p, %own, %in : memref<i32>
  scf.while : () -> () {
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
    memref.store %x, %m[] : memref<i32>
    scf.condition(%p)
  } do {
    memref.store %x, %m[] : memref<i32>
    scf.yield
  }
  llvm.cond_br %p, ^own, ^in
^own:
  memref.store %x, %m[] : memref<i32>
  return
^in:
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %m[] : memref<i32>
  return
}

// -----

!Table = memref<2xmemref<i32>>

func.func private @move(%table: !Table) {
  %m = affine.load %table[0] : !Table
  affine.store %m, %table[1] : !Table
  return
}
func.func private @look(%table: !Table) {
  %m = affine.load %table[0] : !Table
  return
}

func.func @slots(%in: memref<i32> {const.readonly}, %own: memref<i32>, %x: i32) {
  %kept = memref.alloca() : !Table
  affine.store %in, %kept[0] : !Table
  affine.store %own, %kept[1] : !Table
  call @look(%kept) : (!Table) -> ()
  %a = affine.load %kept[1] : !Table
  memref.store %x, %a[] : memref<i32>

  %moved = memref.alloca() : !Table
  affine.store %in, %moved[0] : !Table
  affine.store %own, %moved[1] : !Table
  call @move(%moved) : (!Table) -> ()
  %b = affine.load %moved[1] : !Table
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
  memref.store %x, %b[] : memref<i32>
  return
}

// -----

func.func @offset_in_tensor(%in: memref<i8> {const.readonly}, %own: memref<i8>, %x: i8) {
  %p = memref.extract_aligned_pointer_as_index %in : memref<i8> -> index
  %q = memref.extract_aligned_pointer_as_index %own : memref<i8> -> index
  %distance = arith.subi %p, %q : index
  // CHECK: :[[@LINE+1]]:{{.*}} (rule C5)
  %box = tensor.from_elements %distance : tensor<index>
  %again = tensor.extract %box[] : tensor<index>
  %sum = arith.addi %q, %again : index
  %bits = arith.index_cast %sum : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  llvm.store %x, %pointer : i8, !llvm.ptr
  return
}

// -----

func.func @offset_loaded_as_pointer(%in: memref<i8> {const.readonly}, %own: memref<i8>, %slot: !llvm.ptr, %x: i8) {
  %p = memref.extract_aligned_pointer_as_index %in : memref<i8> -> index
  %q = memref.extract_aligned_pointer_as_index %own : memref<i8> -> index
  %distance = arith.subi %p, %q : index
  %bits = arith.index_cast %distance : index to i64
  // CHECK: :[[@LINE+1]]:{{.*}} (rule C5)
  llvm.atomicrmw add %slot, %bits monotonic : !llvm.ptr, i64
  %pointer = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  llvm.store %x, %pointer : i8, !llvm.ptr
  return
}

// -----

func.func @offset_to_unknown_callee(%in: memref<i8> {const.readonly}, %own: memref<i8>, %f: (index) -> ()) {
  %p = memref.extract_aligned_pointer_as_index %in : memref<i8> -> index
  %q = memref.extract_aligned_pointer_as_index %own : memref<i8> -> index
  %distance = arith.subi %p, %q : index
  // CHECK: :[[@LINE+1]]:{{.*}} (rule C5)
  call_indirect %f(%distance) : (index) -> ()
  return
}

// -----

func.func @swapped(%p: i1) {
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  %keep = arith.select %p, %a, %b : memref<i32>
  %drop = arith.select %p, %b, %a : memref<i32>
  %kept = const.cast %keep : memref<i32> to !const.memref<i32>
  %either = const.cast %a : memref<i32> to !const.memref<i32>
  memref.dealloc %drop : memref<i32>
  %x = const.load %kept[] : !const.memref<i32>
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'const.load' may use a const view after its memory was freed (rule C8)
  %y = const.load %either[] : !const.memref<i32>
  return
}

// -----

// The reduction gets its operands from other iterations, where %p may differ.
func.func @reduced(%in: memref<i32> {const.readonly}, %own: memref<i32>, %n: index, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%own) -> memref<i32> {
    %p = arith.cmpi eq, %i, %c1 : index
    %m = arith.select %p, %own, %in : memref<i32>
    %mine = arith.select %p, %m, %own : memref<i32>
    memref.store %x, %mine[] : memref<i32>
    scf.reduce(%m : memref<i32>) {
    ^bb0(%lhs: memref<i32>, %rhs: memref<i32>):
      %theirs = arith.select %p, %lhs, %own : memref<i32>
      // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' writes to read-only memory (rule C3)
      memref.store %x, %theirs[] : memref<i32>
      scf.reduce.return %rhs : memref<i32>
    }
  }
  return
}

// -----

// So does a shuffle from other threads, also in a callee.
func.func private @exchange(%address: i64, %n: i32) -> i64 {
  %theirs, %valid = gpu.shuffle xor %address, %n, %n : i64
  return %theirs : i64
}
func.func @shuffled(%in: memref<i32> {const.readonly}, %own: i64, %p: i1, %n: i32) {
  %index = memref.extract_aligned_pointer_as_index %in : memref<i32> -> index
  %address = arith.index_cast %index : index to i64
  %mine = arith.select %p, %own, %address : i64
  %direct, %valid = gpu.shuffle xor %mine, %n, %n : i64
  %returned = call @exchange(%mine, %n) : (i64, i32) -> i64
  %to_mine = llvm.inttoptr %mine : i64 to !llvm.ptr
  %to_direct = llvm.inttoptr %direct : i64 to !llvm.ptr
  %to_returned = llvm.inttoptr %returned : i64 to !llvm.ptr
  scf.if %p {
    llvm.store %n, %to_mine : i32, !llvm.ptr
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.store' writes to read-only memory (rule C3)
    llvm.store %n, %to_direct : i32, !llvm.ptr
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.store' writes to read-only memory (rule C3)
    llvm.store %n, %to_returned : i32, !llvm.ptr
  }
  return
}

// -----

// An address less the low byte of another is still an address.
func.func private @external(index)
func.func @truncated(%in: memref<i8> {const.readonly}, %own: memref<i8>) {
  %p = memref.extract_aligned_pointer_as_index %in : memref<i8> -> index
  %q = memref.extract_aligned_pointer_as_index %own : memref<i8> -> index
  %byte = arith.index_cast %q : index to i8
  %low = arith.index_cast %byte : i8 to index
  %near = arith.subi %p, %low : index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to the external function @external, which may change it (rule C5)
  call @external(%near) : (index) -> ()
  %distance = arith.subi %p, %q : index
  call @external(%distance) : (index) -> ()
  return
}
