// Awkward names link and inject nothing, and both sides agree on bare pointers.
// REQUIRES: clang
// RUN: rm -rf %t && mkdir %t
// RUN: constmemref-opt %s --const-to-llvm=use-bare-ptr-memref-call-conv \
// RUN: | mlir-translate --mlir-to-llvmir | llc -filetype=obj -relocation-model=pic -o %t/names.o
// RUN: constmemref-translate --emit-c-header --use-bare-ptr-memref-call-conv %s -o %t/names.h
// RUN: clang -Wall -Werror -I %t %S/Inputs/names.c %t/names.o -o %t/c && %t/c | FileCheck %s
// RUN: clang -Wall -Werror -I %t %t/names.o -x c++ %S/Inputs/names.c -o %t/cxx && %t/cxx | FileCheck %s
// RUN: constmemref-translate --emit-rust-bindings --use-bare-ptr-memref-call-conv %s -o %t/names.rs
// RUN: %if rustc %{ env BINDINGS=%t/names.rs rustc --edition 2021 -D warnings %S/Inputs/names.rs \
// RUN:   -C link-arg=%t/names.o -o %t/rust && %t/rust | FileCheck %s %}
// RUN: sh -c '$(command -v gcc || echo clang) "$@"' cc -Wall -Werror -I %t %S/Inputs/names.c \
// RUN:   %t/names.o -o %t/gcc && %t/gcc | FileCheck %s

// CHECK: 1 2 3 4 5 6 7

func.func @"\22;\\,#"() -> i32 {
  %x = arith.constant 7 : i32
  return %x : i32
}

func.func @while(%c: !const.memref<1xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %x = const.load %c[%c0] : !const.memref<1xi32>
  return %x : i32
}

func.func @"a.b c"() -> i32 {
  %x = arith.constant 2 : i32
  return %x : i32
}

// The name that the function above would get.
func.func @mlir_a_2Eb_20c() -> i32 {
  %x = arith.constant 3 : i32
  return %x : i32
}

func.func @"\22); */\0A#error \\??/"() -> i32 {
  %x = arith.constant 4 : i32
  return %x : i32
}

func.func @"1é"() -> i32 {
  %x = arith.constant 5 : i32
  return %x : i32
}

func.func @MemRef1D_i32() -> i32 {
  %x = arith.constant 6 : i32
  return %x : i32
}
