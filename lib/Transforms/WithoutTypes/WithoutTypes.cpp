//===- WithoutTypes.cpp - The --const-without-types pass ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Some stock passes find memory by its type or by the names of ops, so a const
// value hides it from them. This pass shows them the erased program:
//
//   check ──► hide const ──► the pipeline ──► restore const ──► check again
//             Hide.cpp                        RestoreTypes.cpp  Recheck.cpp
//                                             RestoreOps.cpp
//
// So whatever they would do right without const, they do right with it.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/WithoutTypes.h"

#include "ConstMemRef/Transforms/Passes.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "Transforms/Legalize.h"
#include "Transforms/WithoutTypes/PassLists.h"
#include "Transforms/WithoutTypes/Steps.h"
#include "Transforms/WithoutTypes/StockPasses.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Pass/PassRegistry.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTWITHOUTTYPESPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// Passes that run between one hiding of const and its restoration.
struct Stage {
  OpPassManager passes;
  ConstResults results;
};

struct WithoutTypesPass
    : constmemref::impl::ConstWithoutTypesPassBase<WithoutTypesPass> {
  using Base::Base;

  WithoutTypesPass(OpPassManager passes, bool tolerate);

  void getDependentDialects(DialectRegistry &registry) const override;
  void runOnOperation() override;

private:
  LogicalResult parsePipeline(Operation *root);
  LogicalResult runPasses(OpPassManager &passes);
  LogicalResult runStage(Stage &stage);

  /// Given by the caller, or parsed from the option on the first run.
  std::vector<Stage> stages;
  /// The op that the option was parsed for, if it was.
  std::optional<OperationName> parsedFor;
};
} // namespace

/// Deallocation must see const results, or it would free them. Other passes
/// need them hidden. So a new stage starts where that need changes;
/// `canonicalize` and `cse` join the stage that they are in.
static std::vector<Stage> splitIntoStages(OpPassManager &passes) {
  std::vector<Stage> stages;
  bool isDecided = false;
  for (std::unique_ptr<Pass> &pass : takePasses(passes)) {
    PassKinds kinds(*pass);
    ConstResults results = kinds.has(PassKind::BlindOwnsResults)
                               ? ConstResults::Kept
                               : ConstResults::Hidden;
    bool constrainsResults = kinds.hasBlind() || kinds.hasTyped();
    if (stages.empty() ||
        (constrainsResults && isDecided && stages.back().results != results))
      stages.push_back({OpPassManager(passes.getOpAnchorName()), results});
    if (constrainsResults)
      stages.back().results = results;
    isDecided |= constrainsResults;
    stages.back().passes.addPass(std::move(pass));
  }
  return stages;
}

WithoutTypesPass::WithoutTypesPass(OpPassManager passes, bool tolerate) {
  // The options are set so that the pass prints as text that can be run.
  std::string text;
  llvm::raw_string_ostream os(text);
  passes.printAsTextualPipeline(os);
  pipeline = text;
  tolerateFindings = tolerate;
  stages = splitIntoStages(passes);
}

/// Returns the passes in `text` without the anchor around them, if that is
/// `anchor` or `any`.
static StringRef dropAnchor(StringRef text, StringRef anchor) {
  auto [name, rest] = text.trim().split('(');
  if ((name != anchor && name != OpPassManager::getAnyOpAnchorName()) ||
      !hasOneAnchor(text) || !rest.ends_with(")"))
    return text;
  return rest.drop_back();
}

void WithoutTypesPass::getDependentDialects(DialectRegistry &registry) const {
  Base::getDependentDialects(registry);
  for (const Stage &stage : stages)
    stage.passes.getDependentDialects(registry);
  // `parsePipeline` reports an error, since it has a location.
  OpPassManager passes;
  if (stages.empty() && succeeded(parsePassPipeline(
                            dropAnchor(pipeline, ModuleOp::getOperationName()),
                            passes, llvm::nulls())))
    passes.getDependentDialects(registry);
}

/// The option is parsed only now, since passes are nested under `root`, as they
/// are on the command line.
LogicalResult WithoutTypesPass::parsePipeline(Operation *root) {
  bool isGiven = !stages.empty() && !parsedFor;
  if (isGiven || parsedFor == root->getName())
    return success();
  OpPassManager parsed;
  std::string message;
  llvm::raw_string_ostream os(message);
  if (failed(parsePassPipeline(
          dropAnchor(pipeline, root->getName().getStringRef()), parsed, os))) {
    InFlightDiagnostic error = emitError(root->getLoc());
    error << "the pipeline '" << pipeline << "' is invalid";
    error.attachNote() << StringRef(message).trim();
    return error;
  }
  // The parser itself never nests a pass.
  OpPassManager passes(root->getName(), OpPassManager::Nesting::Implicit);
  for (std::unique_ptr<Pass> &pass : takePasses(parsed))
    passes.addPass(std::move(pass));
  stages = splitIntoStages(passes);
  parsedFor = root->getName();
  return success();
}

