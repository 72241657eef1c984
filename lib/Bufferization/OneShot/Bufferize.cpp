//===- Bufferize.cpp - One-Shot Bufferize, with what const adds -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// We decide which tensors share a buffer, and One-Shot does the rewrite. For
// each module, from the innermost outwards:
//
//   1. CheckInput.cpp     refuses what cannot be bufferized
//   2. prepare            reshapes yields, globals, clones and snapshots
//   3. Placement          chooses the copies, and proves the writes in place
//   4. insertCopies       makes each copy an op, and branches pass buffers
//   5. One-Shot's rewrite turns tensors into memrefs
//   6. Workarounds.h      repairs calls, and erases needless copies
//   7. LayoutCasts.cpp    checks strides before a cast to a denser layout
//   8. TensorArguments    copies a read-only argument that is returned, and
//                         marks the arguments that are only read
//   9. elideClones        removes the clones that are not needed
//  10. TensorArguments    gives the marked arguments a const type
//  11. ExternalOwners.h   marks our own buffers that external code gets
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/Bufferization/Transforms/Bufferize.h"
#include "Bufferization/Copies/ElideClones.h"
#include "Bufferization/Deallocation/ExternalOwners.h"
#include "Bufferization/OneShot/CopyRemarks.h"
#include "Bufferization/OneShot/Steps.h"
#include "Bufferization/Scaffold.h"
#include "Bufferization/Workarounds/Workarounds.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "ConstMemRef/Transforms/Bufferize.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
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
    bufferizeFunctionBoundaries = options.bufferizeFunctionBoundaries;
    copyBeforeWrite = options.copyBeforeWrite;
    noAnalysisFuncFilter = options.noAnalysisFuncFilter;
    testAnalysisOnly = options.testAnalysisOnly;
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<cf::ControlFlowDialect, scaffold::ScaffoldDialect,
                    tensor::TensorDialect>();
  }

  void runOnOperation() override;

private:
  bool isAnalyzed(Operation *op);
  LogicalResult checkOptions();
  FailureOr<OneShotBufferizationOptions> getOptions();
  LogicalResult prepare(Operation *module,
                        const OneShotBufferizationOptions &options,
                        OnCopy onCopy);
  LogicalResult runStockAnalysis(Operation *module,
                                 OneShotBufferizationOptions options);
  LogicalResult resolveConflicts(Operation *module,
                                 const OneShotBufferizationOptions &options,
                                 const BufferizationState &state, OnCopy onCopy,
                                 ReliedPremises &reliedPremises);
  LogicalResult runOnModule(Operation *module,
                            OneShotBufferizationOptions options);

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

/// Returns whether the filter allows only some ops. Nobody lists the module.
static bool hasAllowList(const OneShotBufferizationOptions &options,
                         ModuleOp module) {
  return !options.opFilter.isOpAllowed(module);
}

