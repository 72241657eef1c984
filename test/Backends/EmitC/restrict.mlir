// REQUIRES: clang
// DEFINE: %{lower} = constmemref-opt %s --const-infer --const-erase=keep-facts --convert-to-emitc --reconcile-unrealized-casts
// RUN: %{lower} --const-apply-facts | mlir-translate --mlir-to-cpp | FileCheck %s --check-prefix=PLAIN
// RUN: echo '#include <stddef.h>' > %t.c && echo '#include <stdint.h>' >> %t.c
// RUN: %{lower} --const-apply-facts=emitc-restrict | mlir-translate --mlir-to-cpp >> %t.c
// RUN: FileCheck %s < %t.c
// RUN: clang -O2 -Werror %t.c -o %t && %t
// RUN: clang -O2 -Werror -x c++ %t.c -o %t && %t

// PLAIN: void row(const int32_t v1[2][2], int32_t v2[2])
// CHECK: typedef const int32_t row_row0[2];
// CHECK: void row(row_row0 *__restrict v1, int32_t *__restrict v2)

memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
memref.global "private" @result : memref<2xi32> = dense<0>

func.func private @row(%in: memref<2x2xi32>, %out: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = memref.load %in[%c1, %c0] : memref<2x2xi32>
  memref.store %x, %out[%c1] : memref<2xi32>
  return
}

func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : i32
  %table = memref.get_global @table : memref<2x2xi32>
  %result = memref.get_global @result : memref<2xi32>
  call @row(%table, %result) : (memref<2x2xi32>, memref<2xi32>) -> ()
  %x = memref.load %result[%c1] : memref<2xi32>
  %status = arith.subi %x, %three : i32
  return %status : i32
}