/// A pipeline for another op than the root runs on each such op in the root.
LogicalResult WithoutTypesPass::runPasses(OpPassManager &passes) {
  Operation *root = getOperation();
  // What an earlier pass has cached is of the typed program.
  getAnalysisManager().clear();
  std::optional<OperationName> anchor = passes.getOpName(getContext());
  if (!anchor || anchor == root->getName())
    return runPipeline(passes, root);
  for (Region &region : root->getRegions())
    for (Operation &op : region.getOps())
      if (anchor == op.getName() && failed(runPipeline(passes, &op)))
        return failure();
  return success();
}

/// Returns the flags of the passes, without their options and anchors.
static std::string nameStage(Stage &stage) {
  SmallVector<std::string> names;
  for (Pass &pass : stage.passes.getPasses())
    llvm::append_range(names, listPassNames(pass));
  return llvm::join(names, ",");
}

LogicalResult WithoutTypesPass::runStage(Stage &stage) {
  Operation *root = getOperation();
  std::optional<ProgramAnalysis> analysis(std::in_place, root);
  std::vector<Finding> errors = checkAllRules(*analysis);
  Records records;
  records.programHadFinding = !errors.empty();
  llvm::erase_if(errors, [](const Finding &found) { return !found.isError(); });
  // Seen alone, a nested op may seem to break a rule that it keeps, since its
  // callees are unknown.
  if (!errors.empty() && !tolerateFindings && !root->getParentOp())
    return emitFindings(errors, /*strict=*/false);

  hideConst(*analysis, errors, stage.results, records);
  analysis.reset();
  // Deallocation frees a borrowed result if it turns out to be an allocation of
  // the caller. The IR verifier must leave that for `recheck` to judge.
  bool addsWaiver = stage.results == ConstResults::Kept &&
                    !root->hasAttr(ConstDialect::kAllowAttrName);
  if (addsWaiver)
    root->setAttr(ConstDialect::kAllowAttrName,
                  StringAttr::get(&getContext(), "checked afterwards"));
  LogicalResult ran = runPasses(stage.passes);
  if (addsWaiver)
    root->removeAttr(ConstDialect::kAllowAttrName);
  if (failed(ran))
    return failure();

  ArgumentMarkers markers = restoreTypes(root, records);
  restoreOps(root, records);
  analysis.emplace(root);
  LogicalResult result = recheck(analysis, markers, records, nameStage(stage));
  if (succeeded(result)) {
    SmallVector<Operation *> views = findViews(analysis->getFlow(), records);
    retypeMerges(analysis->getGraph());
    analysis.reset();
    restoreViews(views);
    mergeCasts(root);
  }
  records.removeTags(root);
  return result;
}

/// Returns whether `root` has a const type, a read-only argument or a waiver.
static bool hasConstToKeep(Operation *root) {
  auto hasConst = [](Operation *op) {
    if (usesConstTypes(op) ||
        op->getDiscardableAttr(ConstDialect::kAllowAttrName))
      return true;
    auto function = dyn_cast<FunctionOpInterface>(op);
    return function &&
           llvm::any_of(llvm::seq(function.getNumArguments()), [&](unsigned i) {
             return isDeclaredReadOnly(function, i);
           });
  };
  return root
      ->walk<WalkOrder::PreOrder>([&](Operation *op) {
        return hasConst(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

void WithoutTypesPass::runOnOperation() {
  if (failed(parsePipeline(getOperation())))
    return signalPassFailure();
  for (Stage &stage : stages) {
    // With nothing to hide, a pass that was wrapped unasked runs as it is.
    bool mustHide = !tolerateFindings || hasConstToKeep(getOperation());
    if (failed(mustHide ? runStage(stage) : runPasses(stage.passes)))
      return signalPassFailure();
  }
}

std::unique_ptr<Pass>
constmemref::createConstWithoutTypesPassWith(OpPassManager pipeline,
                                             bool tolerateFindings) {
  return std::make_unique<WithoutTypesPass>(std::move(pipeline),
                                            tolerateFindings);
}
