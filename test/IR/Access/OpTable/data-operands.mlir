// Memory that is seen through a tensor or a number is still that memory.
// REQUIRES: mlir-22
// RUN: not constmemref-opt %s --const-verify 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#sparse = #sparse_tensor.encoding<{map = (d0) -> (d0 : compressed)}>
!sparse = tensor<8xf32, #sparse>
!generic = memref<4xf32, #ptr.generic_space>
!pointer = !ptr.ptr<#ptr.generic_space>

func.func @tensor_views(%r: memref<4xf32> {const.readonly}, %x: f32, %i: index) {
  %t = bufferization.to_tensor %r restrict : memref<4xf32> to tensor<4xf32>
  %slice = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'bufferization.dealloc_tensor' frees read-only memory (rule C4)
  bufferization.dealloc_tensor %slice : tensor<2xf32>
  %sum = arith.addf %t, %t : tensor<4xf32>
  bufferization.dealloc_tensor %sum : tensor<4xf32>
  %updated = tensor.insert %x into %t[%i] : tensor<4xf32>
  bufferization.dealloc_tensor %updated : tensor<4xf32>
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<4xf32>
  bufferization.dealloc_tensor %copy : tensor<4xf32>
  %0 = bufferization.materialize_in_destination %t in %sum : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'bufferization.materialize_in_destination' writes to read-only memory (rule C3)
  %1 = bufferization.materialize_in_destination %sum in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func @sparse_storage(%r: memref<2xf32> {const.readonly}, %own: tensor<2xf32>, %indices: tensor<2xindex>, %other: !sparse, %x: f32) {
  %t = bufferization.to_tensor %r restrict : memref<2xf32> to tensor<2xf32>
  %s = sparse_tensor.assemble (%indices, %indices), %t : (tensor<2xindex>, tensor<2xindex>), tensor<2xf32> to !sparse
  %values = sparse_tensor.values %s : !sparse to memref<?xf32>
  %y = affine.load %values[0] : memref<?xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'affine.store' writes to read-only memory (rule C3)
  affine.store %x, %values[0] : memref<?xf32>
  %others = sparse_tensor.values %other : !sparse to memref<?xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'affine.store' writes to the buffer of a tensor (rule C3)
  affine.store %x, %others[0] : memref<?xf32>
  %0:6 = sparse_tensor.disassemble %s : !sparse out_lvls(%indices, %indices : tensor<2xindex>, tensor<2xindex>) out_vals(%own : tensor<2xf32>) -> (tensor<2xindex>, tensor<2xindex>), tensor<2xf32>, (index, index), index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'sparse_tensor.disassemble' writes to read-only memory (rule C3)
  %1:6 = sparse_tensor.disassemble %other : !sparse out_lvls(%indices, %indices : tensor<2xindex>, tensor<2xindex>) out_vals(%t : tensor<2xf32>) -> (tensor<2xindex>, tensor<2xindex>), tensor<2xf32>, (index, index), index
  return
}

func.func @tensor_of_pointers(%r: !generic {const.readonly}, %offsets: tensor<4xi64>, %mask: tensor<4xi1>, %v: tensor<4xf32>) {
  %p = ptr.to_ptr %r : !generic -> !pointer
  %all = ptr.ptr_add %p, %offsets : !pointer, tensor<4xi64>
  %0 = ptr.gather %all, %mask, %v : tensor<4x!pointer> -> tensor<4xf32>
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'ptr.scatter' writes to read-only memory (rule C3)
  ptr.scatter %v, %all, %mask : tensor<4xf32>, tensor<4x!pointer>
  ptr.masked_store %0, %p, %mask {const.allow = "a twin"} : tensor<4xf32>, !pointer
  return
}

!integers = !llvm.struct<(i64, i64, i64, array<1 x i64>, array<1 x i64>)>
!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
func.func @fields(%r: memref<4xi32> {const.readonly}, %x: i32, %out: !llvm.ptr) {
  %integers = builtin.unrealized_conversion_cast %r : memref<4xi32> to !integers
  %address = llvm.extractvalue %integers[1] : !integers
  %p = llvm.inttoptr %address : i64 to !llvm.ptr
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.store' writes to read-only memory (rule C3)
  llvm.store %x, %p : i32, !llvm.ptr
  %descriptor = builtin.unrealized_conversion_cast %r : memref<4xi32> to !descriptor
  %sizes = llvm.extractvalue %descriptor[3] : !descriptor
  %size = llvm.extractvalue %sizes[0] : !llvm.array<1 x i64>
  llvm.store %size, %out : i64, !llvm.ptr
  return
}

func.func @padding(%r: memref<4xi32> {const.readonly}, %numbers: memref<4xi64>, %i: index, %x: i32) {
  %index = memref.extract_aligned_pointer_as_index %r : memref<4xi32> -> index
  %address = arith.index_cast %index : index to i64
  %padded = vector.transfer_read %numbers[%i], %address : memref<4xi64>, vector<2xi64>
  %back = vector.extract %padded[1] : i64 from vector<2xi64>
  %p = llvm.inttoptr %back : i64 to !llvm.ptr
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.store' writes to read-only memory (rule C3)
  llvm.store %x, %p : i32, !llvm.ptr
  %loaded = memref.load %numbers[%index] : memref<4xi64>
  %q = llvm.inttoptr %loaded : i64 to !llvm.ptr
  llvm.store %x, %q : i32, !llvm.ptr
  return
}

!scattered = !xegpu.tensor_desc<4xf32, #xegpu.scatter_tdesc_attr<>>
func.func @pure_atomic(%r: memref<4xf32> {const.readonly}, %own: memref<4xf32>, %at: vector<4xindex>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %a = xegpu.create_tdesc %r, %at : memref<4xf32>, vector<4xindex> -> !scattered
  %b = xegpu.create_tdesc %own, %at : memref<4xf32>, vector<4xindex> -> !scattered
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'xegpu.atomic_rmw' writes to read-only memory (rule C3)
  %0 = xegpu.atomic_rmw addf %a, %mask, %v : !scattered, vector<4xi1>, vector<4xf32> -> vector<4xf32>
  %1 = xegpu.atomic_rmw addf %b, %mask, %v : !scattered, vector<4xi1>, vector<4xf32> -> vector<4xf32>
  return
}

#scalar = affine_map<() -> ()>
func.func @other_carriers(%r: memref<4xi32> {const.readonly}, %out: memref<i32>, %x: i32) {
  %index = memref.extract_aligned_pointer_as_index %r : memref<4xi32> -> index
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'linalg.generic' takes read-only memory and does not say what it does to it (rule C5)
  linalg.generic {indexing_maps = [#scalar, #scalar], iterator_types = []} ins(%index : index) outs(%out : memref<i32>) {
  ^bb0(%in: index, %old: i32):
    linalg.yield %old : i32
  }
  %address = arith.index_cast %index : index to i64
  %bits = llvm.bitcast %address : i64 to vector<64xi1>
  %back = llvm.bitcast %bits : vector<64xi1> to i64
  %p = llvm.inttoptr %back : i64 to !llvm.ptr
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.store' writes to read-only memory (rule C3)
  llvm.store %x, %p : i32, !llvm.ptr
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'llvm.inline_asm' takes read-only memory and does not say what it does to it (rule C5)
  %old = llvm.inline_asm "xchgl $0, ($1)", "=r,r,0" %p, %x : (!llvm.ptr, i32) -> i32
  return
}

func.func @unranked_descriptor(%r: memref<*xi32> {const.readonly}) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'builtin.unrealized_conversion_cast' lets a reference to read-only memory escape (rule C5)
  %unranked = builtin.unrealized_conversion_cast %r : memref<*xi32> to !llvm.struct<(i64, ptr)>
  %descriptor = llvm.extractvalue %unranked[1] : !llvm.struct<(i64, ptr)>
  %field = llvm.getelementptr %descriptor[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  %p = llvm.load %field : !llvm.ptr -> !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.store %x, %p : i32, !llvm.ptr
  return
}
