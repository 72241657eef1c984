//===- Bufferize.cpp - One-Shot Bufferize, with what const adds -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One-Shot does the bufferization. Around it, in order:
//
//   1. Workarounds.h      reshapes the input that One-Shot mishandles
//   2. exposeUpdates      shows it the writes to a clone of a tensor
//   3. its analysis       decides which tensors share a buffer
//   4. findMissedCopies   adds the copies that it forgets
//   5. its rewrite        turns tensors into memrefs
//   6. Workarounds.h      repairs calls, and erases needless copies
//   7. TensorArguments    copies a read-only argument that is returned, and
//                         marks the arguments that are only read
//   8. elideClones        removes the clones that are not needed
//   9. TensorArguments    gives the marked arguments a const type
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/Bufferization/Transforms/Bufferize.h"
#include "Bufferization/ElideClones.h"
#include "Bufferization/OneShot/CopyRemarks.h"
#include "Bufferization/OneShot/Models.h"
#include "Bufferization/Scaffold.h"
#include "Bufferization/Workarounds/Workarounds.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Transforms/Bufferize.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTBUFFERIZEPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::BufferizationState;
using bufferization::LayoutMapOption;
using bufferization::OneShotBufferizationOptions;

namespace {
struct BufferizePass
    : constmemref::impl::ConstBufferizePassBase<BufferizePass> {
  using Base::Base;

  /// Takes `options` in place of those that the pass would build.
  BufferizePass(const OneShotBufferizationOptions &options, bool explains)
      : hostOptions(options) {
    // The steps around One-Shot read these from the pass.
    explain = explains;
    allowReturnAllocsFromLoops = options.allowReturnAllocsFromLoops;
    bufferizeFunctionBoundaries = options.bufferizeFunctionBoundaries;
    copyBeforeWrite = options.copyBeforeWrite;
    noAnalysisFuncFilter = options.noAnalysisFuncFilter;
    testAnalysisOnly = options.testAnalysisOnly;
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<scaffold::ScaffoldDialect>();
  }

  void runOnOperation() override;

private:
  bool isUnanalyzed(func::FuncOp function) {
    return function && llvm::is_contained(noAnalysisFuncFilter,
                                          function.getSymName().str());
  }

  LogicalResult checkOptions();
  FailureOr<OneShotBufferizationOptions> getOptions();
  LogicalResult resolveConflicts(ModuleOp module,
                                 OneShotBufferizationOptions options,
                                 BufferizationState &state,
                                 CopyRemarks &remarks);
  LogicalResult bufferize(ModuleOp module,
                          const OneShotBufferizationOptions &options,
                          CopyRemarks &remarks);
  LogicalResult runOnModule(ModuleOp module,
                            const OneShotBufferizationOptions &options);

  std::optional<OneShotBufferizationOptions> hostOptions;
};
} // namespace

static std::optional<LayoutMapOption> parseLayouts(StringRef name) {
  return llvm::StringSwitch<std::optional<LayoutMapOption>>(name)
      .Case("infer-layout-map", LayoutMapOption::InferLayoutMap)
      .Case("identity-layout-map", LayoutMapOption::IdentityLayoutMap)
      .Case("fully-dynamic-layout-map", LayoutMapOption::FullyDynamicLayoutMap)
      .Default(std::nullopt);
}

LogicalResult BufferizePass::checkOptions() {
  auto reject = [&](StringRef message) -> LogicalResult {
    return emitError(getOperation().getLoc(), message);
  };
  if (mustInferMemorySpace && useEncodingForMemorySpace)
    return reject("'must-infer-memory-space' excludes "
                  "'use-encoding-for-memory-space'");
  if (copyBeforeWrite && testAnalysisOnly)
    return reject("'copy-before-write' excludes 'test-analysis-only'");
  if ((printConflicts || dumpAliasSets) && !testAnalysisOnly)
    return reject("'print-conflicts' and 'dump-alias-sets' need "
                  "'test-analysis-only'");
  if (!noAnalysisFuncFilter.empty() && !bufferizeFunctionBoundaries)
    return reject(
        "'no-analysis-func-filter' needs 'bufferize-function-boundaries'");
  if (!parseLayouts(functionBoundaryTypeConversion))
    return reject("'function-boundary-type-conversion' must be "
                  "'infer-layout-map', 'identity-layout-map' or "
                  "'fully-dynamic-layout-map'");
  if (auto layouts = parseLayouts(unknownTypeConversion);
      !layouts || layouts == LayoutMapOption::InferLayoutMap)
    return reject("'unknown-type-conversion' must be 'identity-layout-map' or "
                  "'fully-dynamic-layout-map'");
  if (bufferAlignment && (!llvm::isPowerOf2_64(bufferAlignment) ||
                          !llvm::isUInt<32>(bufferAlignment)))
    return reject("'buffer-alignment' must be 0 or a power of two below 2^32");
  return success();
}

