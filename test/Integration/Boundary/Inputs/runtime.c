// The opaque functions that the programs in this folder call, and enough of
// MLIR's runtime to run them. Loading that would take valgrind longer.
#include <inttypes.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  void *allocated, *aligned;
  int64_t offset, size, stride;
} Vector;

static void *element(const Vector *v, int64_t i, int64_t size) {
  return (char *)v->aligned + (v->offset + i * v->stride) * size;
}

static int32_t *at(const Vector *v, int64_t i) {
  return element(v, i, sizeof(int32_t));
}

static float *floatAt(const Vector *v, int64_t i) {
  return element(v, i, sizeof(float));
}

float _mlir_ciface_ext_one(void) { return 1; }

float _mlir_ciface_ext_sum(const Vector *v) {
  float sum = 0;
  for (int64_t i = 0; i < v->size; ++i)
    sum += *floatAt(v, i);
  return sum;
}

void _mlir_ciface_ext_double(Vector *v) {
  for (int64_t i = 0; i < v->size; ++i)
    *floatAt(v, i) *= 2;
}

void _mlir_ciface_ext_same(Vector *result, const Vector *v) { *result = *v; }

void _mlir_ciface_ext_table(Vector *result) {
  static const float table[] = {2, 3, 5, 7};
  *result = (Vector){(void *)table, (void *)table, 0, 4, 1};
}

static Vector kept;

void _mlir_ciface_ext_keep(Vector *v) { kept = *v; }

void _mlir_ciface_ext_double_kept(void) { _mlir_ciface_ext_double(&kept); }

float _mlir_ciface_ext_sum_kept(void) { return _mlir_ciface_ext_sum(&kept); }

void checkedFree(void *memory);

void _mlir_ciface_ext_release(Vector *v) { checkedFree(v->allocated); }

int64_t opaque(int64_t value) { return value; }

void _mlir_ciface_double(Vector *v) {
  for (int64_t i = 0; i < v->size; ++i)
    *at(v, i) = (int32_t)(2 * (uint32_t)*at(v, i));
}

void _mlir_ciface_double_lent(Vector *v) { _mlir_ciface_double(v); }

int32_t _mlir_ciface_sum(const Vector *v) {
  uint32_t sum = 0;
  for (int64_t i = 0; i < v->size; ++i)
    sum += (uint32_t)*at(v, i);
  return (int32_t)sum;
}

void _mlir_ciface_same(Vector *result, const Vector *v) { *result = *v; }

void printI64(int64_t value) { printf("%" PRId64, value); }

void printF32(float value) { printf("%g", value); }

void printOpen(void) { fputs("( ", stdout); }

void printClose(void) { fputs(" )", stdout); }

void printComma(void) { fputs(", ", stdout); }

void printNewline(void) { putchar('\n'); }

// The allocator of the random programs. New and freed memory is poisoned, and
// never reused, so that a read of either gives a wrong number.
typedef struct Block {
  struct Block *next;
  size_t size, isLive, padding[5];
} Block;

static Block *blocks;

void *checkedMalloc(size_t size) {
  Block *block =
      aligned_alloc(sizeof(Block), (size / sizeof(Block) + 2) * sizeof(Block));
  *block = (Block){blocks, size, 1, {0}};
  blocks = block;
  return memset(block + 1, 0xAB, size);
}

void *checkedAlignedAlloc(size_t alignment, size_t size) {
  if (alignment > sizeof(Block))
    abort();
  return checkedMalloc(size);
}

void checkedFree(void *memory) {
  Block *block = blocks;
  while (block && block + 1 != memory)
    block = block->next;
  if (!block || !block->isLive) {
    fputs("bad free\n", stderr);
    return;
  }
  block->isLive = 0;
  memset(memory, 0x5A, block->size);
}

void run(void);

int main(void) {
  run();
  size_t leaks = 0;
  for (const Block *block = blocks; block; block = block->next)
    leaks += block->isLive;
  if (leaks)
    fprintf(stderr, "%zu buffers leaked\n", leaks);
  return 0;
}
