//===- specialize.c - The driver of specialize.test -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { Length = 32, Offsets = 8, Sizes = 4, Strides = 5 };

typedef struct {
  int32_t *allocated, *aligned;
  int64_t offset, size, stride;
} View;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
void _mlir_ciface_kernel(View *, View *);
void _mlir_ciface_original(View *, View *);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

static int fast;
void countFastPath(void) { ++fast; }

static View makeView(int32_t *data, int number) {
  return (View){data, data, 8 + number % Offsets, number / Offsets % Sizes,
                number / Offsets / Sizes - Strides / 2};
}

/// Returns one bit for each element from the lowest of `view` to its highest.
static uint64_t getExtent(View view) {
  if (view.size == 0)
    return 0;
  int64_t last = view.offset + (view.size - 1) * view.stride;
  int64_t low = last < view.offset ? last : view.offset;
  int64_t high = last < view.offset ? view.offset : last;
  return (UINT64_C(2) << high) - (UINT64_C(1) << low);
}

static void run(void (*kernel)(View *, View *), int32_t *data, int in,
                int out) {
  for (int i = 0; i < Length; ++i)
    data[i] = i * i + 1;
  View input = makeView(data, in), output = makeView(data, out);
  kernel(&input, &output);
}

int main(void) {
  enum { Views = Offsets * Sizes * Strides };
  int32_t expected[Length], actual[Length];
  int wrong = 0;
  for (int in = 0; in < Views; ++in) {
    for (int out = 0; out < Views; ++out) {
      int before = fast;
      run(_mlir_ciface_original, expected, in, out);
      run(_mlir_ciface_kernel, actual, in, out);
      int areApart =
          !(getExtent(makeView(actual, in)) & getExtent(makeView(actual, out)));
      wrong += fast - before != areApart ||
               memcmp(expected, actual, sizeof actual) != 0;
    }
  }
  printf("%d fast, %d slow, %d wrong\n", fast, Views * Views - fast, wrong);
  return 0;
}
