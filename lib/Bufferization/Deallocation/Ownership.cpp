//===- Ownership.cpp - Which block owns which buffer ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most buffers are done with in the block that allocates them, or are returned
// from there. For the others, upstream does the bookkeeping across blocks. It
// is first shown what it cannot know: which const values keep a buffer alive,
// which buffers the program manages itself, and who owns the result of a call.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Deallocation/Ownership.h"

#include "Bufferization/Deallocation/Addresses.h"
#include "Bufferization/Scaffold.h"
#include "Bufferization/Workarounds/Workarounds.h"
#include "IR/Access/ControlFlow.h"
#include "IR/References.h"
#include "Support/MLIRVersion.h"
#include "Transforms/StockDeallocation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/BufferDeallocationOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SetOperations.h"

using namespace mlir;
using namespace mlir::constmemref;

static constexpr StringLiteral kManual =
    bufferization::BufferizationDialect::kManualDeallocation;

static bool isPlain(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

static bool isConst(Value value) {
  return isa<ConstMemRefType>(value.getType());
}

/// Returns the memrefs that `block` returns from `function`.
static SmallVector<Value> getReturned(Block *block, Operation *function) {
  if (block->getParentOp() != function || !block->hasNoSuccessors())
    return {};
  return llvm::filter_to_vector(block->back().getOperands(), isPlain);
}

//===----------------------------------------------------------------------===//
// The plan
//===----------------------------------------------------------------------===//

OwnershipPlan::OwnershipPlan(const BufferGraph &graph, ManagedBuffers buffers,
                             bool mayCopyConstants)
    : function(graph.getScope()), managed(std::move(buffers)) {
  for (Value value : llvm::make_filter_range(graph.getValues(), isPlain)) {
    Operation *op = value.getDefiningOp();
    Root root{value, managed.roots.contains(value), {}};
    if (isa_and_nonnull<CallOpInterface>(op)) {
      for (Value source : graph.getDirectSources(value)) {
        if (source.getDefiningOp() == op)
          continue;
        root.isManaged &= isPlain(source) || isConst(source);
        root.aliasedOperands.push_back(source);
      }
    } else if (!(graph.getOriginKinds(value) & origin::Owned)) {
      continue;
    }
    roots.push_back(std::move(root));
  }

  auto crossings = graph.findLaterUses([](BufferUse use) {
    return isConst(use.operand->get()) &&
           (isControlFlowOperand(*use.operand) || isInLaterBlock(*use.operand));
  });
  if (llvm::any_of(managed.roots,
                   [&](Value root) { return crossings.contains(root); }))
    constValues = llvm::filter_to_vector(graph.getValues(), isConst);

  // If a result is sometimes a constant and sometimes new, upstream copies the
  // constant, so that callers can always free it.
  for (auto [type, kinds] :
       llvm::zip_equal(cast<AnyFunction>(function).getResultTypes(),
                       graph.getCalls().get(function).results))
    copiesConstant.push_back(mayCopyConstants && isa<BaseMemRefType>(type) &&
                             kinds & origin::Owned &&
                             kinds & origin::Constant &&
                             !(kinds & (origin::Global | origin::Unknown)));
  // The checker cannot see that the constant is always copied. A waiver must
  // not cover anything else, though.
  if (llvm::is_contained(copiesConstant, true))
    for (auto op : function->getRegion(0).getOps<func::ReturnOp>())
      if (!op->hasAttr(ConstDialect::kAllowAttrName) &&
          llvm::none_of(op.getOperands(), [&](Value value) {
            return isConst(value) ||
                   (isPlain(value) && graph.isBorrowed(value));
          }))
        waived.push_back(op);
}

bool OwnershipPlan::isNeeded() const {
  DenseSet<Value> returned;
  for (Block &block : function->getRegion(0))
    for (Value value : getReturned(&block, function))
      if (Value root = skipViewLikeOps(value); root.getParentBlock() == &block)
        returned.insert(root);
  return crossesBlocks() || !llvm::set_is_subset(managed.roots, returned);
}

/// Builds, right after `root`, the condition under which the function owns it.
static Value buildIsOwned(OpBuilder &builder, const OwnershipPlan::Root &root) {
  builder.setInsertionPointAfterValue(root.value);
  Location loc = root.value.getLoc();
  Value initial = createFlag(builder, loc, root.isManaged);
  if (!root.isManaged)
    return initial;
  Value owned = initial;
  for (Value operand : root.aliasedOperands) {
    if (isConst(operand))
      operand = BorrowOp::create(builder, loc, operand);
    Value same = buildIsSameAllocation(builder, loc, root.value, operand);
    owned = builder.createOrFold<arith::AndIOp>(
        loc, arith::XOrIOp::create(builder, loc, same, initial), owned);
  }
  return owned;
}

//===----------------------------------------------------------------------===//
// Within blocks
//===----------------------------------------------------------------------===//

void constmemref::addOwnershipWithinBlocks(const OwnershipPlan &plan) {
  struct Owned {
    SmallVector<Value> buffers, conditions;
  };
  llvm::MapVector<Block *, Owned> blocks;
  OpBuilder builder(plan.function->getContext());
  for (const OwnershipPlan::Root &root : plan.roots) {
    if (!root.isManaged)
      continue;
    Value buffer = root.value;
    Owned &owned = blocks[buffer.getParentBlock()];
    owned.conditions.push_back(buildIsOwned(builder, root));
    // A callee may return a view, and only a whole allocation can be freed.
    auto type = dyn_cast<MemRefType>(buffer.getType());
    builder.setInsertionPoint(&buffer.getParentBlock()->back());
    if (buffer.getDefiningOp<CallOpInterface>() && type && type.isStrided())
      buffer = memref::ExtractStridedMetadataOp::create(builder,
                                                        buffer.getLoc(), buffer)
                   .getBaseBuffer();
    owned.buffers.push_back(buffer);
  }
  for (auto &[block, owned] : blocks) {
    builder.setInsertionPoint(&block->back());
    bufferization::DeallocOp::create(builder, block->back().getLoc(),
                                     owned.buffers, owned.conditions,
                                     getReturned(block, plan.function));
  }
}

//===----------------------------------------------------------------------===//
// Across blocks
//===----------------------------------------------------------------------===//

/// Returns whether upstream, with our workarounds, takes `op`. These are the
/// preconditions that it checks only while it is already changing the function.
static bool isSupported(Operation *op) {
  if (isa<bufferization::DeallocOp>(op))
    return false;
  bool hasKnownEffects = isa<MemoryEffectOpInterface, CallOpInterface>(op) ||
                         op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
  if (!hasKnownEffects)
    return canHideUnknownEffects(op);
  if (isa<scf::ReduceOp>(op))
    return llvm::none_of(op->getOperands(), isPlain);
  if (isa<cf::CondBranchOp, cf::SwitchOp, RegionBranchOpInterface,
          bufferization::BufferDeallocationOpInterface>(op))
    return true;
  if (!op->hasTrait<OpTrait::IsTerminator>()) {
    // Upstream follows memrefs through such an op only by its interface.
    bool hasRegionFlow = op->getNumRegions() > 1 ||
                         (op->getNumRegions() == 1 && op->getNumResults() > 0);
    return !hasRegionFlow || (llvm::none_of(op->getOperands(), isPlain) &&
                              llvm::none_of(getDefinedValues(op), isPlain));
  }
  if (op->getNumSuccessors())
    return isa<BranchOpInterface>(op) && op->getNumSuccessors() == 1;
  // Before any other kind of terminator, upstream frees nothing.
  return isa<RegionBranchTerminatorOpInterface>(op) ||
         llvm::none_of(*op->getBlock(), [](Operation &other) {
           return llvm::any_of(other.getResults(), isPlain);
         });
}

Operation *constmemref::findUnsupportedOp(Operation *function) {
  if (!isa<func::FuncOp>(function))
    return function;
  Operation *unsupported = nullptr;
  walkScope(function, [&](Operation *op) {
    if (!unsupported && !isSupported(op))
      unsupported = op;
  });
  return unsupported;
}

/// Makes each const value cross from block to block as a plain memref.
static void borrowAcrossBlocks(ArrayRef<Value> values) {
  AccessModel model;
  SetVector<Value> inputs;
  SmallVector<OpOperand *> forwarded;
  for (Value value : values) {
    for (OpOperand &use : value.getUses()) {
      if (!isControlFlowOperand(use))
        continue;
      forwarded.push_back(&use);
      inputs.insert_range(model.get(use).aliases);
    }
  }

  OpBuilder builder(values.front().getContext());
  for (Value value : values) {
    builder.setInsertionPointAfterValue(value);
    if (inputs.contains(value)) {
      value.setType(dropConst(value.getType()));
      auto view = CastOp::create(builder, value.getLoc(), value);
      value.replaceAllUsesExcept(view, view);
      value = view;
    }
    Value borrow;
    for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
      if (!isInLaterBlock(use))
        continue;
      if (!borrow)
        borrow = BorrowOp::create(builder, value.getLoc(), value);
      OpBuilder atUse(use.getOwner());
      use.set(CastOp::create(atUse, value.getLoc(), borrow));
    }
  }
  for (OpOperand *use : forwarded) {
    builder.setInsertionPoint(use->getOwner());
    use->set(BorrowOp::create(builder, use->get().getLoc(), use->get()));
  }
}

