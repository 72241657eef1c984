//===- InsertCopies.cpp - Making each copy an op --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   tensor.insert %x into %t[%i]    =>    %own = alloc_tensor() copy(%t)
//                                         tensor.insert %x into %own[%i]
//
// After this every op works in place, as One-Shot's rewrite takes for granted.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/BoundaryCopies.h"
#include "Bufferization/OneShot/Models.h"
#include "Bufferization/OneShot/Steps.h"
#include "Bufferization/Workarounds/Workarounds.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/Interfaces/MaskingOpInterface.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::AllocTensorOp;
using bufferization::BufferizationOptions;
using bufferization::BufferizationState;

namespace {
struct PlannedCopy {
  OpOperand *operand;
  /// If the op only makes a view, that is copied instead: it may be smaller.
  Value view;
  bool keepsContents;
  Obstacle reason;
};

struct AllInPlace : bufferization::AnalysisState {
  using AnalysisState::AnalysisState;
  bool isInPlace(OpOperand &) const override { return true; }
};
} // namespace

/// Returns the result of the op if all that it does is make a view of
/// `operand`.
static Value getSoleView(OpOperand &operand, const TensorGraph &graph) {
  const TensorUse &use = graph.getUse(operand);
  Operation *op = operand.getOwner();
  if (use.writes || use.reads || use.links.size() != 1 || op->getNumRegions() ||
      graph.getCallee(op) || llvm::count_if(op->getOperands(), isTensor) != 1)
    return {};
  Value view = use.links.front().to;
  return view.getDefiningOp() == op && isa<RankedTensorType>(view.getType())
             ? view
             : Value();
}

/// Returns whether the copy of `operand` keeps its buffer from structured ops
/// that only need some place for their results. Those may take the copy as
/// their destination, or the tensor that was copied.
static bool servesUnreadDestination(OpOperand &operand,
                                    const TensorGraph &graph,
                                    const Placement &placement) {
  auto isUnread = [&](OpOperand *use) {
    return isa<linalg::LinalgOp>(use->getOwner()) && !graph.isCopied(*use) &&
           graph.getUse(*use).writes && !graph.needsContents(*use);
  };
  const TensorUse &use = graph.getUse(operand);
  if (use.writes)
    return placement.getReason(operand).reason == kUsedAsDestination &&
           llvm::any_of(llvm::make_pointer_range(operand.get().getUses()),
                        isUnread);
  return llvm::any_of(use.links, [&](const TensorLink &link) {
    SmallVector<OpOperand *> writes = placement.findOverwrites(link.to, graph);
    return !writes.empty() && llvm::all_of(writes, isUnread);
  });
}

static SmallVector<PlannedCopy> planCopies(const Placement &placement) {
  SmallVector<PlannedCopy> copies;
  for (const TensorGraph &graph : placement.getGraphs()) {
    for (OpOperand *operand : graph.getOperands()) {
      if (!graph.isCopied(*operand))
        continue;
      copies.push_back({operand, getSoleView(*operand, graph),
                        graph.needsContents(*operand),
                        placement.getReason(*operand)});
      if (copies.back().keepsContents &&
          servesUnreadDestination(*operand, graph, placement))
        copies.back().reason.remedy =
            "'--linalg-generalize-named-ops --linalg-fuse-elementwise-ops' "
            "first may remove this copy, by giving an op a destination of its "
            "own";
    }
  }
  return copies;
}

static FailureOr<AllocTensorOp> insertCopy(const PlannedCopy &planned) {
  Operation *op = planned.operand->getOwner();
  Value source = planned.view ? planned.view : planned.operand->get();
  OpBuilder builder(op);
  if (planned.view)
    builder.setInsertionPointAfter(op);
  else if (isa<scf::InParallelOp, vector::MaskingOpInterface>(
               op->getParentOp()))
    builder.setInsertionPoint(op->getParentOp());
  FailureOr<AllocTensorOp> copy = copyTensor(builder, op->getLoc(), source);
  if (failed(copy))
    return failure();
  if (planned.view)
    source.replaceAllUsesExcept(copy->getResult(), *copy);
  else
    planned.operand->set(copy->getResult());
  return copy;
}

/// Runs each op's `resolveConflicts`. The two loops are skipped, since they
/// would copy yielded tensors that are proved safe. Our two ops are resolved
/// already.
static LogicalResult runConflictHooks(Operation *module,
                                      BufferizationOptions options,
                                      const BufferizationState &state) {
  options.opFilter.denyOperation([](Operation *op) {
    return isa<scf::ForOp, scf::WhileOp, FromTensorOp, ToTensorOp>(op);
  });
  return bufferization::insertTensorCopies(module, AllInPlace(options), state);
}

LogicalResult constmemref::insertCopies(Operation *module, Placement &placement,
                                        const BufferizationOptions &options,
                                        const BufferizationState &state,
                                        OnCopy onCopy) {
  BoundaryCopies boundary = decideBoundaryCopies(placement, options);

  // Upstream cannot find the buffer type of a block argument, which it needs
  // for a new tensor. So all copies start out with contents, and those that
  // need none become empty tensors after `bufferizeBlockArguments`.
  SmallVector<AllocTensorOp> withoutContents;
  for (const PlannedCopy &planned : planCopies(placement)) {
    FailureOr<AllocTensorOp> copy = insertCopy(planned);
    if (failed(copy))
      return failure();
    if (planned.keepsContents)
      onCopy(*copy, planned.reason);
    else
      withoutContents.push_back(*copy);
  }
  for (Operation *free : boundary.takenFrees)
    free->erase();
  for (auto &[op, obstacle] : boundary.obstacles) {
    if (obstacle)
      onCopy(op, *obstacle);
    if (failed(resolveBoundaryOp(op, obstacle.has_value(), options)))
      return failure();
  }
  if (failed(bufferizeBlockArguments(module, options, state)))
    return failure();

  for (AllocTensorOp copy : withoutContents) {
    OpBuilder builder(copy);
    FailureOr<Value> empty = bufferization::allocateTensorForShapedValue(
        builder, copy.getLoc(), copy.getCopy(), options, state, /*copy=*/false);
    if (failed(empty))
      return failure();
    copy.replaceAllUsesWith(*empty);
    copy.erase();
  }
  return runConflictHooks(module, options, state);
}
