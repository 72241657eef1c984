//===- Reorder.h - The steps of --const-reorder-loops ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BACKENDS_REORDER_REORDER_H
#define CONSTMEMREF_LIB_BACKENDS_REORDER_REORDER_H

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::constmemref {

/// A loop with fewer iterations fills no vector, so it is never moved inwards.
constexpr int64_t kMinTrips = 4;

/// The buffers that a nest or an op uses, each with whether it writes it.
using Buffers = llvm::MapVector<Value, bool>;

/// What keeps loops in their order, though another would be faster.
struct Hindrance {
  /// Completes "not reordered: ".
  StringRef reason;
  Location location;
};

//===----------------------------------------------------------------------===//
// Strides.cpp
//===----------------------------------------------------------------------===//

/// Returns how many elements apart two accesses to a `type` by `map` are, if
/// only dimension `dim` of the map differs, by one. Returns the greatest number
/// if that is not a constant.
uint64_t getStride(AffineMap map, unsigned dim, MemRefType type);

/// Returns whether different indices of `buffer` are different elements. They
/// are not with a stride of zero, or with rows that overlap.
bool hasDistinctElements(Value buffer);

//===----------------------------------------------------------------------===//
// AffineNests.cpp
//===----------------------------------------------------------------------===//

/// An access *walks columns* along a loop if one iteration moves it by more
/// than one element, or by an unknown number. Returns whether an access walks
/// columns along a loop inside `loop`, and none in that inner loop does along
/// `loop`.
bool gainsBySinking(affine::AffineForOp loop);

/// Returns why `loop` may not be sunk. Otherwise fills `buffers`; the caller
/// must still prove that no written buffer overlaps another.
std::optional<Hindrance> findHindrance(affine::AffineForOp loop,
                                       Buffers &buffers);

/// Splits `loop`, and moves its parts inwards for as long as that gains.
void sink(affine::AffineForOp loop);

//===----------------------------------------------------------------------===//
// LinalgOps.cpp
//===----------------------------------------------------------------------===//

/// Returns the parallel iterator to move innermost, or nothing if none is
/// better than the present one.
std::optional<unsigned> findBetterInnermost(linalg::LinalgOp op);

/// Returns why the iterators of `op` may not be permuted. Fills `buffers` as
/// above.
std::optional<Hindrance> findHindrance(linalg::LinalgOp op, Buffers &buffers);

/// Replaces `op` by a `linalg.generic` whose last iterator is `dim`. The others
/// keep their order. Fails if the op has no generic form.
LogicalResult moveInnermost(linalg::LinalgOp op, unsigned dim);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BACKENDS_REORDER_REORDER_H
