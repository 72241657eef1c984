//===- kernel_folder.h - What kernel_folder.py generates ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_BENCH_KERNEL_FOLDER_H
#define CONSTMEMREF_BENCH_KERNEL_FOLDER_H

#include <stddef.h>
#include <stdint.h>

enum { Forms = 5 };

typedef void Fill(void *data, size_t bytes);
// NOLINTNEXTLINE(readability-identifier-naming): each is named after its type.
Fill fill_float, fill_double, fill_int32_t, fill_int64_t;

typedef struct {
  size_t bytes;
  Fill *fill;
} Buffer;

typedef struct {
  void (*forms[Forms])(void **data);
  int count;
  const Buffer *buffers;
} Kernel;

extern const Kernel kernels[];
extern const int kernelCount;

#endif // CONSTMEMREF_BENCH_KERNEL_FOLDER_H
