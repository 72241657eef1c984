//===- BoundaryCopies.h - Which views and snapshots copy ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A *view* is a `const.from_tensor`, and a *snapshot* is a `const.to_tensor`.
// They form the boundary between tensors and memrefs. To One-Shot and to the
// validator, both are copies. Once all tensors are placed, `CopyAnalysis`
// decides which of those copies can be skipped:
//
//   %view = const.from_tensor %t    =>    %view = const.cast %buffer_of_t
//   %t = const.to_tensor %view      =>    the buffer of %t is that of %view
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_BOUNDARYCOPIES_H
#define CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_BOUNDARYCOPIES_H

#include "Bufferization/Validation/Placement.h"

namespace mlir::constmemref {

struct BoundaryCopies {
  /// For each of the two ops: why it needs a copy, or nothing if it needs none.
  llvm::MapVector<Operation *, std::optional<Obstacle>> obstacles;
  /// The frees that must be erased, since a snapshot has taken over the buffer.
  SmallVector<Operation *> takenFrees;

  /// Decides for the ops in `graph`, and tells it of each copy that is skipped.
  /// Stock One-Shot cannot take over frees, since it has no hook to erase them.
  void decide(BufferGraph &graph, bool mayTakeOverFrees);
};

/// Decides for a whole module. This may add copies to `placement`.
BoundaryCopies
decideBoundaryCopies(Placement &placement,
                     const bufferization::BufferizationOptions &options);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_BOUNDARYCOPIES_H