/// Gives each branch with two ways out a block of its own, so that what is dead
/// on both is freed before it, and once. Canonicalization merges them again.
static void splitOffBranches(Operation *function) {
  SmallVector<cf::CondBranchOp> branches;
  function->walk([&](cf::CondBranchOp op) { branches.push_back(op); });
  for (cf::CondBranchOp branch : branches) {
    Block *block = branch->getBlock(), *tail = block->splitBlock(branch);
    auto builder = OpBuilder::atBlockEnd(block);
    cf::BranchOp::create(builder, branch.getLoc(), tail);
  }
}

/// Says that we added `manual_deallocation`, so that `removeScaffold` keeps the
/// program's own.
static constexpr StringLiteral kAddedAttrName = "const_scaffold.added";

/// Tells upstream to leave an allocation or a free alone.
static void markManual(Operation *op) {
  if (op->hasAttr(kManual))
    return;
  op->setAttr(kManual, UnitAttr::get(op->getContext()));
  op->setAttr(kAddedAttrName, UnitAttr::get(op->getContext()));
}

/// Tells upstream who owns each root, and which results it must not copy.
static void addScaffold(const OwnershipPlan &plan) {
  walkScope(plan.function, [&](Operation *op) {
    if (hasEffect<MemoryEffects::Free>(op))
      markManual(op);
  });
  OpBuilder builder(plan.function->getContext());
  for (const OwnershipPlan::Root &root : plan.roots) {
    if (root.isManaged && root.aliasedOperands.empty())
      continue;
    Operation *op = root.value.getDefiningOp();
    if (!isa<CallOpInterface>(op)) {
      markManual(op);
      continue;
    }
    Value owned = buildIsOwned(builder, root);
    scaffold::OwnOp::create(builder, op->getLoc(), {}, {root.value, owned});
  }

  for (Operation *op : plan.waived)
    op->setAttr(ConstDialect::kAllowAttrName,
                builder.getStringAttr("a constant is copied first"));
  // A dummy use makes upstream keep `value` alive to the end of `block`. The
  // clean-up erases it.
  for (auto [value, block] : plan.managed.keptUntil) {
    builder.setInsertionPoint(block->getTerminator());
    memref::ExtractAlignedPointerAsIndexOp::create(builder, value.getLoc(),
                                                   value);
  }
  for (auto op : plan.function->getRegion(0).getOps<func::ReturnOp>()) {
    builder.setInsertionPoint(op);
    for (OpOperand &use : op->getOpOperands())
      if (Value value = use.get();
          isPlain(value) && !plan.copiesConstant[use.getOperandNumber()])
        use.set(scaffold::HandOverOp::create(builder, value.getLoc(),
                                             value.getType(), value)
                    ->getResult(0));
  }
}

