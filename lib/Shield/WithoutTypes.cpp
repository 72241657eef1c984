//===- WithoutTypes.cpp - The --const-without-types pass ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/WithoutTypes.h"

#include "ConstMemRef/Transforms/Passes.h"
#include "IR/ShieldAlarm.h"
#include "Shield/ConstContent.h"
#include "Shield/PassAccess.h"
#include "Shield/PassRun.h"
#include "Shield/Shield.h"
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
struct WithoutTypesPass
    : constmemref::impl::ConstWithoutTypesPassBase<WithoutTypesPass> {
  using Base::Base;

  WithoutTypesPass(OpPassManager given, bool tolerate);

  void getDependentDialects(DialectRegistry &registry) const override;
  LogicalResult initialize(MLIRContext *context) override {
    shield = &Shield::getOrInstall(*context);
    return success();
  }
  void runOnOperation() override;

private:
  LogicalResult parsePipeline(Operation *root);
  LogicalResult runPasses();
  LogicalResult runHidden();

  Shield *shield = nullptr;
  /// Given by the caller, or parsed from the option on the first run.
  std::optional<OpPassManager> passes;
  /// The op that the option was parsed for, if it was.
  std::optional<OperationName> parsedFor;
};
} // namespace

WithoutTypesPass::WithoutTypesPass(OpPassManager given, bool tolerate)
    : passes(std::move(given)) {
  // The options are set so that the pass prints as text that can be run.
  std::string text;
  llvm::raw_string_ostream os(text);
  passes->printAsTextualPipeline(os);
  pipeline = text;
  tolerateFindings = tolerate;
}

/// Returns whether the text of a pipeline is one element, as `a(b, c)` is and
/// `a(b), c` is not.
static bool isOneElement(StringRef text) {
  int depth = 0;
  return llvm::none_of(text, [&](char c) {
    depth += (c == '(') - (c == ')');
    return c == ',' && depth == 0;
  });
}

/// Returns the passes in `text` without the anchor around them, if that is
/// `anchor` or `any`.
static StringRef dropAnchor(StringRef text, StringRef anchor) {
  auto [name, rest] = text.trim().split('(');
  if ((name != anchor && name != OpPassManager::getAnyOpAnchorName()) ||
      !isOneElement(text) || !rest.ends_with(")"))
    return text;
  return rest.drop_back();
}

void WithoutTypesPass::getDependentDialects(DialectRegistry &registry) const {
  Base::getDependentDialects(registry);
  // `parsePipeline` reports an error, since it has a location.
  OpPassManager parsed;
  if (passes)
    passes->getDependentDialects(registry);
  else if (succeeded(parsePassPipeline(
               dropAnchor(pipeline, ModuleOp::getOperationName()), parsed,
               llvm::nulls())))
    parsed.getDependentDialects(registry);
}

/// The option is parsed only now, since passes are nested under `root`, as they
/// are on the command line.
LogicalResult WithoutTypesPass::parsePipeline(Operation *root) {
  if (passes && (!parsedFor || parsedFor == root->getName()))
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
  passes.emplace(root->getName(), OpPassManager::Nesting::Implicit);
  for (std::unique_ptr<Pass> &pass : takePasses(parsed))
    passes->addPass(std::move(pass));
  parsedFor = root->getName();
  return success();
}

/// A pipeline for another op than the root runs on each such op in the root.
LogicalResult WithoutTypesPass::runPasses() {
  Operation *root = getOperation();
  // What an earlier pass has cached is of the typed program.
  getAnalysisManager().clear();
  std::optional<OperationName> anchor = passes->getOpName(getContext());
  if (!anchor || anchor == root->getName())
    return runPipeline(*passes, root);
  for (Region &region : root->getRegions())
    for (Operation &op : region.getOps())
      if (anchor == op.getName() && failed(runPipeline(*passes, &op)))
        return failure();
  return success();
}

LogicalResult WithoutTypesPass::runHidden() {
  Operation *root = getOperation();
  // Seen alone, a nested op may seem to break a rule that it keeps, since its
  // callees are unknown.
  if (!tolerateFindings && !root->getParentOp()) {
    ProgramAnalysis analysis(root);
    if (failed(emitFindings(findErrors(analysis), /*strict=*/false)))
      return failure();
  }

  bool ownsResults = llvm::any_of(passes->getPasses(), [](Pass &pass) {
    return PassNeeds(pass).ownsResults;
  });
  auto hidden = std::make_unique<HiddenProgram>(
      root, ownsResults ? ConstResults::Kept : ConstResults::Hidden);
  for (Pass &pass : passes->getPasses())
    hidden->addPassNames(listPassNames(pass));

  // This run only tells the shield that the passes inside need no hiding.
  PassRun holder(*shield, *this, root);
  holder.adoptHiding(std::move(hidden));
  if (succeeded(runPasses()))
    return holder.releaseHiding()->restore();
  holder.finishAfterFailure();
  return failure();
}

void WithoutTypesPass::runOnOperation() {
  if (failed(parsePipeline(getOperation())))
    return signalPassFailure();
  bool mustHide =
      !tolerateFindings || ConstContent(getOperation()).needsHiding();
  ShieldAlarm::get(&getContext()).acceptChanges();
  if (failed(mustHide ? runHidden() : runPasses()))
    signalPassFailure();
  ShieldAlarm::get(&getContext()).acceptChanges();
}

std::unique_ptr<Pass>
constmemref::createConstWithoutTypesPassWith(OpPassManager pipeline,
                                             bool tolerateFindings) {
  return std::make_unique<WithoutTypesPass>(std::move(pipeline),
                                            tolerateFindings);
}
