//===- results.c - Call the function of results.mlir ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "results.h"

#include <stdio.h>

int main(void) {
  const float first[] = {1}, second[] = {10, 20};
  const ConstMemRef1D_f32 rows[] = {{first, first, 0, {1}, {1}},
                                    {second, second, 0, {2}, {1}}};
  ConstMemRef1D_ConstMemRef1D_f32 all = {rows, rows, 0, {2}, {1}};
  Results_i8_ConstMemRef1D_f32_f64 picked;
  _mlir_ciface_pick(&picked, &all, 1);
  printf("%d %d %g %g\n", picked.result0, (int)picked.result1.sizes[0],
         picked.result1.aligned[1], picked.result2);
  return 0;
}
