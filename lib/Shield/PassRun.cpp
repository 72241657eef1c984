//===- PassRun.cpp - The protection of one pass on one op -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shield/PassRun.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/References.h"
#include "Shield/ConstContent.h"
#include "Shield/Hiding/Adapters.h"
#include "Shield/KeepPromises.h"
#include "Shield/PassAccess.h"
#include "Shield/Shield.h"
#include "Transforms/ViewResults.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::constmemref;

PassRun::PassRun(Shield &shield, Pass &pass, Operation *op)
    : shield(shield), pass(pass), op(op), outer(shield.findRun(op)) {
  shield.setRun(op, this);
}

PassRun::~PassRun() {
  shield.setRun(op, outer && outer->op == op ? outer : nullptr);
}

//===----------------------------------------------------------------------===//
// Before the pass
//===----------------------------------------------------------------------===//

/// Returns whether the pass is part of a nested pipeline that sees no const and
/// makes none. It then needs nothing, which keeps many small functions cheap.
bool PassRun::isCoveredByPipeline() const {
  return outer && outer->seesNoConst && !outer->mayHaveNewTypes &&
         isNestedPipeline(outer->pass) &&
         !(outer->needs && outer->needs->declaresConst);
}

/// Returns the hiding of the nearest run around this one that has one.
const HiddenProgram *PassRun::findOuterHiding() const {
  for (PassRun *run = outer; run; run = run->outer)
    if (run->hidden)
      return run->hidden.get();
  return nullptr;
}

void PassRun::startChecker() {
  if (auto request =
          PassAccess::getAnalyses(pass).getCachedAnalysis<VerifyEachRequest>())
    checkEach = std::max(checkEach.load(), request->get().mode);
  checker = outer ? outer->checker : nullptr;
  if (checker || checkEach == CheckEach::Off)
    return;
  ownChecker =
      std::make_unique<VerifyEach>(pass, op, checkEach == CheckEach::Strict);
  checker = ownChecker.get();
}

void PassRun::hideIfNeeded(const ConstContent &content) {
  // To name a guilty pass, each one of a nested pipeline needs its own hiding.
  if (checker && isNestedPipeline(pass))
    return;
  seesNoConst = true;
  bool mustHide = content.needsHiding();
  // A hidden program keeps its attributes, and the types of a few pinned ops.
  if (const HiddenProgram *around = findOuterHiding())
    mustHide = content.hasTypes && (outer->mayHaveNewTypes ||
                                    !needs->accepts(around->getResults()));
  if (!mustHide)
    return;
  hidden = std::make_unique<HiddenProgram>(
      op, needs->results.value_or(ConstResults::Hidden));
  PassAccess::getAnalyses(pass).clear();
}

void PassRun::keepPromises(const ConstContent &content) {
  if (!needs->declaresConst && !findOuterHiding() &&
      (content.hasFoldingReadOnly || (needs->inlines && content.hasPromises))) {
    pinViolations(op);
    PassAccess::getAnalyses(pass).clear();
  }
  if (!content.hasWaivers || isNestedPipeline(pass))
    return;
  recordWaivers(op, waivers.emplace());

  // The IR verifier would reject a write whose waiver is not back yet. A pass
  // that declares const may run the checker, and must not find all waived.
  hasWaivedOp = finishesAfterVerifier && !needs->declaresConst &&
                !op->hasAttr(ConstDialect::kAllowAttrName);
  if (hasWaivedOp)
    op->setAttr(ConstDialect::kAllowAttrName,
                StringAttr::get(op->getContext(), "checked afterwards"));
}

