// The comment on a declaration says who frees each result.
// RUN: rm -rf %t && mkdir %t
// RUN: constmemref-translate --emit-c-header %s -o %t/ownership.h
// RUN: FileCheck %s < %t/ownership.h
// RUN: constmemref-translate --emit-rust-bindings %s -o %t/ownership.rs
// RUN: FileCheck %s --check-prefix=RUST < %t/ownership.rs
// RUN: %if rustc %{ rustc --edition 2021 -D warnings --crate-type lib --emit metadata %t/ownership.rs -o %t/ownership.rmeta %}

// A caller that does as it is told neither leaks nor frees too much.
// RUN: constmemref-opt %s --symbol-privatize=exclude=fresh,cloned,view,global,either,several,unranked,forward \
// RUN:   --symbol-dce --const-to-llvm | mlir-translate --mlir-to-llvmir -o %t/ownership.ll
// RUN: %if clang %{ clang -Wall -Werror -Wno-override-module -I %t %S/Inputs/ownership.c %t/ownership.ll -o %t/run %}
// RUN: %if clang && valgrind %{ valgrind -q --leak-check=full --error-exitcode=1 %t/run %}

memref.global "private" @"*/ state" : memref<4xf32> = dense<0.0>
memref.global "private" @kept : memref<memref<4xf32>>

func.func private @allocate() -> memref<4xf32> {
  %new = memref.alloc() {alignment = 64} : memref<4xf32>
  return %new : memref<4xf32>
}

// CHECK:      /* Defined by the module.
// CHECK-NEXT:  * The result is new memory.
// CHECK-NEXT:  *   The caller calls free() on its `allocated`. */
// CHECK-NEXT: void _mlir_ciface_fresh(
// RUST:      /// Defined by the module.
// RUST-NEXT: /// The result is new memory.
// RUST-NEXT: ///   The caller calls free() on its `allocated`.
// RUST-NEXT: pub fn _mlir_ciface_fresh(
func.func @fresh() -> memref<4xf32> attributes {llvm.emit_c_interface} {
  %new = call @allocate() : () -> memref<4xf32>
  return %new : memref<4xf32>
}

// CHECK:      The result is new memory.
// CHECK-NEXT:   The caller calls free() on its `allocated`. */
// CHECK-NEXT: void _mlir_ciface_cloned(
func.func @cloned(%a: memref<4xf32>) -> memref<4xf32> attributes {llvm.emit_c_interface} {
  %copy = bufferization.clone %a : memref<4xf32> to memref<4xf32>
  return %copy : memref<4xf32>
}

func.func private @half(%a: memref<4xf32>) -> memref<2xf32> {
  %half = memref.reinterpret_cast %a to offset: [0], sizes: [2], strides: [1] : memref<4xf32> to memref<2xf32>
  return %half : memref<2xf32>
}

// CHECK:      The result is part of arg1.
// CHECK-NEXT:   The caller does not free it. */
// CHECK-NEXT: void _mlir_ciface_view(
func.func @view(%unused: i32, %a: memref<4xf32>) -> memref<2xf32> attributes {llvm.emit_c_interface} {
  %half = call @half(%a) : (memref<4xf32>) -> memref<2xf32>
  return %half : memref<2xf32>
}

// The name of the global would end the comment.
// CHECK:      The result is part of a global.
// CHECK-NEXT:   The caller does not free it. */
// CHECK-NEXT: void _mlir_ciface_global(
func.func @global() -> memref<4xf32> attributes {llvm.emit_c_interface} {
  %state = memref.get_global @"*/ state" : memref<4xf32>
  return %state : memref<4xf32>
}

// CHECK:      The result is new memory, or part of arg1.
// CHECK-NEXT:   The caller calls free() on its `allocated`, unless that equals the one of arg1. */
// CHECK-NEXT: void _mlir_ciface_either(
func.func @either(%is_new: i1, %a: memref<4xf32>, %b: memref<4xf32>) -> memref<4xf32>
    attributes {llvm.emit_c_interface} {
  %result = scf.if %is_new -> memref<4xf32> {
    %new = memref.alloc() : memref<4xf32>
    scf.yield %new : memref<4xf32>
  } else {
    scf.yield %a : memref<4xf32>
  }
  return %result : memref<4xf32>
}

// CHECK:      result0 is new memory.
// CHECK-NEXT:   The caller calls free() on its `allocated`.
// CHECK-NEXT:   Another result may have the same `allocated`, which must be freed only once.
// CHECK-NEXT: result1 is new memory.
// CHECK-NEXT:   The caller calls free() on its `allocated`.
// CHECK-NEXT:   Another result may have the same `allocated`, which must be freed only once.
// CHECK-NEXT: result3 is new memory.
// CHECK-NEXT:   The caller calls free() on its `allocated`. */
// CHECK-NEXT: void _mlir_ciface_several(
func.func @several() -> (memref<4xf32>, memref<2xf32>, i32, memref<4xf32>) attributes {llvm.emit_c_interface} {
  %first = call @allocate() : () -> memref<4xf32>
  %half = call @half(%first) : (memref<4xf32>) -> memref<2xf32>
  %zero = arith.constant 0 : i32
  %second = call @allocate() : () -> memref<4xf32>
  return %first, %half, %zero, %second : memref<4xf32>, memref<2xf32>, i32, memref<4xf32>
}

