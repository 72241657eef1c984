//===- guard.c - External functions that break their promise --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "guarded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static float buffer[16];
static long target;

/// Changes one element of the buffer that `data` points into.
static void cheat(const float *data) {
#ifdef NO_CAST
  data[target] += 1;
#else
  ((float *)data)[target] += 1;
#endif
}

void _mlir_ciface_peekStrided(int32_t unused, const ConstMemRef2D_f32 *view) {
  (void)unused;
  cheat(view->aligned);
}

void _mlir_ciface_peekUnranked(const ConstMemRefUnranked_f32 *view) {
  cheat(((const ConstMemRef2D_f32 *)view->descriptor)->aligned);
}

void peekTwo(const float *data) { cheat(data); }

void _mlir_ciface_peekAndWrite(const ConstMemRef2D_f32 *in,
                               const MemRef2D_f32 *out) {
  out->aligned[out->offset] += 1;
  cheat(in->aligned);
}

void _mlir_ciface_peekAndPoke(const ConstMemRef2D_f32 *in, void *out) {
  *(float *)out += 1;
  cheat(in->aligned);
}

void _mlir_ciface_peekOnce(const ConstMemRef1D_f32 *view) {
  cheat(view->aligned);
}

void _mlir_ciface_peekDescribed(const MemRef1D_f32 *view) {
  cheat(view->aligned);
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  const char *name = argv[1];
  target = strtol(argv[2], NULL, 10);

  // The elements 4, 6, 12 and 14; 15 down to 9; none; all; every other one.
  ConstMemRef2D_f32 strided = {buffer, buffer, 4, {2, 2}, {8, 2}};
  ConstMemRef1D_f32 reversed = {buffer, buffer, 15, {7}, {-1}};
  ConstMemRef2D_f32 empty = {buffer, buffer, 0, {4, 0}, {4, 1}};
  ConstMemRef2D_f32 all = {buffer, buffer, 0, {4, 4}, {4, 1}};
  MemRef2D_f32 even = {buffer, buffer, 0, {4, 2}, {4, 2}};
  ConstMemRef1D_f32 two = {buffer, buffer, 0, {2}, {1}};
  float other = 0;

  if (strcmp(name, "strided") == 0)
    _mlir_ciface_strided(&strided);
  else if (strcmp(name, "reversed") == 0)
    _mlir_ciface_unranked(&(ConstMemRefUnranked_f32){1, &reversed});
  else if (strcmp(name, "empty") == 0)
    _mlir_ciface_unranked(&(ConstMemRefUnranked_f32){2, &empty});
  else if (strcmp(name, "scalar") == 0)
    _mlir_ciface_unranked(&(ConstMemRefUnranked_f32){0, &all});
  else if (strcmp(name, "overlap") == 0)
    _mlir_ciface_overlap(&all, &even);
  else if (strcmp(name, "pointer") == 0)
    _mlir_ciface_pointer(&all, &buffer[1]);
  else if (strcmp(name, "other-pointer") == 0)
    _mlir_ciface_pointer(&all, &other);
  else if (strcmp(name, "immutable") == 0)
    _mlir_ciface_immutable(&two);
  else if (strcmp(name, "indirect") == 0)
    _mlir_ciface_indirect(&two);
  else if (strcmp(name, "described") == 0)
    described(buffer, buffer, 0, 2, 1);
  else if (strcmp(name, "loop") == 0)
    _mlir_ciface_loop(&two);
  else
    return 2;
  puts("finished");
  return 0;
}
