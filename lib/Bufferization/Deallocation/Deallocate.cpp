//===- Deallocate.cpp - Deallocation that knows const ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's ownership-based deallocation does the bookkeeping across blocks:
//
//   %m = memref.alloc()                     %m = memref.alloc()
//   %c = const.cast %m                =>    %c = const.cast %m
//   func.call @read(%c)                     func.call @read(%c)
//                                           memref.dealloc %m
//
// This pass first shows it what it cannot know: which const values keep a
// buffer alive, which buffers the program manages itself, and who owns the
// result of a call. A `Plan` holds those answers for one function.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/ArgumentClaims.h"
#include "Bufferization/Copies/CopyAnalysis.h"
#include "Bufferization/Deallocation/LowerDeallocs.h"
#include "Bufferization/Deallocation/Manageable.h"
#include "Bufferization/Scaffold.h"
#include "Bufferization/Workarounds/Workarounds.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "Support/MLIRVersion.h"
#include "Transforms/Erase/ViewResults.h"
#include "Transforms/StockDeallocation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/Passes.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTDEALLOCATEPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

/// Memory that the function must not free, and cannot tell from its own.
static constexpr OriginKinds kNotOwned = origin::Global | origin::Unknown;
static constexpr StringLiteral kManual =
    bufferization::BufferizationDialect::kManualDeallocation;

