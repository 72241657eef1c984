// The driver of sparse_update.py. Given nnz and some sizes, it prints a line of
// times for each form, and fails if a form computes a wrong value.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
  void *allocated, *aligned;
  int64_t offset, size, stride;
} Vector;

typedef void Kernel(Vector *result, Vector *at, Vector *by, Vector *x);
Kernel _mlir_ciface_form0, _mlir_ciface_form1, _mlir_ciface_form2;

enum { kForms = 3, kMaxSizes = 8, kRounds = 15, kCalls = 200 };

// Only a strided argument leads here, and the driver passes none.
void memrefCopy(int64_t elementSize, void *from, void *to) {
  (void)elementSize, (void)from, (void)to;
  abort();
}

static Vector allocate(int64_t size, size_t elementSize) {
  void *data = calloc(size, elementSize);
  if (!data)
    abort();
  return (Vector){data, data, 0, size, 1};
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

// A result is either the argument or the caller's to free.
static void call(Kernel *kernel, Vector *at, Vector *by, Vector *x) {
  Vector result;
  kernel(&result, at, by, x);
  if (result.allocated != x->allocated)
    free(x->allocated);
  *x = result;
}

static double timeCalls(Kernel *kernel, int64_t n, int64_t nnz) {
  Vector at = allocate(nnz, sizeof(int64_t)), by = allocate(nnz, sizeof(float)),
         x = allocate(n, sizeof(float));
  int64_t step = n / nnz;
  for (int64_t k = 0; k < nnz; ++k) {
    ((int64_t *)at.aligned)[k] = k * step;
    ((float *)by.aligned)[k] = (float)k;
  }

  call(kernel, &at, &by, &x);
  double start = now();
  for (int i = 0; i < kCalls; ++i)
    call(kernel, &at, &by, &x);
  double time = (now() - start) / kCalls;

  for (int64_t i = 0; i < n; ++i) {
    int64_t k = i % step == 0 && i / step < nnz ? i / step : 0;
    if (((float *)x.aligned)[i] != (float)(k * (kCalls + 1))) {
      fprintf(stderr, "wrong value at %lld\n", (long long)i);
      exit(1);
    }
  }
  free(at.allocated);
  free(by.allocated);
  free(x.allocated);
  return time;
}

int main(int argc, char **argv) {
  Kernel *forms[kForms] = {_mlir_ciface_form0, _mlir_ciface_form1,
                           _mlir_ciface_form2};
  int sizes = argc - 2;
  if (sizes < 1 || sizes > kMaxSizes)
    return 2;
  double best[kForms][kMaxSizes];
  for (int round = 0; round < kRounds; ++round) {
    for (int form = 0; form < kForms; ++form) {
      for (int size = 0; size < sizes; ++size) {
        double time = timeCalls(forms[form], strtoll(argv[size + 2], NULL, 10),
                                strtoll(argv[1], NULL, 10));
        if (round == 0 || time < best[form][size])
          best[form][size] = time;
      }
    }
  }
  for (int form = 0; form < kForms; ++form)
    for (int size = 0; size < sizes; ++size)
      printf("%f%c", best[form][size], size + 1 < sizes ? ' ' : '\n');
  return 0;
}
