// REQUIRES: clang
// RUN: constmemref-opt %s --const-erase=keep-facts --convert-to-emitc \
// RUN:   --reconcile-unrealized-casts --const-apply-facts -o %t.mlir
// DEFINE: %{cc} = clang -Werror -include stddef.h -include stdint.h -include string.h
// RUN: mlir-translate --mlir-to-cpp %t.mlir -o %t.c
// RUN: FileCheck %s < %t.c
// RUN: %{cc} -x c++ %t.c -o %t && %t
// RUN: %{cc} -x c %t.c -o %t && %t
// RUN: mlir-translate --mlir-to-cpp --declare-variables-at-top %t.mlir | %{cc} -x c++ - -o %t && %t

// Without the facts, the same program is no C++.
// RUN: constmemref-opt %s --const-erase --convert-to-emitc \
// RUN:   --reconcile-unrealized-casts | mlir-translate --mlir-to-cpp -o %t.c
// RUN: not %{cc} -x c++ %t.c -o %t 2>&1 | FileCheck %s --check-prefix=STOCK
// STOCK: error: no matching function for call to 'pass_on'

memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>

// CHECK: void declared(const float[4], float[4]);
func.func private @declared(!const.memref<4xf32>, memref<4xf32>)

// CHECK: int32_t plain(int32_t v1[2][2], size_t v2)
func.func @plain(%m: memref<2x2xi32>, %i: index) -> i32 {
  %x = memref.load %m[%i, %i] : memref<2x2xi32>
  return %x : i32
}

// CHECK: int32_t diagonal(const int32_t v1[2][2], size_t v2)
// CHECK-NOT: plain0
func.func @diagonal(%c: !const.memref<2x2xi32>, %i: index) -> i32 {
  %x = const.load %c[%i, %i] : !const.memref<2x2xi32>
  return %x : i32
}

// CHECK: int32_t pass_on(const int32_t v1[2][2], int32_t v2[2][2])
func.func @pass_on(%c: !const.memref<2x2xi32>, %out: memref<2x2xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %m = const.borrow %c : !const.memref<2x2xi32>
  memref.copy %m, %out : memref<2x2xi32> to memref<2x2xi32>
  %x = call @diagonal(%c, %c1) : (!const.memref<2x2xi32>, index) -> i32
  %y = call @plain(%m, %c1) : (memref<2x2xi32>, index) -> i32
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}

// Exits with 0 if the sum is 4 + 4 + 1 + 1.
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %table = const.get_global @table : !const.memref<2x2xi32>
  %out = memref.alloca() : memref<2x2xi32>
  %x = call @pass_on(%table, %out) : (!const.memref<2x2xi32>, memref<2x2xi32>) -> i32
  %view = const.cast %out : memref<2x2xi32> to !const.memref<2x2xi32>
  %y = call @diagonal(%view, %c0) : (!const.memref<2x2xi32>, index) -> i32
  %borrowed = const.borrow %table : !const.memref<2x2xi32>
  memref.copy %borrowed, %out : memref<2x2xi32> to memref<2x2xi32>
  %z = call @plain(%borrowed, %c0) : (memref<2x2xi32>, index) -> i32
  %part = arith.addi %x, %y : i32
  %sum = arith.addi %part, %z : i32
  %ten = arith.constant 10 : i32
  %status = arith.subi %sum, %ten : i32
  return %status : i32
}
