//===- BoundaryCopies.cpp - Which views and snapshots copy ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/BoundaryCopies.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::constmemref;

/// If only one free, in the same block, keeps the snapshot `copy` from taking
/// over the buffer of its source, returns that free.
static Operation *findFreeToTakeOver(Operation *copy, const BufferGraph &graph,
                                     CopyAnalysis &analysis) {
  Value source = skipViews(copy->getOperand(0), isCast);
  if (graph.getOriginKinds(source) != origin::Heap ||
      !graph.getDirectSources(source).empty() ||
      source.getDefiningOp()->hasAttr(
          bufferization::BufferizationDialect::kManualDeallocation))
    return nullptr;
  auto frees = findDirectFrees(source, graph.follow(source));
  if (!frees || frees->size() != 1 ||
      frees->front()->getBlock() != copy->getBlock() ||
      analysis.findObstacleToMoving(copy, use::Free))
    return nullptr;
  return frees->front();
}

void BoundaryCopies::decide(BufferGraph &graph, bool mayTakeOverFrees) {
  CopyAnalysis analysis(graph);
  walkScope(graph.getScope(), [&](Operation *copy) {
    if (!isa<FromTensorOp, ToTensorOp>(copy))
      return;
    std::optional<Obstacle> obstacle = analysis.findObstacleToSharing(copy);
    if (obstacle && isa<ToTensorOp>(copy))
      obstacle =
          analysis.choose(copy, *obstacle, analysis.findObstacleToMoving(copy));
    if (obstacle && mayTakeOverFrees && isa<ToTensorOp>(copy)) {
      if (Operation *free = findFreeToTakeOver(copy, graph, analysis)) {
        graph.dropFree(free);
        takenFrees.push_back(free);
        obstacle.reset();
      }
    }
    obstacles.try_emplace(copy, obstacle);
    if (obstacle)
      return;
    Value source = copy->getOperand(0);
    Value buffer = isa<ToTensorOp>(copy) ? findMutableSource(source) : Value();
    graph.share(buffer ? buffer : source, copy->getResult(0));
  });
}

/// A snapshot that is written must be copied. But where it is only overwritten,
/// the write can go to a new buffer instead, and the snapshot is only read.
static void redirectOverwrites(ArrayRef<Operation *> ops,
                               const TensorGraph &graph, Placement &placement) {
  std::optional<BufferGraph> buffers;
  for (Operation *op :
       llvm::make_filter_range(ops, llvm::IsaPred<ToTensorOp>)) {
    SmallVector<OpOperand *> writes =
        placement.findOverwrites(op->getResult(0), graph);
    if (writes.empty())
      continue;
    if (!buffers)
      buffers.emplace(placement.buildBufferGraph(graph));
    if (auto reason =
            CopyAnalysis(*buffers).findObstacleToMoving(op, use::Free))
      for (OpOperand *write : writes)
        placement.addCopy(*write, *reason);
  }
}

BoundaryCopies constmemref::decideBoundaryCopies(
    Placement &placement, const bufferization::BufferizationOptions &options) {
  BoundaryCopies copies;
  for (const TensorGraph &graph : placement.getGraphs()) {
    SmallVector<Operation *> ops;
    walkScope(graph.getScope(), [&](Operation *op) {
      if (isa<FromTensorOp, ToTensorOp>(op) && options.isOpAllowed(op))
        ops.push_back(op);
    });
    if (ops.empty())
      continue;
    if (!placement.mayWorkInPlace(graph.getScope())) {
      for (Operation *op : ops)
        copies.obstacles.try_emplace(op, Obstacle{kNotAnalyzed, op->getLoc()});
      continue;
    }
    redirectOverwrites(ops, graph, placement);
    BufferGraph buffers = placement.buildBufferGraph(graph);
    copies.decide(buffers, /*mayTakeOverFrees=*/true);
  }
  return copies;
}