LogicalResult PassRun::prepare() {
  startChecker();
  if (checker && failed(checker->beforePass(pass, op)))
    return failure();
  if (isCoveredByPipeline()) {
    seesNoConst = true;
    return success();
  }

  needs.emplace(pass);
  bool areFactsWatched = false;
  for (PassRun *run = outer; run; run = run->outer) {
    areFactsWatched |= run->facts.has_value();
    if (needs->declaresConst)
      run->mayHaveNewTypes = true;
    // The inliner runs passes on functions that it has just inlined into.
    if (run->waivers)
      constmemref::restoreWaivers(op, *run->waivers);
  }
  if (needs->ownsResults && failed(checkNoErasedViewResults(op)))
    return failure();
  ConstContent content(op);
  if (content.hasErasureRecords && !areFactsWatched)
    facts.emplace(op);

  if (hidden)
    seesNoConst = true;
  else if (needs->form == PassNeeds::Erased)
    hideIfNeeded(content);
  else if (needs->form != PassNeeds::AsItIs)
    keepPromises(content);
  seesNoConst |= !content.needsHiding();
  if (hidden)
    hidden->addPassNames(listPassNames(pass));
  return success();
}

//===----------------------------------------------------------------------===//
// After the pass
//===----------------------------------------------------------------------===//

void PassRun::restoreWaivers() {
  if (!waivers)
    return;
  if (hasWaivedOp)
    op->removeAttr(ConstDialect::kAllowAttrName);
  constmemref::restoreWaivers(op, *waivers);
  waivers->removeTags(op);
}

static bool areTypedOpsValid(Operation *root) {
  WalkResult result = root->walk([](Operation *op) {
    return !usesConstTypes(op) || acceptsItsTypes(op) ? WalkResult::advance()
                                                      : WalkResult::interrupt();
  });
  return !result.wasInterrupted();
}

bool PassRun::canNextPassShare() const {
  return nextPass && !checker && !mayHaveNewTypes &&
         PassNeeds(*nextPass).accepts(hidden->getResults());
}

/// Hands a request of `--const-verify=each` to the later passes. Hiding and
/// dynamic pipelines clear the analyses, so it is stored anew after each pass.
void PassRun::passOnCheckEach() {
  AnalysisManager analyses = PassAccess::getAnalyses(pass);
  if (auto request = analyses.getCachedAnalysis<VerifyEachRequest>())
    checkEach = std::max(checkEach.load(), request->get().mode);
  if (checkEach == CheckEach::Off)
    return;
  analyses.getAnalysis<VerifyEachRequest>().mode = checkEach;
  PassAccess::preserve<VerifyEachRequest>(pass);
  if (outer)
    outer->checkEach = checkEach.load();
}

LogicalResult PassRun::finish(Moment moment) {
  restoreWaivers();
  bool restores = hidden && !canNextPassShare();
  // What follows analyzes the IR, which a faulty pass may have left invalid.
  // The passes of a nested pipeline were verified one by one.
  if (moment == BeforeVerifier && (restores || checker) &&
      !PassAccess::hasPreservedAll(pass) &&
      failed(verify(op, /*verifyRecursively=*/!isNestedPipeline(pass)))) {
    finishAfterFailure();
    return failure();
  }

  bool holds = !facts || succeeded(facts->check());
  if (hidden && (restores || !holds)) {
    holds &= succeeded(std::exchange(hidden, nullptr)->restore());
    PassAccess::getAnalyses(pass).clear();
  }
  // The hidden program has been verified, and restoring it changes few ops.
  bool isKnownValid = holds && restores && areTypedOpsValid(op);
  if (isKnownValid)
    PassAccess::preserveAll(pass);
  else if (holds && moment == AfterVerifier && (restores || hasWaivedOp))
    holds = succeeded(verify(op));
  if (checker && holds)
    holds = succeeded(checker->afterPass(pass, op));
  else if (checker)
    checker->afterFailedPass(pass, op, /*isReported=*/true);
  passOnCheckEach();
  return success(holds);
}

void PassRun::finishAfterFailure() {
  if (waivers) {
    if (hasWaivedOp)
      op->removeAttr(ConstDialect::kAllowAttrName);
    waivers->removeTags(op);
  }
  if (hidden)
    std::exchange(hidden, nullptr)->restoreAfterFailure();
  if (checker)
    checker->afterFailedPass(pass, op, /*isReported=*/false);
}