static bool isPlain(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

static bool isConst(Value value) {
  return isa<ConstMemRefType>(value.getType());
}

//===----------------------------------------------------------------------===//
// Const values that keep a buffer alive
//===----------------------------------------------------------------------===//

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

//===----------------------------------------------------------------------===//
// Preparing a function
//===----------------------------------------------------------------------===//

namespace {
/// What upstream must be told about one function. It is worked out for all of
/// them before the first is changed.
class Plan {
public:
  Plan(func::FuncOp function, CallSummaries &calls);

  /// Returns whether the function owns a buffer, or must come to own one.
  bool isNeeded() const { return needed; }

  LogicalResult apply(SymbolTableCollection &symbolTables);

  func::FuncOp function;

private:
  void planRoot(Value root, const BufferGraph &graph, FlowAnalysis &flow);
  void planReturns(const CallSummary &summary, const BufferGraph &graph);
  void planKeptBuffers(BufferGraph &graph);
  void markCallResults();

  /// A result of a call, which is owned if it is none of `unless`.
  struct CallResult {
    Value value;
    bool mayBeOwned;
    SmallVector<Value> unless;
  };

  bool needed = false, viewsCrossBlocks = false;
  SmallVector<Value> constValues;
  /// The allocations and frees that upstream must leave alone.
  SetVector<Operation *> manual;
  SmallVector<CallResult> callResults;
  /// The returned values that upstream must not copy.
  SmallVector<OpOperand *> handedOver;
  /// The returns that get `const.allow`.
  SmallVector<Operation *> waived;
  /// Each memref must be alive at the end of its block here.
  SetVector<std::pair<Value, Block *>> keptUntil;
};
} // namespace

void Plan::planRoot(Value root, const BufferGraph &graph, FlowAnalysis &flow) {
  OriginKinds kinds = graph.getOriginKinds(root);
  bool managed = kinds & origin::Owned && !(kinds & kNotOwned);
  if (managed) {
    Aliases aliases = graph.follow(root, /*intoClones=*/false);
    managed = canManage(root, aliases, graph, flow);
    for (BufferUse use : aliases.uses)
      viewsCrossBlocks |=
          managed && isConst(use.operand->get()) &&
          (isControlFlowOperand(*use.operand) || isInLaterBlock(*use.operand));
  }
  needed |= managed;

  Operation *op = root.getDefiningOp();
  if (!isa_and_nonnull<CallOpInterface>(op)) {
    if (kinds & origin::Owned && !managed)
      manual.insert(op);
    return;
  }
  CallResult result{root, managed, {}};
  for (Value source : graph.getDirectSources(root)) {
    if (source.getDefiningOp() == op)
      continue;
    result.mayBeOwned &= isPlain(source) || isConst(source);
    result.unless.push_back(source);
  }
  callResults.push_back(result);
}

void Plan::planReturns(const CallSummary &summary, const BufferGraph &graph) {
  bool copiesConstant = false;
  for (auto [index, kinds] : llvm::enumerate(summary.results)) {
    if (!isa<BaseMemRefType>(function.getResultTypes()[index]))
      continue;
    if (kinds & origin::Owned && kinds & kNotOwned)
      emitWarning(function.getLoc())
          << "result " << index << " is never freed, because callers cannot "
          << "tell when it is a new buffer";
    // If a result is sometimes a constant and sometimes new, upstream may
    // copy the constant, so that callers can always free it.
    if (kinds & origin::Owned && kinds & origin::Constant &&
        !(kinds & kNotOwned)) {
      needed = copiesConstant = true;
      continue;
    }
    for (auto op : function.getOps<func::ReturnOp>())
      handedOver.push_back(&op->getOpOperand(index));
  }
  // The checker cannot see that the constant is always copied. A waiver must
  // not cover anything else, though.
  for (auto op : function.getOps<func::ReturnOp>())
    if (copiesConstant && !op->hasAttr(ConstDialect::kAllowAttrName) &&
        llvm::none_of(op.getOperands(), [&](Value value) {
          return isConst(value) || (isPlain(value) && graph.isBorrowed(value));
        }))
      waived.push_back(op);
}

/// An external function may keep a buffer, and use it in a later block.
void Plan::planKeptBuffers(BufferGraph &graph) {
  CopyAnalysis analysis(graph);
  for (Value value : graph.getValues()) {
    Region *region = value.getParentRegion();
    if (!isPlain(value) || region->hasOneBlock() ||
        skipViewLikeOps(value) != value)
      continue;
    for (Operation *call :
         analysis.findUsesOfKeptReference(graph.follow(value),
                                          /*forTensor=*/false))
      if (graph.getOrder().isDefinedAt(value, call))
        keptUntil.insert(
            {value, region->findAncestorBlockInRegion(*call->getBlock())});
  }
}

Plan::Plan(func::FuncOp function, CallSummaries &calls) : function(function) {
  BufferGraph graph(function, calls);
  for (Value value : graph.getValues()) {
    if (isConst(value))
      constValues.push_back(value);
    else if (isPlain(value))
      planRoot(value, graph, calls.getFlow());
  }
  planReturns(calls.get(function), graph);
  planKeptBuffers(graph);
  walkScope(function, [&](Operation *op) {
    if (hasEffect<MemoryEffects::Free>(op))
      manual.insert(op);
  });
  manual.remove_if([](Operation *op) { return op->hasAttr(kManual); });
}

void Plan::markCallResults() {
  for (auto &[value, mayBeOwned, unless] : callResults) {
    if (mayBeOwned && unless.empty())
      continue;
    OpBuilder builder(value.getContext());
    builder.setInsertionPointAfterValue(value);
    Location loc = value.getLoc();
    Value initial = createFlag(builder, loc, mayBeOwned);
    Value owned = initial;
    for (Value operand : mayBeOwned ? ArrayRef(unless) : ArrayRef<Value>()) {
      if (isConst(operand))
        operand = BorrowOp::create(builder, loc, operand);
      Value same = buildIsSameAllocation(builder, loc, value, operand);
      owned = builder.createOrFold<arith::AndIOp>(
          loc, arith::XOrIOp::create(builder, loc, same, initial), owned);
    }
    scaffold::OwnOp::create(builder, loc, {}, {value, owned});
  }
}

/// Gives each branch with two ways out a block of its own, so that what is dead
/// on both is freed before it, and once. Canonicalization merges them again.
static void splitOffBranches(func::FuncOp function) {
  SmallVector<cf::CondBranchOp> branches;
  function.walk([&](cf::CondBranchOp op) { branches.push_back(op); });
  for (cf::CondBranchOp branch : branches) {
    Block *block = branch->getBlock(), *tail = block->splitBlock(branch);
    auto builder = OpBuilder::atBlockEnd(block);
    cf::BranchOp::create(builder, branch.getLoc(), tail);
  }
}

LogicalResult Plan::apply(SymbolTableCollection &symbolTables) {
  // Upstream rebuilds ops, so those to restore are marked rather than listed.
  constexpr StringLiteral kAdded = "const_scaffold.added";
  auto unit = UnitAttr::get(function.getContext());
  for (Operation *op : manual) {
    op->setAttr(kManual, unit);
    op->setAttr(kAdded, unit);
  }
  for (Operation *op : waived)
    op->setAttr(
        ConstDialect::kAllowAttrName,
        StringAttr::get(op->getContext(), "a constant is copied first"));
  // These uses go in the clean-up, since nothing uses their results.
  for (auto [value, block] : keptUntil) {
    auto builder = OpBuilder::atBlockTerminator(block);
    memref::ExtractAlignedPointerAsIndexOp::create(builder, value.getLoc(),
                                                   value);
  }
  expandSwitches(function);
  markCallResults();
  for (OpOperand *use : handedOver) {
    OpBuilder builder(use->getOwner());
    Value value = use->get();
    use->set(scaffold::HandOverOp::create(builder, value.getLoc(),
                                          value.getType(), value)
                 ->getResult(0));
  }
  if (viewsCrossBlocks)
    borrowAcrossBlocks(constValues);
  splitOffBranches(function);
  renameResultsAcrossBlocks(function);
  auto standIns = cutBranchLoops(function);
  renameBranchOperands(function);
  auto hidden = hideUnknownEffects(function);

  function->setAttr(kViewsHandledAttrName, unit);
  LogicalResult result = bufferization::deallocateBuffersOwnershipBased(
      function, {}, symbolTables);
  function->removeAttr(kViewsHandledAttrName);

  restoreUnknownEffects(hidden);
  restoreBranchLoops(standIns);
  repairAffineLoops(function);
  function.walk([&](Operation *op) {
    if (op->removeAttr(kAdded))
      op->removeAttr(kManual);
    if (isa<scaffold::HandOverOp>(op))
      op->replaceAllUsesWith(op->getOperands());
    if (isa<scaffold::HandOverOp, scaffold::OwnOp>(op))
      op->erase();
  });
  return result;
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

static SmallVector<func::FuncOp> findDefinitions(ModuleOp module) {
  SmallVector<func::FuncOp> functions;
  module.walk([&](func::FuncOp function) {
    if (!function.isExternal())
      functions.push_back(function);
  });
  return functions;
}

/// Clones a returned constant if the function has unknown callers or its
/// address is taken. Such callers free each result that is not an argument.
static void copyConstantsForUnseenCallers(ModuleOp module) {
  CallSummaries calls(module);
  for (func::FuncOp function : findDefinitions(module)) {
    const Function &record = *calls.getCallGraph().lookup(function);
    if (!record.hasUnknownCallers && !record.isAddressTaken)
      continue;
    for (auto op : function.getOps<func::ReturnOp>()) {
      OpBuilder builder(op);
      for (auto [use, kinds] :
           llvm::zip_equal(op->getOpOperands(), calls.get(function).results))
        if (isPlain(use.get()) && kinds == origin::Constant)
          use.set(
              bufferization::CloneOp::create(builder, op.getLoc(), use.get()));
    }
  }
}

namespace {
struct DeallocatePass
    : constmemref::impl::ConstDeallocatePassBase<DeallocatePass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<LLVM::LLVMDialect, scaffold::ScaffoldDialect>();
  }

  void runOnOperation() override {
    if (failed(deallocate(getOperation())) ||
        failed(expandStridedClones(getOperation())))
      signalPassFailure();
  }

private:
  LogicalResult deallocate(ModuleOp module);
};
} // namespace

