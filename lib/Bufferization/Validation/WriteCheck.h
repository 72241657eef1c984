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
// There are two exceptions. An elementwise op may read just the element that it
// writes. And a slice may be updated inside the tensor that it goes back into.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_WRITECHECK_H
#define CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_WRITECHECK_H

#include "Bufferization/Copies/CopyAnalysis.h"
#include "Bufferization/Validation/TensorGraph.h"

namespace mlir::constmemref {

class WriteCheck {
public:
  WriteCheck(const TensorGraph &graph, const CallSummaries &calls,
             const bufferization::AnalysisState &models)
      : graph(graph), calls(calls), order(calls.getOrder()), models(models) {}

  /// Returns why `operand`, which is not copied, needs a copy.
  std::optional<Obstacle> findObstacle(OpOperand &operand) const;

  /// Returns why `operand`, which is not copied, or a write to any tensor that
  /// may have its buffer, needs a copy.
  std::optional<Obstacle> findObstacleToDroppingCopy(OpOperand &operand) const;

private:
  SetVector<Value> findRelatives(const SetVector<Value> &sources) const;
  bool mayClobber(OpOperand &write, OpOperand &other) const;
  bool insertsAtOnePlace(OpOperand &destination) const;
  Operation *findLaterUseAsMemRef(OpOperand &write, OpOperand &use) const;
  bool isNeededAfter(OpOperand &write, OpOperand &use) const;
  std::optional<Obstacle> findOtherOperand(OpOperand &write) const;
  std::optional<Obstacle> findLaterUse(OpOperand &write,
                                       const SetVector<Value> &sources) const;
  std::optional<Obstacle> findOtherThread(OpOperand &write) const;
  std::optional<Obstacle> findParallelInsertion(OpOperand &source) const;

  const TensorGraph &graph;
  const CallSummaries &calls;
  const ExecutionOrder &order;
  const bufferization::AnalysisState &models;
  /// The memrefs of the function. It is built once a tensor is used as one.
  mutable std::optional<BufferGraph> memRefs;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_WRITECHECK_H
