//===- WriteCheck.cpp - May this write stay in place? ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Validation/WriteCheck.h"

#include "Bufferization/Validation/Sharing.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

static constexpr StringLiteral kNotWritable = "the tensor is not writable";
static constexpr StringLiteral kOverwritten =
    "the buffer is overwritten while this value is needed";

/// Returns all tensors that may ever have a buffer of one of `sources`.
SetVector<Value>
WriteCheck::findRelatives(const SetVector<Value> &sources) const {
  SetVector<Value> roots = sources;
  for (Value source : sources)
    if (Operation *op = source.getDefiningOp(); op && graph.getCallee(op))
      roots.insert_range(llvm::make_filter_range(op->getResults(), isTensor));
  return graph.findDerived(std::move(roots));
}

//===----------------------------------------------------------------------===//
// The other operands of the op
//===----------------------------------------------------------------------===//

bool WriteCheck::mayClobber(OpOperand &write, OpOperand &other) const {
  if (graph.writes(other))
    return mayShare(graph, write.get(), other.get());
  if (!graph.needsContents(other))
    return false;
  // A source that lies in the slice has its size, so it is copied onto itself.
  if (auto insertion = getInsertionInto(write))
    return mayShareOutsideSlice(graph, insertion, other.get());
  auto model = models.getOptions().dynCastBufferizableOp(write.getOwner());
  if (model && model.bufferizesToElementwiseAccess(models, {&other, &write}))
    return mayShareOutOfStep(graph, write.get(), other.get());
  return mayShare(graph, write.get(), other.get());
}

std::optional<Obstacle> WriteCheck::findOtherOperand(OpOperand &write) const {
  Operation *op = write.getOwner();
  for (OpOperand &other : op->getOpOperands())
    if (&other != &write && isTensor(other.get()) && !graph.isCopied(other) &&
        mayClobber(write, other))
      return Obstacle{"another operand may have the same buffer", op->getLoc()};
  return std::nullopt;
}

/// The insertions that end an iteration of `scf.forall` run in any order, and
/// their destinations cannot be copied. So it is a source that must give way.
std::optional<Obstacle>
WriteCheck::findParallelInsertion(OpOperand &source) const {
  if (getInsertionInto(source))
    return std::nullopt;
  for (Operation &op : *source.getOwner()->getBlock()) {
    for (OpOperand &destination : op.getOpOperands()) {
      auto insertion = getInsertionInto(destination);
      if (insertion &&
          (&op == source.getOwner()
               ? mayShareOutsideSlice(graph, insertion, source.get())
               : mayShare(graph, destination.get(), source.get())))
        return Obstacle{kOverwritten, op.getLoc()};
    }
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Later uses
//===----------------------------------------------------------------------===//

/// Returns whether `use` may look at memory that `write` has changed by then.
bool WriteCheck::isNeededAfter(OpOperand &write, OpOperand &use) const {
  Operation *op = write.getOwner(), *user = use.getOwner();
  // A loop takes its initial values before its body runs.
  Operation *start = entersLoop(use) && user->isAncestor(op) ? user : op;
  if (!graph.needsContents(use) || !order.mayUseAfter(start, use))
    return false;

  // An insertion gives its slice the contents that its source has already.
  if (getInsertionInto(write) && !order.isAsynchronous(op)) {
    OpOperand &source = cast<SubsetInsertionOpInterface>(op).getSourceOperand();
    if (use.get() == source.get() && !graph.isCopied(source))
      return false;
  }

  // An insertion that follows in the same iteration needs only what lies
  // outside its slice.
  if (auto insertion = getInsertionInto(use);
      insertion && !graph.isCopied(use)) {
    Operation *anchor = isa<scf::InParallelOp>(user->getParentOp())
                            ? user->getParentOp()
                            : user;
    Operation *before = anchor->getBlock()->findAncestorOpInBlock(*op);
    if (before && before->isBeforeInBlock(anchor) &&
        !order.mayBeRunningAt(op, anchor))
      return mayShareOutsideSlice(graph, insertion, write.get());
  }
  return mayShare(graph, use.get(), write.get());
}

std::optional<Obstacle>
WriteCheck::findLaterUse(OpOperand &write,
                         const SetVector<Value> &sources) const {
  Operation *op = write.getOwner();
  for (Value tensor : findRelatives(sources)) {
    for (OpOperand &use : tensor.getUses()) {
      if (!isNeededAfter(write, use))
        continue;
      Operation *user = use.getOwner();
      if (user == op || order.alwaysRunsBefore(user, op))
        return Obstacle{"each iteration needs the old value", tensor.getLoc()};
      return Obstacle{"the old value is read again", user->getLoc()};
    }
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Other threads
//===----------------------------------------------------------------------===//

/// Threads may share the tensors that their loop is given as operands, of which
/// each updates its own part. They may not share any other from outside.
std::optional<Obstacle> WriteCheck::findOtherThread(OpOperand &write) const {
  Operation *op = write.getOwner();
  if (!models.getOptions().checkParallelRegions)
    return std::nullopt;
  for (Operation *parallel : order.getParallelAncestors(op)) {
    if (parallel == op)
      continue;
    SetVector<Value> sources;
    sources.insert(write.get());
    for (size_t i = 0; i < sources.size(); ++i) {
      Value source = sources[i];
      if (!parallel->isAncestor(source.getParentRegion()->getParentOp()))
        return Obstacle{"other threads may have the same buffer",
                        parallel->getLoc()};
      for (const TensorLink *link : graph.getLinksInto(source))
        if (link->from->getOwner() != parallel)
          sources.insert(link->from->get());
    }
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// The whole check
//===----------------------------------------------------------------------===//

std::optional<Obstacle> WriteCheck::findObstacle(OpOperand &operand) const {
  if (isa<scf::InParallelOp>(operand.getOwner()->getParentOp()))
    return findParallelInsertion(operand);
  if (!graph.writes(operand))
    return std::nullopt;
  SetVector<Value> sources = graph.findSources(operand.get());
  for (Value source : sources)
    if (graph.isReadOnlyRoot(source))
      return Obstacle{kNotWritable, source.getLoc()};
  if (auto obstacle = findLaterUse(operand, sources))
    return obstacle;
  if (auto obstacle = findOtherOperand(operand))
    return obstacle;
  return findOtherThread(operand);
}

std::optional<Obstacle>
WriteCheck::findObstacleAround(OpOperand &operand) const {
  if (auto obstacle = findObstacle(operand))
    return obstacle;
  for (Value tensor : findRelatives(graph.findSources(operand.get()))) {
    for (OpOperand &use : tensor.getUses()) {
      std::optional<Obstacle> obstacle;
      if (&use != &operand && !graph.isCopied(use))
        obstacle = findObstacle(use);
      if (!obstacle)
        continue;
      bool comesFirst =
          order.alwaysRunsBefore(operand.getOwner(), use.getOwner());
      if (graph.writes(operand) && use.get() == operand.get() && comesFirst)
        return Obstacle{"the old value is used as a destination",
                        use.getOwner()->getLoc()};
      if (obstacle->reason == kNotWritable)
        return obstacle;
      return Obstacle{kOverwritten, use.getOwner()->getLoc()};
    }
  }
  return std::nullopt;
}
