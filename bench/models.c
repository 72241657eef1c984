// The harness of models.py. A generated file includes it, and defines runModel.
// A memref descriptor is read here as an array of words: two pointers, an
// offset, the sizes and the strides.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for memfd_create
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { kTileBytes = 1 << 22, kHeaderBytes = 64 };

static size_t live, peak, copied;
static uint64_t hash;
static double seconds;
static int tile;

double getSeconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void *counted_malloc(size_t size) {
  size_t *header =
      aligned_alloc(kHeaderBytes, (size / kHeaderBytes + 2) * kHeaderBytes);
  *header = size;
  live += size;
  if (live > peak)
    peak = live;
  return (char *)header + kHeaderBytes;
}

void *counted_aligned_alloc(size_t alignment, size_t size) {
  if (alignment > kHeaderBytes)
    abort();
  return counted_malloc(size);
}

void counted_free(void *memory) {
  size_t *header = (size_t *)((char *)memory - kHeaderBytes);
  live -= *header;
  free(header);
}

void counted_memcpy(void *to, const void *from, size_t size, bool isVolatile) {
  copied += size;
  memmove(to, from, size);
}

typedef struct {
  char *allocated, *aligned;
  int64_t offset, sizesAndStrides[];
} Descriptor;

typedef struct {
  int64_t rank;
  Descriptor *descriptor;
} Unranked;

// What stock's `memref.copy` calls unless both sides are dense. Like the one in
// MLIR's runner library, it steps through both, one element at a time.
void memrefCopy(int64_t size, Unranked *from, Unranked *to) {
  int64_t rank = from->rank, count = 1, indices[64] = {0};
  const int64_t *source = from->descriptor->sizesAndStrides,
                *target = to->descriptor->sizesAndStrides;
  for (int64_t dim = 0; dim < rank; ++dim)
    count *= source[dim];
  int64_t read = from->descriptor->offset, written = to->descriptor->offset;
  for (int64_t i = 0; i < count; ++i) {
    counted_memcpy(to->descriptor->aligned + written * size,
                   from->descriptor->aligned + read * size, size, false);
    for (int64_t dim = rank - 1; dim >= 0; --dim) {
      int64_t step = ++indices[dim] < source[dim] ? 1 : 1 - source[dim];
      read += step * source[rank + dim];
      written += step * target[rank + dim];
      if (indices[dim] < source[dim])
        break;
      indices[dim] = 0;
    }
  }
}

// An input of f32 repeats one tile of small positive numbers, so that
// gigabytes of weights need no memory. Any other input is zero.
Descriptor *makeInput(size_t bytes, int rank, const int64_t *shape,
                      bool isF32) {
  int access = PROT_READ | PROT_WRITE;
  char *data = mmap(NULL, bytes + kTileBytes, access,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  for (size_t at = 0; isF32 && at < bytes; at += kTileBytes)
    if (mmap(data + at, kTileBytes, access,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, tile, 0) == MAP_FAILED)
      abort();
  Descriptor *input = malloc(sizeof(Descriptor) + sizeof(int64_t) * 2 * rank);
  *input = (Descriptor){data, data, 0};
  for (int64_t dim = rank - 1, stride = 1; dim >= 0; stride *= shape[dim--]) {
    input->sizesAndStrides[dim] = shape[dim];
    input->sizesAndStrides[rank + dim] = stride;
  }
  return input;
}

// Hashes the result whose descriptor is at `words`, and returns the next one.
// It takes what `makeInput` takes, though it needs only the size and the rank.
int64_t *hashResult(int64_t *words, size_t bytes, int64_t rank,
                    const int64_t *shape, bool isF32) {
  const Descriptor *result = (Descriptor *)words;
  for (size_t i = 0; i < bytes; ++i)
    hash = hash * 31 + (unsigned char)result->aligned[i];
  return words + 3 + 2 * rank;
}

void runModel(int64_t *next);

int main(void) {
  static float numbers[kTileBytes / sizeof(float)];
  for (size_t i = 0; i < kTileBytes / sizeof(float); ++i)
    numbers[i] = (float)(i * 7919 % 1009 + 1) / 1e5F;
  tile = memfd_create("tile", 0);
  if (write(tile, numbers, sizeof numbers) != sizeof numbers)
    return 1;

  static int64_t results[1 << 16];
  runModel(results);
  printf("%zu %zu %" PRIu64 " %g\n", peak, copied, hash, seconds);
  return 0;
}
