// Two bare pointers and an index look like one descriptor, but for the body.
// RUN: constmemref-opt %s --const-to-llvm=use-bare-ptr-memref-call-conv --verify-diagnostics \
// RUN: | FileCheck %s

// CHECK: llvm.func @copy(%{{.*}}: !llvm.ptr {{{.*}}llvm.noalias, llvm.readonly}, %{{.*}}: !llvm.ptr,
func.func private @copy(%c: !const.memref<f32> {const.immutable}, %out: memref<f32>, %i: index) {
  %x = const.load %c[] : !const.memref<f32>
  memref.store %x, %out[] : memref<f32>
  return
}

// CHECK: llvm.func @idle
func.func private @idle(%c: !const.memref<f32>, %out: memref<f32>, %i: index) {
  return
}
