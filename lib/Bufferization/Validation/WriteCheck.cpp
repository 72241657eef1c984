//===- WriteCheck.cpp - May this write stay in place? ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Validation/WriteCheck.h"

#include "Bufferization/Validation/Sharing.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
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
  // A slice may be copied onto itself.
  if (auto insertion = getInsertionInto(write))
    return mayShareUnlessItIsSlice(graph, insertion, other.get());
  auto model = models.getOptions().dynCastBufferizableOp(write.getOwner());
  if (model && model.bufferizesToElementwiseAccess(models, {&other, &write}))
    return mayShareExceptElementwise(graph, write.get(), other.get());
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
               ? mayShareUnlessItIsSlice(graph, insertion, source.get())
               : mayShare(graph, destination.get(), source.get())))
        return Obstacle{kOverwritten, op.getLoc()};
    }
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Later uses
//===----------------------------------------------------------------------===//

/// Returns whether the slice of an insertion stays where it is for as long as
/// its `destination` is the same tensor. It does not if a loop moves it.
bool WriteCheck::insertsAtOnePlace(OpOperand &destination) const {
  Value tensor = destination.get();
  return llvm::all_of(destination.getOwner()->getOperands(), [&](Value index) {
    if (isTensor(index) || matchPattern(index, m_Constant()) ||
        graph.getPosition(index) <= graph.getPosition(tensor))
      return true;
    Operation *definition = index.getDefiningOp();
    if (!definition)
      definition = &index.getParentBlock()->front();
    return !order.mayRunAfter(definition, definition, tensor);
  });
}

/// If `use` shows its tensor as a memref, returns an op that may use that
/// memref while or after `write` changes its memory.
Operation *WriteCheck::findLaterUseAsMemRef(OpOperand &write,
                                            OpOperand &use) const {
  auto view = dyn_cast<bufferization::ToBufferOp>(use.getOwner());
  Operation *op = write.getOwner();
  if (!view || graph.isCopied(use) || !order.mayRunAfter(view, op))
    return nullptr;
  if (!memRefs)
    memRefs.emplace(graph.getScope(), calls);
  for (BufferUse later : memRefs->follow(view.getResult()).uses) {
    bool isDuring = op->isAncestor(later.getOwner()) && !op->isAncestor(view);
    if (!later.kinds || !(isDuring || order.mayUseAfter(op, *later.operand)))
      continue;
    // Through a merge, the memref may be from an earlier iteration.
    bool isCurrent = skipViewLikeOps(later.operand->get()) == view.getResult();
    if (!isCurrent || mayShare(graph, use.get(), write.get()))
      return later.getOwner();
  }
  return nullptr;
}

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

  // An insertion needs only what lies outside its slice.
  if (auto insertion = getInsertionInto(use);
      insertion && !graph.isCopied(use) && insertsAtOnePlace(use) &&
      !order.mayBeRunningAt(op, user))
    return mayShareOutsideSlice(graph, insertion, write.get());
  return mayShare(graph, use.get(), write.get());
}

std::optional<Obstacle>
WriteCheck::findLaterUse(OpOperand &write,
                         const SetVector<Value> &sources) const {
  Operation *op = write.getOwner();
  for (Value tensor : findRelatives(sources)) {
    for (OpOperand &use : tensor.getUses()) {
      if (Operation *user = findLaterUseAsMemRef(write, use))
        return Obstacle{"the old value is still in use as a memref",
                        user->getLoc()};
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
WriteCheck::findObstacleToDroppingCopy(OpOperand &operand) const {
  if (auto obstacle = findObstacle(operand))
    return obstacle;
  for (Value tensor : findRelatives(graph.findSources(operand.get()))) {
    for (OpOperand &use : tensor.getUses()) {
      std::optional<Obstacle> obstacle;
      if (&use != &operand && !graph.isCopied(use))
        obstacle = findObstacle(use);
      if (!obstacle)
        continue;
      // The rest only words the reason, as seen from `operand`.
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
