//===- gemm.c - Call gemm.mlir from C -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "gemm.h" // constmemref-translate --emit-c-header gemm.mlir

#include <stdio.h>

int main(void) {
  static const float a[2][3] = {{1, 2, 3}, {4, 5, 6}};
  static const float b[2][3] = {{7, 9, 11}, {8, 10, 12}};
  float c[2][2] = {{1, 2}, {3, 4}};

  // C = 2 * A * transpose(B) + 3 * C. No cast is needed for the const arrays.
  ConstMemRef2D_f32 viewA = {a[0], a[0], 0, {2, 3}, {3, 1}};
  ConstMemRef2D_f32 viewB = {b[0], b[0], 0, {3, 2}, {1, 3}};
  MemRef2D_f32 viewC = {c[0], c[0], 0, {2, 2}, {2, 1}};
  _mlir_ciface_sgemm(2, &viewA, &viewB, 3, &viewC);

  printf("%g %g %g %g\n", c[0][0], c[0][1], c[1][0], c[1][1]);
  return 0;
}
