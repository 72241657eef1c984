//===- CopyAnalysis.h - When nobody can tell a copy from its source -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// A clone, a view of a tensor and a snapshot all mean "a copy made here". Each
// may do without the copy in two ways: it shares the source while neither
// changes, or it takes over a source that is dead.

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_COPYANALYSIS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_COPYANALYSIS_H

#include "Bufferization/BufferGraph.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dominance.h"

namespace mlir::constmemref {

/// Why a copy has to stay.
struct Obstacle {
  /// Completes "copy needed: ".
  StringRef reason;
  /// Where it happens.
  Location location;
};

/// Answers for ops whose one result is a copy of their one operand. It holds
/// for as long as the IR is unchanged, and `BufferGraph::share` tells it of
/// each copy that is to go.
class CopyAnalysis {
public:
  explicit CopyAnalysis(BufferGraph &graph) : graph(graph) {}

  /// Returns what keeps `copy` from being a second reference to its source. The
  /// caller sees to any uses of the result that are in `ignored`.
  std::optional<Obstacle> findObstacleToSharing(Operation *copy,
                                                UseKinds ignored = 0);

  /// Returns what keeps `copy` from taking over its source's memory. The caller
  /// sees to any uses of the source that are in `ignored`.
  std::optional<Obstacle> findObstacleToMoving(Operation *copy,
                                               UseKinds ignored = 0);

  /// Returns the more telling of the two obstacles, or nothing if it can move.
  std::optional<Obstacle> choose(Operation *copy, Obstacle toSharing,
                                 std::optional<Obstacle> toMoving) const;

  /// Returns the later calls in which an external function may touch `memory`,
  /// because it was lent to one. A call that is handed the memory, or a copy of
  /// it, is trusted to go through its arguments.
  SmallVector<Operation *> findUsesOnLoan(const Aliases &memory);

  /// Returns whether one of `aliases` is in use while or after `op` runs.
  bool isInUseAt(const Aliases &aliases, Operation *op);

  /// Returns whether `use` may later reach what its value refers to at `op`.
  bool isUseAfter(BufferUse use, Operation *op);

private:
  ArrayRef<Operation *> getSharedWrites();

  BufferGraph &graph;
  DominanceInfo dominance;
  std::optional<SetVector<Operation *>> sharedWrites;
};

/// Returns the value that `value` is, but for casts and borrows.
Value skipCasts(Value value);

/// Returns the writable memref that `view` is a cast of, with the same
/// elements, or null.
Value findMutableSource(Value view);

/// Returns that memref with the shape and layout of `view`, or null.
Value castBack(OpBuilder &builder, Location loc, Value view);

/// Returns the `memref.dealloc` ops that free `buffer` itself, or nothing if
/// one of `aliases` is freed in another way.
std::optional<SmallVector<Operation *>> findPlainFrees(Value buffer,
                                                       const Aliases &aliases);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_COPYANALYSIS_H
