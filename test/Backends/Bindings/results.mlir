// C and the lowering agree on the layout of results and of nested descriptors.
// REQUIRES: clang
// RUN: rm -rf %t && mkdir %t
// RUN: constmemref-translate --emit-c-header %s -o %t/results.h
// RUN: constmemref-opt %s --const-to-llvm | mlir-translate --mlir-to-llvmir -o %t/results.ll
// RUN: clang -Wall -Werror -Wno-override-module -I %t %S/Inputs/results.c %t/results.ll -o %t/run
// RUN: %t/run | FileCheck %s

// CHECK: 7 2 20 0.5
func.func @pick(%rows: !const.memref<?x!const.memref<?xf32>>, %i: index)
    -> (i8, !const.memref<?xf32>, f64) attributes {llvm.emit_c_interface} {
  %row = const.load %rows[%i] : !const.memref<?x!const.memref<?xf32>>
  %tag = arith.constant 7 : i8
  %half = arith.constant 0.5 : f64
  return %tag, %row, %half : i8, !const.memref<?xf32>, f64
}
