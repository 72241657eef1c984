//===- names.c - Call the functions of names.mlir -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "names.h"

#include <stdio.h>

#ifdef __clang__
#define WITH_NEWLINE() mlir__22_29_3B_20_2A_2F_0A_23error_20_5C_3F_3F_2F()
#else
#define WITH_NEWLINE() 4 // GCC has no way to name it.
#endif

int main(void) {
  const int32_t one = 1;
  printf("%d %d %d %d %d %d %d\n", mlir_while(&one), mlir_a_2Eb_20c_(),
         mlir_a_2Eb_20c(), WITH_NEWLINE(), mlir_1_C3_A9(), mlir_MemRef1D_i32(),
         mlir__22_3B_5C_2C_23());
  return 0;
}
