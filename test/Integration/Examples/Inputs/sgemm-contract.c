//===- sgemm-contract.c - Compare sgemm with plain loops ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// Covers both transpositions, padded rows, empty shapes, and the operands that
// a zero alpha or beta keeps from being read.
//
//===----------------------------------------------------------------------===//

#include "gemm.h"

#include <math.h>
#include <stdio.h>

enum { Lead = 7, Size = Lead * Lead };

static ConstMemRef2D_f32 view(const float *data, int rows, int columns,
                              bool transposed) {
  ConstMemRef2D_f32 result = {data, data, 1, {rows, columns}, {Lead, 1}};
  if (transposed) {
    result.strides[0] = 1;
    result.strides[1] = Lead;
  }
  return result;
}

static float at(const ConstMemRef2D_f32 *matrix, int i, int j) {
  return matrix->aligned[matrix->offset + i * matrix->strides[0] +
                         j * matrix->strides[1]];
}

static bool agrees(int m, int n, int k, int flags) {
  float alpha = flags & 1 ? 2 : 0, beta = flags & 2 ? -3 : 0;
  float a[Size], b[Size], c[Size], expected[Size];
  for (int i = 0; i < Size; ++i) {
    a[i] = alpha == 0 ? NAN : (float)(i % 5);
    b[i] = alpha == 0 ? NAN : (float)(i % 11 - 4);
    c[i] = expected[i] = (float)i;
  }
  ConstMemRef2D_f32 viewA = view(a, m, k, flags & 4);
  ConstMemRef2D_f32 viewB = view(b, k, n, flags & 8);
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) {
      expected[i * Lead + j] *= beta;
      for (int l = 0; l < k && alpha != 0; ++l)
        expected[i * Lead + j] += alpha * at(&viewA, i, l) * at(&viewB, l, j);
      if (beta == 0)
        c[i * Lead + j] = NAN;
    }
  }
  MemRef2D_f32 viewC = {c, c, 0, {m, n}, {Lead, 1}};
  _mlir_ciface_sgemm(alpha, &viewA, &viewB, beta, &viewC);
  for (int i = 0; i < Size; ++i)
    if (c[i] != expected[i])
      return false;
  return true;
}

int main(void) {
  int calls = 0, good = 0;
  for (int m = 0; m < 4; ++m)
    for (int n = 1; n < 6; n += 2)
      for (int k = 0; k < 5; k += 2)
        for (int flags = 0; flags < 16; ++flags, ++calls)
          good += agrees(m, n, k, flags);
  printf("%d of %d calls agree\n", good, calls);
  return good != calls;
}
