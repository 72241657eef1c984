//===- kernels.c - The driver of kernels.py -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// Prints one line for each kernel and round: its name, and the nanoseconds that
// a call of each form took.
//
//===----------------------------------------------------------------------===//

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { Forms = 3, MostArguments = 5, NanosecondsInSample = 300000 };

/// A descriptor of rank 1 or 2. The sizes are followed by the strides.
typedef struct {
  void *allocated, *aligned;
  int64_t offset, shape[4];
} View;

/// Every kernel is called like this. It ignores the arguments that it lacks.
typedef void Function(View *, View *, View *, View *, View *);

typedef struct {
  const char *name;
  Function *forms[Forms];
  /// The last one is the output.
  int count;
  View arguments[MostArguments];
} Kernel;

#define DECLARE(name)                                                          \
  Function _mlir_ciface_##name##_plain, _mlir_ciface_##name##_facts,           \
      _mlir_ciface_##name##_distinct
#define FORMS(name)                                                            \
  #name, {                                                                     \
    _mlir_ciface_##name##_plain, _mlir_ciface_##name##_facts,                  \
        _mlir_ciface_##name##_distinct                                         \
  }

DECLARE(matvec);
DECLARE(gemm);
DECLARE(conv1d);
DECLARE(stencil);
DECLARE(spmv);
DECLARE(opaque);

float peek(const float *allocated, const float *aligned, int64_t offset,
           int64_t size, int64_t stride, int64_t index) {
  (void)allocated, (void)offset, (void)size, (void)stride;
  return aligned[index];
}

static uint32_t nextRandom(void) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return state >> 8;
}

static View makeVector(int64_t size) {
  float *data = aligned_alloc(64, (size * sizeof(float) + 63) / 64 * 64);
  if (!data)
    abort();
  for (int64_t i = 0; i < size; ++i)
    data[i] = 1 + (float)(nextRandom() % 1000) / 1000;
  return (View){data, data, 0, {size, 1}};
}

static View makeMatrix(int64_t rows, int64_t columns) {
  void *data = makeVector(rows * columns).aligned;
  return (View){data, data, 0, {rows, columns, columns, 1}};
}

/// Returns multiples of `step`, or random numbers below `limit` if that is set.
static View makeIndices(int64_t size, int32_t step, uint32_t limit) {
  View view = makeVector(size);
  for (int32_t i = 0; i < size; ++i)
    ((int32_t *)view.aligned)[i] =
        limit ? (int32_t)(nextRandom() % limit) : i * step;
  return view;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double timeCalls(Kernel *kernel, int form, int calls) {
  View *a = kernel->arguments;
  double start = now();
  for (int i = 0; i < calls; ++i)
    kernel->forms[form](a, a + 1, a + 2, a + 3, a + 4);
  return (now() - start) / calls;
}

static void compareForms(Kernel *kernel) {
  View *out = &kernel->arguments[kernel->count - 1];
  // The second entry is the stride 1 of a vector, or the columns of a matrix.
  size_t bytes = out->shape[0] * out->shape[1] * sizeof(float);
  char *expected = calloc(bytes, 1);
  if (!expected)
    abort();
  for (int form = 0; form < Forms; ++form) {
    memset(out->aligned, 0, bytes);
    timeCalls(kernel, form, 2);
    // The first form must write something, and the others the same.
    if ((memcmp(expected, out->aligned, bytes) == 0) == (form == 0)) {
      fprintf(stderr, "form %d of %s is wrong\n", form, kernel->name);
      exit(1);
    }
    memcpy(expected, out->aligned, bytes);
  }
  free(expected);
}

int main(int argc, char **argv) {
  long rounds = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  enum { N = 4096, InRow = 16 };
  Kernel kernels[] = {
      {FORMS(matvec),
       3,
       {makeMatrix(256, 256), makeVector(256), makeVector(256)}},
      {FORMS(gemm),
       3,
       {makeMatrix(128, 128), makeMatrix(128, 128), makeMatrix(128, 128)}},
      {FORMS(conv1d), 3, {makeVector(N + 8), makeVector(9), makeVector(N)}},
      {FORMS(stencil), 2, {makeMatrix(258, 258), makeMatrix(258, 258)}},
      {FORMS(spmv),
       5,
       {makeIndices(N + 1, InRow, 0), makeIndices(N * InRow, 0, N),
        makeVector(N * InRow), makeVector(N), makeVector(N)}},
      {FORMS(opaque), 3, {makeVector(N), makeVector(2), makeVector(N)}},
  };
  for (size_t index = 0; index < sizeof kernels / sizeof *kernels; ++index) {
    Kernel *kernel = &kernels[index];
    compareForms(kernel);
    int calls = 1 + (int)(NanosecondsInSample / timeCalls(kernel, 0, 4));
    for (long round = 0; round < rounds; ++round) {
      double times[Forms];
      for (int turn = 0; turn < Forms; ++turn) {
        int form = (int)((round + turn) % Forms);
        times[form] = timeCalls(kernel, form, calls);
      }
      printf("%s %f %f %f\n", kernel->name, times[0], times[1], times[2]);
    }
  }
  return 0;
}
