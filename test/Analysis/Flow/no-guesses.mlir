// RUN: not constmemref-opt %s --const-verify=strict 2>&1 | FileCheck %s --implicit-check-not=error:

// Whatever the analysis stops following has escaped.

!M = memref<i64>
!nested = !llvm.struct<(ptr, ptr, struct<(ptr)>)>
!descriptor = !llvm.struct<(ptr, ptr, i64)>

func.func @looks_like_a_descriptor(%in: !llvm.ptr, %r: !M {const.readonly}, %x: i64) {
  %real = builtin.unrealized_conversion_cast %r : !M to !descriptor
  %offset = llvm.extractvalue %real[2] : !descriptor
  llvm.store %offset, %in : i64, !llvm.ptr

  %p = llvm.extractvalue %real[1] : !descriptor
  %empty = llvm.mlir.zero : !nested
  %outer = llvm.insertvalue %p, %empty[2, 0] : !nested
  %inner = llvm.extractvalue %outer[2] : !nested
  %q = llvm.extractvalue %inner[0] : !llvm.struct<(ptr)>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.store' writes to read-only memory (rule C3)
  llvm.store %x, %q : i64, !llvm.ptr

  %address = llvm.ptrtoint %p : !llvm.ptr to i64
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'builtin.unrealized_conversion_cast' lets a reference to read-only memory escape (rule C5)
  %packed = builtin.unrealized_conversion_cast %in, %in, %address : !llvm.ptr, !llvm.ptr, i64 to !descriptor
  return
}

func.func @unranked(%r: memref<*xi64> {const.readonly}) {
  %same = builtin.unrealized_conversion_cast %r : memref<*xi64> to !const.memref<*xi64>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'builtin.unrealized_conversion_cast' lets a reference to read-only memory escape (rule C5)
  %ranked = builtin.unrealized_conversion_cast %r : memref<*xi64> to !M
  return
}

func.func @digits(%r: !M {const.readonly}) {
  %c8 = arith.constant 8 : index
  %c255 = arith.constant 255 : index
  %p = memref.extract_aligned_pointer_as_index %r : !M -> index
  %misalignment = arith.andi %p, %c255 : index

  %shifted = arith.shrui %p, %c8 : index
  %digit = arith.andi %shifted, %c255 : index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to the external function @print, which may change it (rule C5)
  call @print(%digit) : (index) -> ()
  call @print(%misalignment) : (index) -> ()
  return
}
func.func private @print(index)

func.func @large_divisor(%r: !M {const.readonly}, %n: index) {
  %p = memref.extract_aligned_pointer_as_index %r : !M -> index
  %rest = arith.remui %p, %n : index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to the external function @print, which may change it (rule C5)
  call @print(%rest) : (index) -> ()
  return
}

func.func @minus_maybe_null(%r: !M {const.readonly}, %other: !llvm.ptr) {
  %p = memref.extract_aligned_pointer_as_index %r : !M -> index
  %word = llvm.ptrtoint %other : !llvm.ptr to i64
  %q = arith.index_cast %word : i64 to index
  %distance = arith.subi %p, %q : index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to the external function @print, which may change it (rule C5)
  call @print(%distance) : (index) -> ()
  return
}

!visit = (!M) -> ()
func.func private @reader(%m: !M) { return }

func.func @function_values(%r: !M {const.readonly}, %first: !visit, %t: tensor<4xf32>, %n: index) {
  %reader = constant @reader : !visit
  %0 = scf.for %i = %n to %n step %n iter_args(%f = %reader) -> !visit {
    func.call_indirect %f(%r) : !visit
    scf.yield %reader : !visit
  }
  %1 = sparse_tensor.foreach in %t init(%first) : tensor<4xf32>, !visit -> !visit do {
  ^bb0(%i: index, %x: f32, %f: !visit):
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call_indirect' passes read-only memory to an unknown callee (rule C5)
    func.call_indirect %f(%r) : !visit
    sparse_tensor.yield %reader : !visit
  }
  return
}

// CHECK: :[[@LINE+1]]:{{.*}} error: 'func.func' promises LLVM not to write argument #1 of @promises, but may write it (rule C3)
func.func @promises(%from: !M {llvm.readonly}, %to: !M {llvm.readonly}) {
  memref.copy %from, %to : !M to !M
  return
}