// CHECK:      The result is new memory.
// CHECK-NEXT:   The caller calls free() on its `allocated`.
// CHECK-NEXT:   The caller always calls free() on its `descriptor`, last. */
// CHECK-NEXT: void _mlir_ciface_unranked(
func.func @unranked() -> memref<*xf32> attributes {llvm.emit_c_interface} {
  %new = memref.alloc() : memref<4xf32>
  %unranked = memref.cast %new : memref<4xf32> to memref<*xf32>
  return %unranked : memref<*xf32>
}

// CHECK:      /* Called by the module.
// CHECK-NEXT: The result is never freed by the module.
// CHECK-NEXT:   Its `descriptor` must come from malloc(), and the module frees it. */
// CHECK-NEXT: void _mlir_ciface_lookup(
func.func private @lookup() -> !const.memref<*xf32> attributes {llvm.emit_c_interface}

// CHECK:      The result may be any memory, even part of an argument.
// CHECK-NEXT:   The caller does not free it.
// CHECK-NEXT:   The caller always calls free() on its `descriptor`, last. */
// CHECK-NEXT: void _mlir_ciface_forward(
func.func @forward() -> !const.memref<*xf32> attributes {llvm.emit_c_interface} {
  %found = call @lookup() : () -> !const.memref<*xf32>
  return %found : !const.memref<*xf32>
}

// CHECK:      The result must be part of an argument, or new memory from malloc(), which the module may free. */
// CHECK-NEXT: void _mlir_ciface_external(
func.func private @external() -> memref<4xf32> attributes {llvm.emit_c_interface}

// CHECK:      The result may be any memory, even part of an argument.
// CHECK-NEXT:   It is not known who frees it. */
// CHECK-NEXT: void _mlir_ciface_from_external(
func.func @from_external() -> memref<4xf32> attributes {llvm.emit_c_interface} {
  %result = call @external() : () -> memref<4xf32>
  return %result : memref<4xf32>
}

// CHECK:      It is not known who frees it. */
// CHECK-NEXT: void _mlir_ciface_cached(
func.func @cached() -> memref<4xf32> attributes {llvm.emit_c_interface} {
  %new = memref.alloc() : memref<4xf32>
  %kept = memref.get_global @kept : memref<memref<4xf32>>
  memref.store %new, %kept[] : memref<memref<4xf32>>
  return %new : memref<4xf32>
}

// CHECK:      The result is new memory, or part of a global.
// CHECK-NEXT:   It is not known who frees it. */
// CHECK-NEXT: void _mlir_ciface_new_or_global(
func.func @new_or_global(%is_new: i1) -> memref<4xf32> attributes {llvm.emit_c_interface} {
  %new = memref.alloc() : memref<4xf32>
  %state = memref.get_global @"*/ state" : memref<4xf32>
  %result = arith.select %is_new, %new, %state : memref<4xf32>
  return %result : memref<4xf32>
}

// CHECK:      It is not known who frees it. */
// CHECK-NEXT: void _mlir_ciface_on_device(
func.func @on_device() -> memref<4xf32> attributes {llvm.emit_c_interface} {
  %new = gpu.alloc() : memref<4xf32>
  return %new : memref<4xf32>
}

// CHECK:      It is not known who frees it. */
// CHECK-NEXT: void _mlir_ciface_replaceable(
func.func @replaceable() -> memref<4xf32> attributes {llvm.emit_c_interface, llvm.linkage = #llvm.linkage<weak>} {
  %new = memref.alloc() : memref<4xf32>
  return %new : memref<4xf32>
}

// CHECK:      It may free arg0.
// CHECK-NEXT: The result is new memory.
// CHECK-NEXT:   The caller calls free() on its `allocated`. */
// CHECK-NEXT: void _mlir_ciface_grow(
func.func @grow(%a: memref<4xf32>) -> memref<8xf32> attributes {llvm.emit_c_interface} {
  %grown = memref.realloc %a : memref<4xf32> to memref<8xf32>
  return %grown : memref<8xf32>
}

// CHECK:      The result is new memory.
// CHECK-NEXT:   The caller calls free() on its `allocated`.
// CHECK-NEXT:   It is not known who frees what its elements refer to. */
// CHECK-NEXT: void _mlir_ciface_rows(
func.func @rows() -> memref<2xmemref<4xf32>> attributes {llvm.emit_c_interface} {
  %rows = memref.alloc() : memref<2xmemref<4xf32>>
  return %rows : memref<2xmemref<4xf32>>
}

// CHECK:      The result is new memory.
// CHECK-NEXT:   The caller calls free() on it. */
// CHECK-NEXT: float *bare(
func.func @bare() -> memref<4xf32> attributes {llvm.bareptr} {
  %new = memref.alloc() : memref<4xf32>
  return %new : memref<4xf32>
}

// CHECK:      It is not known who frees it. */
// CHECK-NEXT: void *pointer(
func.func @pointer(%p: !llvm.ptr) -> !llvm.ptr {
  return %p : !llvm.ptr
}
