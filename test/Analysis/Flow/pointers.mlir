// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

llvm.func @reads(!llvm.ptr {llvm.nocapture, llvm.readonly})
llvm.func @may_keep(!llvm.ptr {llvm.readonly})
llvm.func @unmarked(!llvm.ptr)

func.func private @poke(%address: i64, %x: f32) {
  %p = llvm.inttoptr %address : i64 to !llvm.ptr
  llvm.store %x, %p : f32, !llvm.ptr
  return
}

func.func @addresses(%r: memref<4xf32> {const.readonly}, %out: !llvm.ptr, %log: memref<i64>) -> i1 {
  %index = memref.extract_aligned_pointer_as_index %r : memref<4xf32> -> index
  %base = arith.index_cast %index : index to i64
  %four = arith.constant 4 : i64
  %address = arith.addi %base, %four : i64
  %p = llvm.inttoptr %address : i64 to !llvm.ptr
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, f32
  %x = llvm.load %q : !llvm.ptr -> f32
  llvm.store %x, %out : f32, !llvm.ptr
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.store' writes to read-only memory (rule C3)
  llvm.store %x, %q : f32, !llvm.ptr
  "llvm.intr.memcpy"(%out, %p, %four) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.intr.memcpy' writes to read-only memory (rule C3)
  "llvm.intr.memcpy"(%p, %out, %four) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.call @reads(%q) : (!llvm.ptr) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.call' passes read-only memory to the external function @may_keep, which may change it (rule C5)
  llvm.call @may_keep(%q) : (!llvm.ptr) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.call' passes read-only memory to the external function @unmarked, which may change it (rule C5)
  llvm.call @unmarked(%q) : (!llvm.ptr) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'func.call' passes read-only memory to @poke, which writes to it (rule C3)
  call @poke(%address, %x) : (i64, f32) -> ()
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.store' lets a reference to read-only memory escape (rule C5)
  llvm.store %q, %out : !llvm.ptr, !llvm.ptr
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' leaves a reference to read-only memory where it cannot be followed (rule C5)
  memref.store %address, %log[] : memref<i64>
  %isNull = arith.cmpi eq, %base, %four : i64
  return %isNull : i1
}

!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>

func.func @descriptor(%c: !const.memref<4xf32>, %out: !llvm.ptr) {
  %d = builtin.unrealized_conversion_cast %c : !const.memref<4xf32> to !descriptor
  %size = llvm.extractvalue %d[3, 0] : !descriptor
  llvm.store %size, %out : i64, !llvm.ptr
  %p = llvm.extractvalue %d[1] : !descriptor
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.store' writes to read-only memory (rule C3)
  llvm.store %size, %p : i64, !llvm.ptr
  return
}

func.func @alignment(%r: memref<4xf32> {const.readonly}, %out: memref<4xf32>, %v: vector<2xf32>) -> index {
  %address = memref.extract_aligned_pointer_as_index %r : memref<4xf32> -> index
  vector.store %v, %out[%address] : memref<4xf32>, vector<2xf32>
  %c4 = arith.constant 4 : index
  %skew = arith.remui %address, %c4 : index
  return %skew : index
}

func.func @tables(%r: memref<4xf32> {const.readonly}, %other: index) -> (i1, index) {
  %address = memref.extract_aligned_pointer_as_index %r : memref<4xf32> -> index
  %compared = memref.alloca() : memref<index>
  memref.store %address, %compared[] : memref<index>
  %a = memref.load %compared[] : memref<index>
  %same = arith.cmpi eq, %a, %other : index
  %used = memref.alloca() : memref<index>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.store' leaves a reference to read-only memory where it cannot be followed (rule C5)
  memref.store %address, %used[] : memref<index>
  %b = memref.load %used[] : memref<index>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'tensor.from_elements' takes read-only memory and does not say what it does to it (rule C5)
  %t = tensor.from_elements %address : tensor<index>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'builtin.unrealized_conversion_cast' lets a reference to read-only memory escape (rule C5)
  %u = builtin.unrealized_conversion_cast %r : memref<4xf32> to tensor<4xf32>
  return %same, %b : i1, index
}

func.func @vectors(%r: memref<4xf32> {const.readonly}, %mask: vector<2xi1>) {
  %index = memref.extract_aligned_pointer_as_index %r : memref<4xf32> -> index
  %address = arith.index_cast %index : index to i64
  %both = vector.broadcast %address : i64 to vector<2xi64>
  %p = llvm.inttoptr %both : vector<2xi64> to vector<2x!llvm.ptr>
  %v = llvm.intr.masked.gather %p, %mask {alignment = 4 : i32} : (vector<2x!llvm.ptr>, vector<2xi1>) -> vector<2xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.intr.masked.scatter' writes to read-only memory (rule C3)
  llvm.intr.masked.scatter %v, %p, %mask {alignment = 4 : i32} : vector<2xf32>, vector<2xi1> into vector<2x!llvm.ptr>
  return
}

func.func @async_runtime(%r: memref<4xf32> {const.readonly}, %out: memref<4xf32>) {
  %value = async.runtime.create : !async.value<memref<4xf32>>
  async.runtime.store %r, %value : !async.value<memref<4xf32>>
  %m = async.runtime.load %value : !async.value<memref<4xf32>>
  memref.copy %m, %out : memref<4xf32> to memref<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.copy' writes to read-only memory (rule C3)
  memref.copy %out, %m : memref<4xf32> to memref<4xf32>
  return
}

func.func @const_elements(%slots: memref<!const.memref<4xf32>>, %numbers: !const.memref<4xf32>) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'memref.extract_aligned_pointer_as_index' leaves a reference to read-only memory where it cannot be followed (rule C5)
  %0 = memref.extract_aligned_pointer_as_index %slots : memref<!const.memref<4xf32>> -> index
  %b = const.borrow %numbers : !const.memref<4xf32>
  %1 = memref.extract_aligned_pointer_as_index %b : memref<4xf32> -> index
  return
}
