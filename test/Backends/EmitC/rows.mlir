// REQUIRES: clang
// Before C23, `int (*)[3]` does not convert implicitly to `const int (*)[3]`.
// RUN: constmemref-opt %s --const-erase=keep-facts --convert-to-emitc --reconcile-unrealized-casts -o %t.mlir
// DEFINE: %{cc} = clang -pedantic-errors -Werror -Wno-strict-prototypes -include stddef.h -include stdint.h -o %t
// RUN: constmemref-opt %t.mlir --const-apply-facts | mlir-translate --mlir-to-cpp -o %t.c
// RUN: FileCheck %s < %t.c
// RUN: %{cc} -std=c11 -x c %t.c && %t
// RUN: %{cc} -x c++ %t.c && %t
// RUN: constmemref-opt %t.mlir --const-apply-facts=emitc-restrict | mlir-translate --mlir-to-cpp \
// RUN:   | %{cc} -std=c11 -x c - && %t

// The typedef goes into the module, which a pass on a function must not change.
// RUN: not constmemref-opt %t.mlir --pass-pipeline='builtin.module(emitc.func(const-apply-facts))' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NESTED
// NESTED: error: run '--const-apply-facts' on the module, since the facts of this 'emitc.func' change ops outside it

// CHECK: typedef const int32_t last_row0[3];
// CHECK-NEXT: int32_t last(const int32_t v1[2][3])
func.func @last(%m: memref<2x3xi32> {const.readonly, const.immutable}) -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x = memref.load %m[%c1, %c2] : memref<2x3xi32>
  return %x : i32
}

// CHECK: = (last_row0 *)(
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %m = memref.alloca() : memref<2x3xi32>
  memref.store %seven, %m[%c1, %c2] : memref<2x3xi32>
  %x = call @last(%m) : (memref<2x3xi32>) -> i32
  %status = arith.subi %x, %seven : i32
  return %status : i32
}
