// A buffer that may be used after its block has ended is left alone. Each function
// frees only its twin, whose uses end in time.
// RUN: constmemref-opt %s --const-deallocate | FileCheck %s --implicit-check-not=memref.dealloc

!plain = memref<4xi32>

// CHECK-LABEL: @pointers
// CHECK: %[[TWIN:.*]] = memref.alloc() {twin}
// CHECK: memref.dealloc %[[TWIN]]
func.func @pointers() -> index {
  %twin = memref.alloc() {twin} : !plain
  %0 = memref.extract_aligned_pointer_as_index %twin : !plain -> index
  %1 = arith.index_cast %0 : index to i64
  %2 = llvm.inttoptr %1 : i64 to !llvm.ptr
  %x = llvm.load %2 : !llvm.ptr -> i32
  vector.print %x : i32
  %later = memref.alloc() : !plain
  %3 = memref.extract_aligned_pointer_as_index %later : !plain -> index
  %4 = arith.index_cast %3 : index to i64
  %5 = llvm.inttoptr %4 : i64 to !llvm.ptr
  cf.br ^next
^next:
  llvm.store %x, %5 : i32, !llvm.ptr
  %returned = memref.alloc() : !plain
  %6 = memref.extract_aligned_pointer_as_index %returned : !plain -> index
  return %6 : index
}

// CHECK-LABEL: @transfers
// CHECK: %[[TWIN:.*]] = memref.alloc() {twin}
// CHECK: memref.dealloc %[[TWIN]]
func.func @transfers(%to: !plain, %start: !gpu.async.token) -> !gpu.async.token {
  %twin = memref.alloc() {twin} : !plain
  gpu.memcpy %to, %twin : !plain, !plain
  %running = memref.alloc() : !plain
  %u = gpu.memcpy async [%start] %to, %running : !plain, !plain
  return %u : !gpu.async.token
}