LogicalResult DeallocatePass::deallocate(ModuleOp module) {
  WalkResult tensors = module.walk([](Operation *op) {
    if (!isa<FromTensorOp, ToTensorOp>(op))
      return WalkResult::advance();
    emitError(op->getLoc()) << "cannot deallocate around '" << op->getName()
                            << "'; run '--const-bufferize' first";
    return WalkResult::interrupt();
  });
  if (tensors.wasInterrupted() || failed(checkNoErasedViewResults(module)))
    return failure();

  if (canExpandReallocs(module)) {
    OpPassManager expand(ModuleOp::getOperationName());
    expand.addPass(memref::createExpandReallocPass({/*emitDeallocs=*/false}));
    if (failed(runPipeline(expand, module)))
      return failure();
  }
  // Upstream does not visit a block that no path leads to.
  IRRewriter rewriter(module);
  (void)eraseUnreachableBlocks(rewriter, module->getRegions());
  copyConstantsForUnseenCallers(module);

  CallSummaries calls(module);
  SmallVector<Plan, 0> plans;
  for (func::FuncOp function : findDefinitions(module))
    if (Plan plan(function, calls); plan.isNeeded())
      plans.push_back(std::move(plan));

  if (plans.empty())
    return success();

  SmallVector<Argument> promised = findKeptPromises(module);
  bool addressesMove = hidesMovedAddress(module);
  OpPassManager cleanUp(func::FuncOp::getOperationName());
  cleanUp.addPass(createCanonicalizerPass());
  SymbolTableCollection symbolTables;
  for (Plan &plan : plans)
    if (failed(plan.apply(symbolTables)))
      return failure();
  // Upstream has rebuilt the ops with regions, so `calls` no longer knows
  // tasks.
  ProgramAnalysis rebuilt(module);
  const ExecutionOrder &order = rebuilt.getOrder();
  for (Plan &plan : plans) {
    lowerDeallocs(BufferGraph(plan.function, calls), order);
    if (failed(resolveAddresses(plan.function, addressesMove)) ||
        failed(runPipeline(cleanUp, plan.function)))
      return failure();
    // As a pass, this would run without types, and check a half-done program.
    DominanceInfo dominance;
    eliminateCommonSubExpressions(rewriter, dominance, plan.function);
    if (failed(runPipeline(cleanUp, plan.function)))
      return failure();
  }
  // The new conditional frees can look like frees of an argument. So a promise
  // goes where it no longer checks.
  dropBrokenPromises(module, promised, Evidence::Promise);
  dropStaleInferences(module);
  return success();
}
