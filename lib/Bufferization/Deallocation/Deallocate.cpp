//===- Deallocate.cpp - Deallocation that knows const ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   %m = memref.alloc()                     %m = memref.alloc()
//   %c = const.cast %m                =>    %c = const.cast %m
//   func.call @read(%c)                     func.call @read(%c)
//                                           memref.dealloc %m
//
// For each function:
//
//   1. Manageable.h    decides which buffers the pass frees, and warns of leaks
//   2. Ownership.h     lists, at the end of each block, those that it may own
//   3. PlaceFrees.h    frees each of those after its last use
//
// Step 1 is done for all functions before the first is changed.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/ArgumentClaims.h"
#include "Bufferization/Deallocation/Addresses.h"
#include "Bufferization/Deallocation/Ownership.h"
#include "Bufferization/Deallocation/PlaceFrees.h"
#include "Bufferization/Scaffold.h"
#include "Bufferization/Workarounds/Workarounds.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "IR/ShieldAlarm.h"
#include "Transforms/Erase/ViewResults.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTDEALLOCATEPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

static bool mayCopyConstants(const Function &function, bool externalMayOwn) {
  return !externalMayOwn || isFromBufferization(function.op);
}

/// Clones a returned constant if the function has unknown callers or its
/// address is taken. Such callers free each result that is not an argument.
static void copyConstantsForUnseenCallers(ModuleOp module,
                                          bool externalMayOwn) {
  CallSummaries calls(module);
  for (const Function &function : calls.getCallGraph().getFunctions()) {
    if (!function.isDefined || !mayCopyConstants(function, externalMayOwn) ||
        (!function.hasUnknownCallers && !function.isAddressTaken))
      continue;
    for (auto op : function.op->getRegion(0).getOps<func::ReturnOp>()) {
      OpBuilder builder(op);
      for (auto [use, kinds] :
           llvm::zip(op->getOpOperands(), calls.get(function.op).results))
        if (isa<BaseMemRefType>(use.get().getType()) &&
            kinds == origin::Constant)
          use.set(
              bufferization::CloneOp::create(builder, op.getLoc(), use.get()));
    }
  }
}

static void warnOfMixedResults(const Function &function,
                               const CallSummary &summary) {
  for (auto [index, kinds] : llvm::enumerate(summary.results))
    if (isa<BaseMemRefType>(function.op.getResultTypes()[index]) &&
        function.hasUnknownCallers && kinds & origin::Owned &&
        kinds & (origin::Global | origin::Unknown))
      emitWarning(function.op->getLoc())
          << "result " << index << " is never freed, because callers cannot "
          << "tell when it is a new buffer";
}

static SmallVector<OwnershipPlan, 0> makePlans(CallSummaries &calls,
                                               bool externalMayOwn) {
  std::optional<ExternalOwners> externalOwners;
  if (externalMayOwn)
    externalOwners.emplace(calls.getFlow());
  SmallVector<OwnershipPlan, 0> plans;
  for (const Function &function : calls.getCallGraph().getFunctions()) {
    if (!function.isDefined)
      continue;
    warnOfMixedResults(function, calls.get(function.op));
    BufferGraph graph(function.op, calls);
    OwnershipPlan plan(
        graph,
        findManagedBuffers(graph, calls.getFlow(),
                           findUnsupportedOp(function.op),
                           externalOwners ? &*externalOwners : nullptr),
        mayCopyConstants(function, externalMayOwn));
    if (plan.isNeeded())
      plans.push_back(std::move(plan));
  }
  return plans;
}

namespace {
struct DeallocatePass
    : constmemref::impl::ConstDeallocatePassBase<DeallocatePass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<LLVM::LLVMDialect, scaffold::ScaffoldDialect>();
  }

  void runOnOperation() override {
    // `--const-to-llvm` runs this pass, and must work in a context with no
    // shield.
    ModuleOp module = getOperation();
    ShieldAlarm &alarm = ShieldAlarm::get(&getContext());
    if (failed(alarm.checkUnchanged(module)) || failed(prepare(module)) ||
        failed(deallocate(module)) || failed(expandStridedClones(module)))
      return signalPassFailure();
    dropBufferizationMarks(module);
    alarm.acceptChanges();
  }

private:
  LogicalResult prepare(ModuleOp module);
  LogicalResult deallocate(ModuleOp module);
};
} // namespace

LogicalResult DeallocatePass::prepare(ModuleOp module) {
  WalkResult tensors = module.walk([](Operation *op) {
    if (!isa<FromTensorOp, ToTensorOp>(op))
      return WalkResult::advance();
    emitError(op->getLoc()) << "cannot deallocate around '" << op->getName()
                            << "'; run '--const-bufferize' first";
    return WalkResult::interrupt();
  });
  // With `external-may-own`, a result that may have been const before erasure
  // is left unfreed, so it need not be rejected.
  if (tensors.wasInterrupted() ||
      (!externalMayOwn && failed(checkNoErasedViewResults(module))))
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
  copyConstantsForUnseenCallers(module, externalMayOwn);
  return success();
}

/// Folds the conditions of the new frees. This calls the utilities, because the
/// shield would hide the types from a nested `--cse`, and check a program that
/// is half deallocated.
static void cleanUp(Operation *function,
                    const FrozenRewritePatternSet &patterns) {
  auto config =
      GreedyRewriteConfig()
          .setUseTopDownTraversal()
          .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal);
  (void)applyPatternsGreedily(function, patterns, config);
  IRRewriter rewriter(function);
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, function);
  (void)applyPatternsGreedily(function, patterns, config);
}

static FrozenRewritePatternSet getCanonicalizations(MLIRContext *context) {
  RewritePatternSet patterns(context);
  for (Dialect *dialect : context->getLoadedDialects())
    dialect->getCanonicalizationPatterns(patterns);
  for (RegisteredOperationName name : context->getRegisteredOperations())
    name.getCanonicalizationPatterns(patterns, context);
  return patterns;
}

LogicalResult DeallocatePass::deallocate(ModuleOp module) {
  CallSummaries calls(module);
  SmallVector<OwnershipPlan, 0> plans = makePlans(calls, externalMayOwn);
  if (plans.empty())
    return success();

  SmallVector<Argument> promised = findKeptPromises(module);
  bool useAllocatedPointers = needsAllocatedPointers(module);
  DenseSet<Operation *> existingDeallocs;
  module.walk(
      [&](bufferization::DeallocOp op) { existingDeallocs.insert(op); });
  SymbolTableCollection symbolTables;
  for (const OwnershipPlan &plan : plans) {
    for (Operation *free : plan.managed.replacedFrees)
      free->erase();
    if (!plan.crossesBlocks())
      addOwnershipWithinBlocks(plan);
    else if (failed(addOwnershipAcrossBlocks(plan, symbolTables)))
      return failure();
  }
  // Upstream has replaced the ops that have regions, so the order in `calls` no
  // longer knows which ops are asynchronous. Its summaries still hold.
  ProgramAnalysis rebuilt(module);
  const ExecutionOrder &order = rebuilt.getOrder();
  FrozenRewritePatternSet patterns = getCanonicalizations(&getContext());
  for (const OwnershipPlan &plan : plans) {
    placeFrees(BufferGraph(plan.function, calls), order, existingDeallocs);
    if (failed(resolveAddresses(plan.function, useAllocatedPointers)))
      return failure();
    cleanUp(plan.function, patterns);
  }
  // To the checker, a new conditional free can look like a free of an argument.
  // Drop each promise that it accepted before and now rejects.
  dropBrokenPromises(module, promised, Evidence::Promise);
  dropStaleInferences(module);
  return success();
}
