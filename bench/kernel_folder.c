//===- kernel_folder.c - The driver of kernel_folder.py -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints one line for each kernel and round: its number, and the nanoseconds
// that a call of each form took.
//
//===----------------------------------------------------------------------===//

#include "kernel_folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MostBuffers = 64, CallsInSample = 3 };

static uint32_t nextRandom(void) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return state >> 8;
}

#define DEFINE_FILL(Type, value)                                               \
  void fill_##Type(void *data, size_t bytes) {                                 \
    for (size_t i = 0; i < bytes / sizeof(Type); ++i)                          \
      ((Type *)data)[i] = (Type)(value);                                       \
  }
DEFINE_FILL(float, 1 + nextRandom() % 1000 / 1000.0)
DEFINE_FILL(double, 1 + nextRandom() % 1000 / 1000.0)
DEFINE_FILL(int32_t, nextRandom() % 4)
DEFINE_FILL(int64_t, nextRandom() % 4)

static void *data[MostBuffers], *initial[MostBuffers], *expected[MostBuffers];

static void *allocate(size_t bytes) {
  void *memory = aligned_alloc(64, (bytes / 64 + 1) * 64);
  if (!memory)
    abort();
  return memory;
}

static double timeCall(const Kernel *kernel, int form) {
  for (int i = 0; i < kernel->count; ++i)
    memcpy(data[i], initial[i], kernel->buffers[i].bytes);
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  kernel->forms[form](data);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (double)(end.tv_sec - start.tv_sec) * 1e9 +
         (double)(end.tv_nsec - start.tv_nsec);
}

/// Returns whether the first form changes something, and the others the same.
static int formsAgree(const Kernel *kernel) {
  int hasChanged = 0;
  for (int form = 0; form < Forms; ++form) {
    timeCall(kernel, form);
    for (int i = 0; i < kernel->count; ++i) {
      size_t bytes = kernel->buffers[i].bytes;
      if (form == 0)
        memcpy(expected[i], data[i], bytes);
      if (memcmp(expected[i], data[i], bytes) != 0)
        return 0;
      hasChanged |= memcmp(initial[i], data[i], bytes) != 0;
    }
  }
  return hasChanged;
}

static void timeRounds(int number, long rounds) {
  for (long round = 0; round < rounds; ++round) {
    double times[Forms] = {0};
    for (int turn = 0; turn < Forms; ++turn) {
      int form = (int)((round + turn) % Forms);
      for (int call = 0; call < CallsInSample; ++call)
        times[form] += timeCall(&kernels[number], form) / CallsInSample;
    }
    printf("%d", number);
    for (int form = 0; form < Forms; ++form)
      printf(" %f", times[form]);
    printf("\n");
  }
}

int main(int argc, char **argv) {
  long rounds = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  for (int number = 0; number < kernelCount; ++number) {
    const Kernel *kernel = &kernels[number];
    if (kernel->count > MostBuffers)
      abort();
    for (int i = 0; i < kernel->count; ++i) {
      size_t bytes = kernel->buffers[i].bytes;
      data[i] = allocate(bytes);
      initial[i] = allocate(bytes);
      expected[i] = allocate(bytes);
      kernel->buffers[i].fill(initial[i], bytes);
    }
    if (!formsAgree(kernel)) {
      fprintf(stderr, "the forms of kernel %d differ, or change nothing\n",
              number);
      return 1;
    }
    timeRounds(number, rounds);
    for (int i = 0; i < kernel->count; ++i) {
      free(data[i]);
      free(initial[i]);
      free(expected[i]);
    }
  }
  return 0;
}
