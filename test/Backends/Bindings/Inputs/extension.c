//===- extension.c - Pass narrow integers both ways -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "extension.h"

#include <stdio.h>

int32_t _mlir_ciface_callback(uint8_t byte) { return byte; }

int main(void) {
  printf("widen: %d %d\n", widen(200), _mlir_ciface_widen(200));
  printf("narrow: %d %d\n", narrow(-1), _mlir_ciface_narrow(-1));
  printf("same: %d\n", same(-56));
  Results_i32_i32 both;
  MemRef0D_f32 unused = {0};
  _mlir_ciface_pair(&both, &unused, 40000, -56);
  printf("pair: %d %d\n", both.result0, both.result1);
  printf("callback: %d\n", call_back(-56));
  return 0;
}
