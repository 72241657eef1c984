//===- DeallocationBugs.cpp - Around deallocation -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Workarounds/Workarounds.h"

#include "Bufferization/Scaffold.h"
#include "IR/References.h"
#include "Support/MLIRVersion.h"
#include "Transforms/Utils/BufferCopies.h"
#include "mlir/Analysis/Liveness.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace mlir::constmemref;

bool constmemref::isInLaterBlock(OpOperand &use) {
  return !use.get().getParentBlock()->findAncestorOpInBlock(*use.getOwner());
}

void constmemref::expandSwitches(Operation *function) {
  SmallVector<cf::SwitchOp> switches;
  function->walk([&](cf::SwitchOp op) { switches.push_back(op); });
  for (cf::SwitchOp op : switches) {
    Location loc = op.getLoc();
    Value flag = op.getFlag();
    OpBuilder builder(op);
    for (auto [i, target] : llvm::enumerate(op.getCaseDestinations())) {
      Value label = arith::ConstantOp::create(
          builder, loc,
          builder.getIntegerAttr(flag.getType(),
                                 op.getCaseValuesAttr().getValues<APInt>()[i]));
      Value matches = arith::CmpIOp::create(
          builder, loc, arith::CmpIPredicate::eq, flag, label);
      Block *rest = op->getBlock()->splitBlock(op);
      builder.setInsertionPointAfterValue(matches);
      cf::CondBranchOp::create(builder, loc, matches, target,
                               op.getCaseOperands(i), rest, ValueRange());
      builder.setInsertionPoint(op);
    }
    cf::BranchOp::create(builder, loc, op.getDefaultDestination(),
                         op.getDefaultOperands());
    op.erase();
  }
}

/// Returns all branches but the first into each block.
static SmallVector<BlockOperand *> findJoiningEdges(Operation *function) {
  SmallVector<BlockOperand *> edges;
  function->walk([&](Region *region) {
    DenseSet<Block *> entered;
    for (Block *block : getBlocksSortedByDominance(*region))
      if (block->getNumSuccessors())
        for (BlockOperand &edge : block->back().getBlockOperands())
          if (!entered.insert(edge.get()).second)
            edges.push_back(&edge);
  });
  return edges;
}

SmallVector<std::pair<Block *, Block *>>
constmemref::cutJoins(Operation *function) {
  SmallVector<BlockOperand *> edges = findJoiningEdges(function);
  if (edges.empty())
    return {};
  Liveness liveness(function);
  OpBuilder builder(function->getContext());
  SmallVector<std::pair<Block *, Block *>> standIns;
  for (BlockOperand *edge : edges) {
    Block *head = edge->get();
    Location loc = edge->getOwner()->getLoc();
    Block *standIn = builder.createBlock(
        head->getParent(), head->getParent()->end(), head->getArgumentTypes(),
        SmallVector<Location>(head->getNumArguments(), loc));
    scaffold::DeadEndOp::create(
        builder, loc, {},
        llvm::filter_to_vector(liveness.getLiveIn(head), [](Value value) {
          return isa<BaseMemRefType>(value.getType());
        }));
    edge->set(standIn);
    standIns.emplace_back(standIn, head);
  }
  return standIns;
}

void constmemref::restoreJoins(ArrayRef<std::pair<Block *, Block *>> standIns) {
  for (auto [standIn, head] : standIns) {
    standIn->replaceAllUsesWith(head);
    standIn->erase();
  }
}

bool constmemref::canHideUnknownEffects(Operation *op) {
  return !op->getNumRegions() && !op->getNumSuccessors() &&
         op->isRegistered() && llvm::none_of(op->getOperandTypes(), isBuffer) &&
         (!op->hasTrait<OpTrait::IsTerminator>() || isUnreachableOp(op));
}

SmallVector<std::pair<Operation *, Operation *>>
constmemref::hideUnknownEffects(Operation *function) {
  SmallVector<std::pair<Operation *, Operation *>> standIns;
  function->walk([&](Operation *op) {
    if (isa<MemoryEffectOpInterface, CallOpInterface>(op) ||
        !canHideUnknownEffects(op))
      return;
    OpBuilder builder(op);
    Operation *standIn =
        isUnreachableOp(op)
            ? scaffold::DeadEndOp::create(builder, op->getLoc(), {}, {})
                  .getOperation()
            : UnrealizedConversionCastOp::create(builder, op->getLoc(),
                                                 op->getResultTypes(),
                                                 op->getOperands());
    op->replaceAllUsesWith(standIn);
    op->setOperands({});
    op->remove();
    standIns.emplace_back(standIn, op);
  });
  return standIns;
}

void constmemref::restoreUnknownEffects(
    ArrayRef<std::pair<Operation *, Operation *>> standIns) {
  for (auto [standIn, op] : standIns) {
    OpBuilder(standIn).insert(op)->setOperands(standIn->getOperands());
    standIn->replaceAllUsesWith(op);
    standIn->erase();
  }
}

void constmemref::renameResultsAcrossBlocks(Operation *function) {
  function->walk([](RegionBranchOpInterface op) {
    OpBuilder builder(op);
    builder.setInsertionPointAfter(op);
    for (Value result : op->getResults()) {
      if (llvm::none_of(result.getUses(), isInLaterBlock))
        continue;
      auto renamed = UnrealizedConversionCastOp::create(
          builder, op.getLoc(), result.getType(), result);
      result.replaceAllUsesExcept(renamed.getResult(0), renamed);
    }
  });
}

void constmemref::renameBranchOperands(Operation *function) {
  function->walk([](BranchOpInterface branch) {
    OpBuilder builder(branch);
    for (OpOperand &operand : branch->getOpOperands()) {
      Value memref = operand.get();
      if (isa<BaseMemRefType>(memref.getType()) && !memref.hasOneUse())
        operand.set(UnrealizedConversionCastOp::create(builder, branch.getLoc(),
                                                       memref.getType(), memref)
                        .getResult(0));
    }
  });
}

void constmemref::repairAffineLoops(Operation *function) {
  function->walk([](affine::AffineForOp loop) {
    loop.getProperties().operandSegmentSizes.back() =
        static_cast<int32_t>(loop.getNumResults());
  });
}

LogicalResult constmemref::expandStridedClones(ModuleOp module) {
  WalkResult result = module.walk([](bufferization::CloneOp clone) {
    auto type = dyn_cast<MemRefType>(clone.getType());
    if (!type ||
        alwaysFits(MemRefType(MemRefType::Builder(type).setLayout({})), type))
      return WalkResult::advance();
    OpBuilder builder(clone);
    Value source = castBuffer(builder, clone.getLoc(), clone.getInput(), type);
    FailureOr<Value> copy = copyBuffer(builder, clone.getLoc(), source,
                                       bufferization::BufferizationOptions());
    if (failed(copy))
      return WalkResult::interrupt();
    clone.replaceAllUsesWith(*copy);
    clone.erase();
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