FailureOr<OneShotBufferizationOptions> BufferizePass::getOptions() {
  if (failed(checkOptions()))
    return failure();
  if (hostOptions) {
    OneShotBufferizationOptions options = *hostOptions;
    options.copyBeforeWrite = false;
    options.noAnalysisFuncFilter = {};
    // A filter that allows only some ops has to allow ours too.
    if (!options.opFilter.isOpAllowed(getOperation()))
      options.opFilter.allowDialect<scaffold::ScaffoldDialect>();
    return options;
  }

  using Heuristic = OneShotBufferizationOptions::AnalysisHeuristic;
  auto heuristic =
      llvm::StringSwitch<std::optional<Heuristic>>(analysisHeuristic)
          .Case("bottom-up", Heuristic::BottomUp)
          .Case("top-down", Heuristic::TopDown)
          .Case("bottom-up-from-terminators",
                Heuristic::BottomUpFromTerminators)
          .Case("fuzzer", Heuristic::Fuzzer)
          .Default(std::nullopt);
  if (!heuristic)
    return emitError(getOperation().getLoc())
           << "unknown 'analysis-heuristic' '" << analysisHeuristic << "'";

  OneShotBufferizationOptions options;
  options.allowReturnAllocsFromLoops = allowReturnAllocsFromLoops;
  options.allowUnknownOps = allowUnknownOps;
  options.analysisFuzzerSeed = analysisFuzzerSeed;
  options.analysisHeuristic = *heuristic;
  options.bufferAlignment = bufferAlignment;
  options.bufferizeFunctionBoundaries = bufferizeFunctionBoundaries;
  options.checkParallelRegions = checkParallelRegions;
  options.dumpAliasSets = dumpAliasSets;
  options.printConflicts = printConflicts;
  options.testAnalysisOnly = testAnalysisOnly;
  options.setFunctionBoundaryTypeConversion(
      *parseLayouts(functionBoundaryTypeConversion));
  if (mustInferMemorySpace)
    options.defaultMemorySpaceFn = [](TensorType) { return std::nullopt; };
  if (useEncodingForMemorySpace)
    options.defaultMemorySpaceFn = [](TensorType type) {
      auto ranked = dyn_cast<RankedTensorType>(type);
      return ranked ? ranked.getEncoding() : Attribute();
    };
  if (parseLayouts(unknownTypeConversion) == LayoutMapOption::IdentityLayoutMap)
    options.unknownTypeConverterFn = [](TensorType type, Attribute space,
                                        const auto &) {
      return bufferization::getMemRefTypeWithStaticIdentityLayout(type, space);
    };
  for (const std::string &dialect : dialectFilter)
    options.opFilter.allowDialect(StringRef(dialect));
  if (!dialectFilter.empty())
    options.opFilter.allowDialect<scaffold::ScaffoldDialect>();
  return options;
}

static LogicalResult insertCopy(const MissedCopy &missed,
                                const OneShotBufferizationOptions &options,
                                const BufferizationState &state,
                                CopyRemarks *remarks) {
  Operation *op =
      missed.use ? missed.use->getOwner() : missed.result.getOwner();
  Value tensor = missed.use ? missed.use->get() : Value(missed.result);
  SmallVector<OpOperand *> uses = {missed.use};
  OpBuilder builder(op);
  if (!missed.use) {
    uses = llvm::to_vector(llvm::make_pointer_range(tensor.getUses()));
    builder.setInsertionPointAfter(op);
  }
  FailureOr<Value> copy = bufferization::allocateTensorForShapedValue(
      builder, op->getLoc(), tensor, options, state, missed.keepsContents);
  if (failed(copy))
    return failure();
  for (OpOperand *use : uses)
    use->set(*copy);
  if (remarks)
    remarks->add(copy->getDefiningOp(), missed.obstacle);
  return success();
}

/// Runs One-Shot's analysis, and makes each copy that is needed an op.
LogicalResult BufferizePass::resolveConflicts(
    ModuleOp module, OneShotBufferizationOptions options,
    BufferizationState &state, CopyRemarks &remarks) {
  if (!noAnalysisFuncFilter.empty())
    options.opFilter.denyOperation([&](Operation *op) {
      return isUnanalyzed(dyn_cast<func::FuncOp>(op)) ||
             isUnanalyzed(op->getParentOfType<func::FuncOp>());
    });

  SmallVector<Operation *> takenFrees;
  bufferization::OneShotAnalysisState analysis(module, options);
  allowTakingOverFrees(analysis, takenFrees);
  if (failed(bufferizeFunctionBoundaries
                 ? bufferization::analyzeModuleOp(module, analysis)
                 : bufferization::analyzeOp(module, analysis)))
    return failure();
  if (testAnalysisOnly)
    return success();
  for (Operation *free : takenFrees)
    free->erase();

  CallSummaries calls(module);
  auto buildGraphs = [&] {
    TensorGraphs graphs;
    for (auto function : module.getOps<func::FuncOp>())
      if (!function.isExternal())
        graphs[function] =
            std::make_unique<BufferGraph>(function, calls, &analysis);
    return graphs;
  };
  if (explain)
    remarks.addConflicts(buildGraphs(), analysis);
  if (failed(bufferization::insertTensorCopies(module, analysis, state)))
    return failure();

  // The analysis has no decision for the operand of a new copy. That reads as
  // "not in place", which is just what a copy is.
  for (const MissedCopy &copy :
       findMissedCopies(buildGraphs(), calls, analysis))
    if (failed(insertCopy(copy, options, state, explain ? &remarks : nullptr)))
      return failure();
  return success();
}

