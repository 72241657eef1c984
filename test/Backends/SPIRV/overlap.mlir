// `NonWritable` speaks of the memory, so it needs a launch that keeps the buffers apart.

// REQUIRES: spirv-val
// RUN: constmemref-opt %s --const-infer --const-to-spirv -o %t.apart
// RUN: FileCheck %s --check-prefix=APART < %t.apart
// RUN: sed 's/%%b : memref<2xi32>)/%%a : memref<2xi32>)/' %s | constmemref-opt --const-infer --const-to-spirv -o %t.twice
// RUN: FileCheck %s --check-prefix=TWICE < %t.twice
// RUN: constmemref-translate --emit-spirv %t.apart | spirv-val --target-env vulkan1.1 -
// RUN: constmemref-translate --emit-spirv %t.twice | spirv-val --target-env vulkan1.1 -

// Others may launch the kernels of a public module, so its launches prove nothing.
// RUN: sed 's/"private"/"public"/' %s | constmemref-opt --const-infer --const-to-spirv \
// RUN:   | FileCheck %s --check-prefix=PUBLIC
// PUBLIC: @k_arg_0 bind(0, 0) {non_writable} :
// PUBLIC: @k_arg_1 bind(0, 1) :

// APART: @k_arg_0 bind(0, 0) {non_writable, restrict}
// APART: @k_arg_1 bind(0, 1) {restrict}
// TWICE: @k_arg_0 bind(0, 0) {aliased}
// TWICE: @k_arg_1 bind(0, 1) {aliased}

module attributes {gpu.container_module} {
  gpu.module @m attributes {sym_visibility = "private"} {
    gpu.func @k(%in: !const.memref<2xi32>, %out: memref<2xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
      %i = gpu.thread_id x
      %x = const.load %in[%i] : !const.memref<2xi32>
      memref.store %x, %out[%i] : memref<2xi32>
      gpu.return
    }
  }
  func.func @host() {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %a = memref.alloc() : memref<2xi32>
    %b = memref.alloc() : memref<2xi32>
    %view = const.cast %a : memref<2xi32> to !const.memref<2xi32>
    gpu.launch_func @m::@k blocks in (%c1, %c1, %c1) threads in (%c2, %c1, %c1) args(%view : !const.memref<2xi32>, %b : memref<2xi32>)
    return
  }
}