FailureOr<OneShotBufferizationOptions> BufferizePass::getOptions() {
  if (failed(checkOptions()))
    return failure();
  if (hostOptions) {
    OneShotBufferizationOptions options = *hostOptions;
    options.copyBeforeWrite = false;
    options.noAnalysisFuncFilter = {};
    // A filter that allows only some ops has to allow ours too.
    if (hasAllowList(options, getOperation()))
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

bool BufferizePass::isAnalyzed(Operation *op) {
  auto function = dyn_cast<func::FuncOp>(op);
  if (!function)
    function = op->getParentOfType<func::FuncOp>();
  return !copyBeforeWrite &&
         !(function && llvm::is_contained(noAnalysisFuncFilter,
                                          function.getSymName().str()));
}

LogicalResult BufferizePass::prepare(Operation *module,
                                     const OneShotBufferizationOptions &options,
                                     OnCopy onCopy) {
  if (failed(checkBufferizable(
          module, options, [&](Operation *op) { return isAnalyzed(op); })) ||
      failed(lowerPacking(module, options)) ||
      failed(mergeYields(module, options)))
    return failure();
  if (!copyBeforeWrite && noAnalysisFuncFilter.empty())
    reuseDeadInputs(module, options);
  makeGlobalsForConstants(module, options);
  if (failed(lowerMLProgramGlobals(module, options)))
    return failure();
  // The other steps are optional, and add ops that a filter may leave in place.
  bool removesOwnOps =
      hostOptions ? !hasAllowList(*hostOptions, getOperation())
                  : dialectFilter.empty() ||
                        (llvm::is_contained(dialectFilter, "bufferization") &&
                         llvm::is_contained(dialectFilter, "const"));

  if (!removesOwnOps)
    return success();
  returnConstantsInPlace(module, options);
  // This needs to see the snapshots of clones, which the next step replaces.
  moveSnapshotsIntoDefaultSpace(module, options, onCopy);
  if (!copyBeforeWrite)
    exposeUpdates(module, options);
  return success();
}

/// One-Shot's own analysis takes up to the fourth power of a function's size.
/// It runs only to print its decisions, or to refuse a loop that yields a new
/// buffer.
LogicalResult
BufferizePass::runStockAnalysis(Operation *module,
                                OneShotBufferizationOptions options) {
  SetVector<Operation *> keptAway = findScopesToKeepFromAnalysis(module);
  options.opFilter.denyOperation([&](Operation *op) {
    return !isAnalyzed(op) || keptAway.contains(op) ||
           keptAway.contains(
               op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>());
  });
  bufferization::OneShotAnalysisState analysis(module, options);
  return bufferizeFunctionBoundaries
             ? bufferization::analyzeModuleOp(asOneShotModule(module), analysis)
             : bufferization::analyzeOp(module, analysis);
}

static bool hasLoopOverTensors(Operation *module) {
  return module
      ->walk([](LoopLikeOpInterface loop) {
        return llvm::any_of(loop.getInits(), isTensor) ? WalkResult::interrupt()
                                                       : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Decides on the copies, and makes each of them an op.
LogicalResult
BufferizePass::resolveConflicts(Operation *module,
                                const OneShotBufferizationOptions &options,
                                const BufferizationState &state, OnCopy onCopy,
                                ReliedPremises &reliedPremises) {
  if (!options.allowReturnAllocsFromLoops && !copyBeforeWrite &&
      hasLoopOverTensors(module) && failed(runStockAnalysis(module, options)))
    return failure();
  CallSummaries calls(module);
  Placement placement(module, calls, options,
                      [&](Operation *scope) { return isAnalyzed(scope); });
  if (failed(placement.place()) ||
      failed(insertCopies(module, placement, options, state, onCopy)))
    return failure();
  reliedPremises = calls.reliedPremises;
  return success();
}

/// Turns the tensors of `module`, which all work in place, into memrefs.
static LogicalResult rewrite(Operation *module,
                             const OneShotBufferizationOptions &options,
                             BufferizationState &state, OnCopy onCopy) {
  markExistingCasts(module);
  if (options.bufferizeFunctionBoundaries) {
    keepShapesOfCallResults(module, options);
    dropWritableAttributes(module);
  }
  // Conflicts are ops of their own by now, so a call copies only for a layout.
  SmallVector<memref::CopyOp> layoutCopies;
  OneShotBufferizationOptions recording = options;
  recording.allocationFn = [&](OpBuilder &builder, Location loc,
                               MemRefType type, ValueRange sizes, unsigned) {
    return allocateForLayout(builder, loc, type, sizes, options);
  };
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
  if (failed(options.bufferizeFunctionBoundaries
                 ? bufferization::bufferizeModuleOp(asOneShotModule(module),
                                                    recording, state)
                 : bufferization::bufferizeOp(module, recording, state)))
    return failure();
  eraseNeedlessLayoutCopies(layoutCopies);
  adaptRecursiveCalls(module);
  eraseSelfCopies(module);
  return validateLayoutCasts(module, options, onCopy);
}

LogicalResult BufferizePass::runOnModule(Operation *module,
                                         OneShotBufferizationOptions options) {
  // The modules inside are done.
  options.opFilter.denyOperation([module](Operation *op) {
    return op != module &&
           op->getParentWithTrait<OpTrait::SymbolTable>() != module;
  });

  // Upstream's models crash on a global that is no tensor.
  options.opFilter.denyOperation([](Operation *op) {
    if (auto global = dyn_cast<ml_program::GlobalOp>(op))
      return !isa<TensorType>(global.getType());
    return false;
  });
  // Upstream dereferences the missing default when it converts a signature.
  auto lacksSpace = [&](Type type) {
    auto tensor = dyn_cast<TensorType>(type);
    return tensor && !options.defaultMemorySpaceFn(tensor);
  };
  for (auto function : module->getRegion(0).getOps<func::FuncOp>())
    if (bufferizeFunctionBoundaries &&
        (llvm::any_of(function.getArgumentTypes(), lacksSpace) ||
         llvm::any_of(function.getResultTypes(), lacksSpace)))
      return emitError(function.getLoc(),
                       "cannot infer the memory spaces of a signature");

  // One-Shot recurses without end on a cycle, which unreachable code may have.
  IRRewriter rewriter(module);
  (void)eraseUnreachableBlocks(rewriter, module->getRegions());
  // To infer a layout it looks at the first return, even if there is none.
  for (auto function : module->getRegion(0).getOps<func::FuncOp>())
    if (!function.isExternal() && function.getNumResults() &&
        function.getOps<func::ReturnOp>().empty())
      options.inferFunctionResultLayout = false;

  if (testAnalysisOnly)
    return runStockAnalysis(module, options);

  CopyRemarks remarks;
  auto onCopy = [&](Operation *copy, Obstacle obstacle) {
    if (explain)
      remarks.add(copy, obstacle);
  };
  if (explain)
    remarks.addOriginals(module);
  markBeforeBufferization(module);
  TensorArguments arguments(module);
  BufferizationState state;
  ReliedPremises reliedPremises;
  LogicalResult result = prepare(module, options, onCopy);
  if (succeeded(result))
    result = resolveConflicts(module, options, state, onCopy, reliedPremises);
  if (succeeded(result) && explain)
    remarks.addOthers(module);
  if (succeeded(result))
    result = rewrite(module, options, state, onCopy);
  if (succeeded(result))
    result = arguments.copyReturned(options, onCopy);
  if (succeeded(result)) {
    reliedPremises.record(module);
    // A clone of an immutable argument is the easiest to elide.
    arguments.mark();
    elideClones(module, onCopy);
    arguments.makeConst();
    dropStaleInferences(module);
    markAfterBufferization(module);
  }
  if (explain)
    remarks.finish(module, /*quiet=*/failed(result));
  if (succeeded(result))
    fillInsteadOfCopying(module);
  return result;
}

void BufferizePass::runOnOperation() {
  FailureOr<OneShotBufferizationOptions> options = getOptions();
  if (failed(options))
    return signalPassFailure();

  SmallVector<Operation *> modules;
  getOperation()->walk([&](Operation *op) {
    if (op->hasTrait<OpTrait::SymbolTable>())
      modules.push_back(op);
  });
  for (Operation *module : modules)
    if (failed(runOnModule(module, *options)))
      return signalPassFailure();
}

std::unique_ptr<Pass> constmemref::createConstBufferizePassWith(
    const OneShotBufferizationOptions &options, bool explain) {
  return std::make_unique<BufferizePass>(options, explain);
}