static void removeScaffold(Operation *function) {
  function->walk([&](Operation *op) {
    if (op->removeAttr(kAddedAttrName))
      op->removeAttr(kManual);
    if (isa<scaffold::HandOverOp>(op))
      op->replaceAllUsesWith(op->getOperands());
    if (isa<scaffold::HandOverOp, scaffold::OwnOp>(op))
      op->erase();
  });
}

LogicalResult
constmemref::addOwnershipAcrossBlocks(const OwnershipPlan &plan,
                                      SymbolTableCollection &symbolTables) {
  // Beside such an op, only a result that must be copied crosses blocks.
  if (Operation *unsupported = findUnsupportedOp(plan.function)) {
    InFlightDiagnostic error = emitError(plan.function->getLoc());
    error << "cannot deallocate: this function returns either a constant or a "
             "new buffer; copy the constant before it is returned";
    error.attachNote(unsupported->getLoc())
        << "deallocation cannot add that copy, because of '"
        << unsupported->getName() << "'";
    return error;
  }
  auto function = cast<func::FuncOp>(plan.function);
  addScaffold(plan);
  expandSwitches(function);
  if (!plan.constValues.empty())
    borrowAcrossBlocks(plan.constValues);
  splitOffBranches(function);
  renameResultsAcrossBlocks(function);
  auto standIns = cutJoins(function);
  renameBranchOperands(function);
  auto hidden = hideUnknownEffects(function);

  function->setAttr(kViewsHandledAttrName,
                    UnitAttr::get(function.getContext()));
  LogicalResult result = bufferization::deallocateBuffersOwnershipBased(
      function, {}, symbolTables);
  function->removeAttr(kViewsHandledAttrName);

  restoreUnknownEffects(hidden);
  restoreJoins(standIns);
  repairAffineLoops(function);
  removeScaffold(function);
  return result;
}