LogicalResult
BufferizePass::bufferize(ModuleOp module,
                         const OneShotBufferizationOptions &options,
                         CopyRemarks &remarks) {
  bool analyzes = !copyBeforeWrite && !testAnalysisOnly;
  if (analyzes && allowReturnAllocsFromLoops)
    sinkEmptyTensors(module, options);
  // This step adds `to_buffer` ops, which a filter may leave in place.
  bool removesToBuffer =
      hostOptions ? hostOptions->opFilter.isOpAllowed(module)
                  : dialectFilter.empty() ||
                        llvm::is_contained(dialectFilter, "bufferization");
  if (analyzes && removesToBuffer)
    exposeUpdates(module, options);

  if (analyzes && bufferizeFunctionBoundaries)
    defineBlockArguments(module);

  BufferizationState state;
  if (failed(copyBeforeWrite
                 ? copyBeforeEachWrite(module, options, state)
                 : resolveConflicts(module, options, state, remarks)))
    return failure();
  if (testAnalysisOnly)
    return success();
  for (auto function : module.getOps<func::FuncOp>())
    if (!copyBeforeWrite && isUnanalyzed(function) &&
        failed(copyBeforeEachWrite(function, options, state)))
      return failure();
  if (explain)
    remarks.addOthers(module);

  // Conflicts are ops of their own by now, so a call copies only for a layout.
  SmallVector<memref::CopyOp> layoutCopies;
  OneShotBufferizationOptions recording = options;
  recording.memCpyFn = [&](OpBuilder &builder, Location loc, Value from,
                           Value to) -> LogicalResult {
    if (options.memCpyFn)
      return options.createMemCpy(builder, loc, from, to);
    auto copy = memref::CopyOp::create(builder, loc, from, to);
    // The op that is being bufferized still stands behind what replaces it.
    if (isa_and_nonnull<func::CallOp>(copy->getNextNode()) &&
        to.getDefiningOp() == copy->getPrevNode() && loc == from.getLoc())
      layoutCopies.push_back(copy);
    return success();
  };
  if (failed(bufferizeFunctionBoundaries
                 ? bufferization::bufferizeModuleOp(module, recording, state)
                 : bufferization::bufferizeOp(module, recording, state)))
    return failure();
  eraseNeedlessLayoutCopies(layoutCopies);
  adaptRecursiveCalls(module);
  eraseSelfCopies(module);
  return success();
}

LogicalResult
BufferizePass::runOnModule(ModuleOp module,
                           const OneShotBufferizationOptions &options) {
  // Upstream dereferences the missing default when it converts a signature.
  if (mustInferMemorySpace && bufferizeFunctionBoundaries)
    for (auto function : module.getOps<func::FuncOp>())
      if (bufferization::hasTensorSemantics(function))
        return emitError(function.getLoc(),
                         "cannot infer the memory spaces of a signature");

  // One-Shot recurses without end on a cycle, which unreachable code may have.
  IRRewriter rewriter(module);
  (void)eraseUnreachableBlocks(rewriter, module->getRegions());

  CopyRemarks remarks;
  auto onCopy = [&](Operation *copy, Obstacle obstacle) {
    if (explain)
      remarks.add(copy, obstacle);
  };
  TensorArguments arguments(module);
  LogicalResult result = bufferize(module, options, remarks);
  arguments.restoreAttributes();
  if (succeeded(result))
    result = arguments.copyReturned(options, onCopy);
  if (succeeded(result) && !testAnalysisOnly) {
    // A clone of an immutable argument is the easiest to elide.
    arguments.mark();
    elideClones(module, onCopy);
    arguments.makeConst();
  }
  if (explain)
    remarks.finish(module, /*quiet=*/failed(result));
  return result;
}

void BufferizePass::runOnOperation() {
  FailureOr<OneShotBufferizationOptions> options = getOptions();
  if (failed(options))
    return signalPassFailure();

  // Across function boundaries, One-Shot does not enter a nested module.
  SmallVector<ModuleOp> modules;
  getOperation()->walk([&](ModuleOp module) {
    if (bufferizeFunctionBoundaries || module == getOperation())
      modules.push_back(module);
  });
  for (ModuleOp module : modules)
    if (failed(runOnModule(module, *options)))
      return signalPassFailure();
}

std::unique_ptr<Pass> constmemref::createConstBufferizePassWith(
    const OneShotBufferizationOptions &options, bool explain) {
  return std::make_unique<BufferizePass>(options, explain);
}
