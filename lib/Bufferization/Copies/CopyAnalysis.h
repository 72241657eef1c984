//===- CopyAnalysis.h - When a copy can go --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A clone, a view of a tensor and a snapshot all mean "a copy made here". Each
// may do without the copy in two ways:
//
//   share    %copy = const.clone %source     neither is written while %copy is
//            memref.load %copy[%i]           in use
//
//   move     %copy = const.clone %source     %source is the function's own, and
//            memref.store %x, %copy[%i]      is never used again
//
// Both need every use of the copy and of its source to be of a known kind.
// Anything else is an `Obstacle`, whose reason `explain` shows.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_COPIES_COPYANALYSIS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_COPIES_COPYANALYSIS_H

#include "Bufferization/Copies/CopySources.h"
#include "IR/Access/Views.h"
#include "mlir/IR/Builders.h"

namespace mlir::constmemref {

/// Why a copy has to stay.
struct Obstacle {
  /// Completes "copy needed: ".
  StringRef reason;
  /// Where it happens.
  Location location;
  /// What the user could do about it, if anything is known.
  StringRef remedy = {};
};

/// Answers for ops whose one result is a copy of their one operand. It holds
/// for as long as the IR is unchanged, and `BufferGraph::share` tells it of
/// each copy that is to go.
class CopyAnalysis {
public:
  explicit CopyAnalysis(BufferGraph &graph)
      : graph(graph), order(graph.getOrder()), sources(graph) {}

  /// Call `share` and `dropFree` on this and not on the graph, which would
  /// empty the cache of sources.
  CopySources &getSources() { return sources; }

  /// Returns what keeps `copy` from being a second reference to its source.
  /// Uses of the result of the kinds in `ignored` are no obstacle; the caller
  /// must rewrite them.
  std::optional<Obstacle> findObstacleToSharing(Operation *copy,
                                                UseKinds ignored = use::None);

  /// Returns what keeps `copy` from taking over its source's memory. Uses of
  /// the source of the kinds in `ignored` are no obstacle; the caller must
  /// rewrite them.
  std::optional<Obstacle> findObstacleToMoving(Operation *copy,
                                               UseKinds ignored = use::None);

  /// Returns what could tell the result of `clone` from its source by address.
  /// Only a clone has an address of its own; a tensor has none.
  std::optional<Obstacle> findUseOfAddress(CloneOp clone);

  /// Returns the obstacle to show to the user, or nothing if `copy` can take
  /// over its source's memory.
  std::optional<Obstacle> choose(Operation *copy, Obstacle toSharing,
                                 std::optional<Obstacle> toMoving) const;

  /// Returns the ops that may touch `memory` because an earlier call gave it to
  /// an external function. That function may have kept the reference, and may
  /// use it in a later call or hand it back as an untraced buffer.
  ///
  /// With `forTensor`, a call that receives the memory or a copy of it is taken
  /// to use that argument, and not a pointer that an earlier call saved:
  ///
  ///   call @update(%buffer)     may keep %buffer
  ///   call @update(%buffer)     does not count, so a loop can update in place
  ///   call @tick()              counts
  SmallVector<Operation *> findUsesOfKeptReference(const Aliases &memory,
                                                   bool forTensor);

  /// Returns whether one of `aliases` is in use while or after `op` runs.
  bool isInUseAt(const Aliases &aliases, Operation *op);

private:
  const OpsByPosition &getSharedWrites();
  const OpsByPosition &getWritesToResults();
  Window findLifetime(Operation *copy, const Aliases &result);
  bool mayRunBeside(Operation *copy, Operation *op,
                    const BufferOrigins &origins) const;

  BufferGraph &graph;
  const ExecutionOrder &order;
  CopySources sources;
  std::optional<OpsByPosition> sharedWrites, writesToResults;
};

/// Returns the `findMutableSource` of `view`, with the shape and layout of
/// `view`, or null.
Value castBack(OpBuilder &builder, Location loc, Value view);

/// Returns the `memref.dealloc` ops that free `buffer` itself, or nothing if
/// one of `aliases` is freed in another way.
std::optional<SmallVector<Operation *>> findDirectFrees(Value buffer,
                                                        const Aliases &aliases);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_COPIES_COPYANALYSIS_H
