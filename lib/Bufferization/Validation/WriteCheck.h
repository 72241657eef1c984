//===- WriteCheck.h - May this write stay in place? -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A write may stay in place if
//
//   1. its buffer is writable, so no constant or read-only argument;
//   2. no other operand of the op shares that buffer;
//   3. no tensor that shares it is read later, itself or through a memref;
//   4. no other thread may have it.
//
// There are three exceptions. An elementwise op may read just the element that
// it writes. A slice may be updated inside the tensor that it goes back into.
// And slices at constant places that do not overlap share nothing.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_WRITECHECK_H
#define CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_WRITECHECK_H

#include "Bufferization/Copies/CopyAnalysis.h"
#include "Bufferization/Validation/Sharing.h"
#include "Bufferization/Validation/TensorGroups.h"

namespace mlir::constmemref {

/// Completes "copy needed: " for the first of two updates of one tensor.
constexpr StringLiteral kUsedAsDestination =
    "the old value is used as a destination";

/// Checks the writes of one `TensorGraph`. The caller may add copies freely,
/// but must call `tryWithoutCopy` after it removes one.
class WriteCheck {
public:
  WriteCheck(const TensorGraph &graph, const CallSummaries &calls,
             const bufferization::AnalysisState &models);

  /// Returns why `operand`, which is not copied, needs a copy. If it does, the
  /// caller may add one.
  std::optional<Obstacle> findObstacle(OpOperand &operand) const;

  /// The copy of `operand` has just been taken out of the graph. Returns why it
  /// must go back, or else records that it is gone.
  ///
  /// Beside the operand itself, this checks only some nearby writes, and those
  /// that `mustBeInPlace`. So another write may turn out to need a copy.
  std::optional<Obstacle> tryWithoutCopy(OpOperand &operand,
                                         ArrayRef<OpOperand *> mustBeInPlace);

  const TensorGroups &getGroups() const { return groups; }

private:
  using Groups = ArrayRef<TensorGroups::Group>;

  std::optional<Window> findLifetime(OpOperand &use) const;
  Aliases followAsMemRef(OpOperand &use) const;
  void addInPlace(OpOperand &operand);
  OpOperand *findWriteThrough(OpOperand &operand) const;
  bool mayBeOffLimits(OpOperand &operand) const;
  bool mayOverwriteSource(OpOperand &destination, Value source) const;
  bool mayClobber(OpOperand &write, OpOperand &other) const;
  bool insertsAtOnePlace(OpOperand &destination) const;
  bool isOverwrittenByInsertion(Value written, OpOperand &destination) const;
  Operation *findLaterUseAsMemRef(OpOperand &write, OpOperand &use) const;
  bool isNeededAfter(OpOperand &write, OpOperand &use) const;
  std::optional<Obstacle> findLaterUse(OpOperand &write, Value tensor) const;
  std::optional<Obstacle> findOtherOperand(OpOperand &write,
                                           TensorGroups::Group group) const;
  std::optional<Obstacle> findReadOnlySource(OpOperand &write) const;
  std::optional<Obstacle> findOtherThread(OpOperand &write) const;
  std::optional<Obstacle> findParallelInsertion(OpOperand &source) const;
  std::optional<Obstacle> findObstacle(OpOperand &operand,
                                       Groups related) const;
  SmallVector<OpOperand *> findNearbyWrites(OpOperand &operand,
                                            Groups related) const;

  const TensorGraph &graph;
  const CallSummaries &calls;
  const ExecutionOrder &order;
  const bufferization::AnalysisState &models;
  /// The memrefs of the function. It is built once a tensor is used as one.
  mutable std::optional<BufferGraph> memRefs;
  mutable Sharing sharing;
  TensorGroups groups;
  DenseSet<Value> shownAsMemRefs;
  /// The tensors whose buffer may be read-only, or shared among threads. Only
  /// for those is it worth looking at all their sources.
  DenseSet<Value> offLimits;
  /// For each tensor whose buffer is written in place, one such write.
  DenseMap<Value, OpOperand *> laterWrites;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_WRITECHECK_H
