//===- ControlFlow.cpp - Where an op passes its operands ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/ControlFlow.h"

#include "IR/AnyFunction.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::constmemref;

void constmemref::forEachBranchOperand(
    Operation *op,
    function_ref<void(OpOperand &, BlockArgument, unsigned)> visit) {
  auto branch = dyn_cast<BranchOpInterface>(op);
  if (!branch)
    return;
  // The interface of a switch takes linear time for each case. Its operands
  // follow its flag, in the order of the successors.
  unsigned nextOfSwitch = 1;
  for (auto [index, successor] : llvm::enumerate(op->getSuccessors())) {
    if (isa<cf::SwitchOp>(op)) {
      for (BlockArgument argument : successor->getArguments())
        visit(op->getOpOperand(nextOfSwitch++), argument, index);
      continue;
    }
    SuccessorOperands operands = branch.getSuccessorOperands(index);
    for (auto [operand, argument] :
         llvm::zip(operands.getMutableForwardedOperands(),
                   successor->getArguments().drop_front(
                       operands.getProducedOperandCount())))
      visit(operand, argument, index);
  }
}

/// Some loops leave out the edges that a constant trip count rules out.
/// Lowering loses that knowledge, so a verdict must not rest on it.
static void addLoopEdges(Operation *op, ForwardedOperands &edges) {
  bool isExit = op->hasTrait<OpTrait::IsTerminator>();
  auto loop = dyn_cast<LoopLikeOpInterface>(isExit ? op->getParentOp() : op);
  if (!loop || loop->getNumRegions() != 1)
    return;
  MutableArrayRef<OpOperand> sources =
      isExit ? loop.getYieldedValuesMutable().value_or(
                   MutableArrayRef<OpOperand>())
             : loop.getInitsMutable();
  for (auto [source, argument, result] :
       llvm::zip(sources, loop.getRegionIterArgs(), loop->getResults()))
    edges[&source] = {argument, result};
}

ForwardedOperands constmemref::findForwardedOperands(Operation *op) {
  ForwardedOperands edges;
  if (op->getNumSuccessors()) {
    forEachBranchOperand(op, [&](OpOperand &from, BlockArgument to, unsigned) {
      edges[&from] = {to};
    });
    return edges;
  }
  edges = getForwardedByRegions(op);
  addLoopEdges(op, edges);
  return edges;
}

bool constmemref::isControlFlowOperand(OpOperand &use) {
  Operation *op = use.getOwner();
  return isa<RegionBranchOpInterface, BranchOpInterface>(op) ||
         (isa<RegionBranchTerminatorOpInterface>(op) &&
          !isa<FunctionOpInterface>(op->getParentOp()));
}

SmallVector<Value> constmemref::getDefinedValues(Operation *op) {
  SmallVector<Value> values(op->getResults());
  for (Region &region : op->getRegions())
    llvm::append_range(values, region.getArguments());
  return values;
}

bool constmemref::mayLeaveRegion(Operation *op) {
  return op->getBlock() && !op->getNextNode() && !op->getNumSuccessors() &&
         op->mightHaveTrait<OpTrait::IsTerminator>();
}

SmallVector<Value> constmemref::findPossibleReceivers(Operation *op) {
  SmallVector<Value> values = getDefinedValues(op);
  for (Block *successor : op->getSuccessors())
    llvm::append_range(values, successor->getArguments());
  // The parent may be a loop, which hands what is yielded to its next
  // iteration.
  if (mayLeaveRegion(op) && !isa<AnyFunction>(op->getParentOp()))
    llvm::append_range(values, getDefinedValues(op->getParentOp()));
  return values;
}

static bool isStockControlFlow(Operation *op) {
  auto isListed =
      llvm::IsaPred<arith::SelectOp, cf::BranchOp, cf::CondBranchOp,
                    cf::SwitchOp, scf::IfOp, scf::ForOp, scf::WhileOp,
                    scf::IndexSwitchOp, scf::ExecuteRegionOp,
                    affine::AffineForOp, affine::AffineIfOp>;
  return isListed(op) ||
         (op->hasTrait<OpTrait::IsTerminator>() && isListed(op->getParentOp()));
}

bool constmemref::forwardsUnchanged(Operation *op) {
  return isStockControlFlow(op);
}

bool constmemref::forwardsAnyType(Operation *op) {
  return isStockControlFlow(op);
}

bool constmemref::runsRegionOnce(Operation *op) {
  auto loop = dyn_cast<scf::ForallOp>(op);
  if (!loop)
    return op->getName().getStringRef() == "vector.mask";
  for (auto [lower, upper, step] :
       llvm::zip_equal(loop.getMixedLowerBound(), loop.getMixedUpperBound(),
                       loop.getMixedStep())) {
    std::optional<int64_t> first = getConstantIntValue(lower),
                           end = getConstantIntValue(upper),
                           stride = getConstantIntValue(step);
    std::optional<int64_t> second =
        first && stride ? llvm::checkedAdd(*first, *stride) : std::nullopt;
    if (!second || !end || *second < *end)
      return false;
  }
  return true;
}

bool constmemref::runsOnOwnThread(Operation *op) {
  return isStockControlFlow(op);
}
