//===- ownership.c - Free what the header says to free --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ownership.h"

#include <stdlib.h>

static float seven = 7;

void _mlir_ciface_lookup(ConstMemRefUnranked_f32 *result) {
  MemRef1D_f32 *descriptor = malloc(sizeof *descriptor);
  *descriptor = (MemRef1D_f32){&seven, &seven, 0, {1}, {1}};
  *result = (ConstMemRefUnranked_f32){1, descriptor};
}

int main(void) {
  float data[4] = {0};
  MemRef1D_f32 argument = {data, data, 0, {4}, {1}}, result;

  _mlir_ciface_fresh(&result);
  free(result.allocated);
  _mlir_ciface_cloned(&result, &argument);
  free(result.allocated);
  _mlir_ciface_view(&result, 0, &argument);
  _mlir_ciface_global(&result);
  for (int isNew = 0; isNew < 2; ++isNew) {
    _mlir_ciface_either(&result, isNew, &argument, &argument);
    if (result.allocated != argument.allocated)
      free(result.allocated);
  }

  Results_MemRef1D_f32_MemRef1D_f32_i32_MemRef1D_f32 several;
  _mlir_ciface_several(&several);
  free(several.result0.allocated);
  if (several.result1.allocated != several.result0.allocated)
    free(several.result1.allocated);
  free(several.result3.allocated);

  MemRefUnranked_f32 unranked;
  _mlir_ciface_unranked(&unranked);
  free(((MemRef1D_f32 *)unranked.descriptor)->allocated);
  free(unranked.descriptor);
  ConstMemRefUnranked_f32 forwarded;
  _mlir_ciface_forward(&forwarded);
  free((void *)forwarded.descriptor);
  return 0;
}
