//===- PassRun.cpp - The protection of one pass on one op -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shield/PassRun.h"

#include "IR/References.h"
#include "Shield/ConstContent.h"
#include "Shield/Hiding/Adapters.h"
#include "Shield/Hiding/KeepPromises.h"
#include "Shield/PassAccess.h"
#include "Shield/Shield.h"
#include "Transforms/Erase/ViewResults.h"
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
// --const-verify=each
//===----------------------------------------------------------------------===//

void PassRun::requestChecks(CheckEach mode) {
  CheckEach known = checkEach;
  while (known < mode && !checkEach.compare_exchange_weak(known, mode))
    ;
}

void PassRun::readCheckRequest() {
  if (auto request =
          PassAccess::getAnalyses(pass).getCachedAnalysis<VerifyEachRequest>())
    requestChecks(request->get().mode);
}

/// Hands the request to the later passes. Hiding and dynamic pipelines clear
/// the analyses, so it is stored anew after each pass.
void PassRun::storeCheckRequest() {
  readCheckRequest();
  if (checkEach == CheckEach::Off)
    return;
  PassAccess::getAnalyses(pass).getAnalysis<VerifyEachRequest>().mode =
      checkEach;
  PassAccess::preserve<VerifyEachRequest>(pass);
  if (outer)
    outer->requestChecks(checkEach);
}

void PassRun::startChecker() {
  readCheckRequest();
  checker = outer ? outer->checker : nullptr;
  if (checker || checkEach == CheckEach::Off)
    return;
  ownChecker =
      std::make_unique<VerifyEach>(pass, op, checkEach == CheckEach::Strict);
  checker = ownChecker.get();
}

//===----------------------------------------------------------------------===//
// Before the pass
//===----------------------------------------------------------------------===//

/// Returns whether the pass is in a nested pipeline that started with no const
/// in sight, and in which no pass can have made any. Such a pass needs nothing,
/// not even a look at its op, which keeps a module of many small functions
/// cheap.
bool PassRun::isCoveredByPipeline() const {
  if (!outer || !isNestedPipeline(outer->pass) || !outer->seesNoConst)
    return false;
  bool hasDeclaringPass = outer->needs && outer->needs->declaresConst;
  return !hasDeclaringPass && !outer->mayHaveNewTypes;
}

/// Returns the hiding of the nearest run around this one that has one.
const HiddenProgram *PassRun::findOuterHiding() const {
  for (PassRun *run = outer; run; run = run->outer)
    if (run->hidden)
      return run->hidden.get();
  return nullptr;
}

/// A pass that runs without types, such as the transform interpreter, may start
/// one that needs them. Const then comes back for the time of the inner pass.
/// That is possible only if both run on the same op.
LogicalResult PassRun::suspendOuterHiding() {
  if (!outer || outer->op != op || !outer->needs ||
      outer->needs->form != PassNeeds::Erased)
    return success();
  if (outer->hidden ? needs->accepts(outer->hidden->getResults())
                    : !needs->declaresConst)
    return success();
  resumesOuterHiding = true;
  if (!outer->hidden)
    return success();
  PassAccess::getAnalyses(pass).clear();
  return success(succeeded(verify(op)) &&
                 succeeded(outer->releaseHiding()->restore()));
}

/// Returns whether the pass may drop an attribute that makes a value read-only.
/// A pass that declares the dialect answers for those itself.
bool PassRun::mayLoseViolations(const ConstContent &content) const {
  if (needs->declaresConst || needs->form == PassNeeds::Untouched || hidden ||
      findOuterHiding())
    return false;
  return content.hasFoldingReadOnly || (needs->inlines && content.hasPromises);
}

bool PassRun::mustHide(const ConstContent &content) const {
  // To name a guilty pass, each one of a nested pipeline needs its own hiding.
  if (hidden || needs->form != PassNeeds::Erased ||
      (checker && isNestedPipeline(pass)))
    return false;
  const HiddenProgram *around = findOuterHiding();
  if (!around)
    return content.needsHiding();
  // A hidden program keeps its attributes, and the types of the tensor ops.
  // Those are no reason to hide it again.
  return content.hasTypes &&
         (outer->mayHaveNewTypes || !needs->accepts(around->getResults()));
}

void PassRun::tagWaivers() {
  recordWaivers(op, waivers.emplace());
  // The IR verifier would reject a write whose waiver is not back yet. A pass
  // that declares the dialect may run the checker, and must not find all
  // waived.
  if (moment == AfterVerifier && !needs->declaresConst)
    rootWaiver.emplace(op);
}

LogicalResult PassRun::prepare(Moment finishesAt) {
  moment = finishesAt;
  startChecker();
  if (checker && failed(checker->beforePass(pass, op)))
    return failure();
  if (isCoveredByPipeline()) {
    seesNoConst = true;
    return success();
  }

  needs.emplace(pass);
  if (failed(suspendOuterHiding()))
    return failure();
  // A nested pipeline has checked this for its passes, before any thread
  // started to change a callee.
  bool isNested = outer && isNestedPipeline(outer->pass);
  if (needs->ownsResults && !isNested &&
      (failed(checkNoReadOnlyResultAttrs(op)) ||
       failed(checkNoErasedViewResults(op))))
    return failure();
  bool areFactsWatched = false;
  for (PassRun *run = outer; run; run = run->outer) {
    areFactsWatched |= run->facts.has_value();
    if (needs->declaresConst)
      run->mayHaveNewTypes = true;
    // The inliner runs passes on functions that it has just inlined into.
    if (run->waivers)
      restoreWaivers(op, *run->waivers);
  }

  ConstContent content(op);
  if (content.hasErasureRecords && !areFactsWatched)
    facts.emplace(op);
  if (mayLoseViolations(content) && spellOutViolations(op)) {
    content.hasTypes = true;
    PassAccess::getAnalyses(pass).clear();
  }
  if (mustHide(content)) {
    hidden = std::make_unique<HiddenProgram>(
        op, needs->results.value_or(ConstResults::Hidden));
    PassAccess::getAnalyses(pass).clear();
  }

  bool seesTypes =
      needs->form == PassNeeds::Typed || needs->form == PassNeeds::Either;
  if (hidden)
    hidden->addPassNames(listPassNames(pass));
  else if (seesTypes && content.hasWaivers && !isNestedPipeline(pass))
    tagWaivers();
  seesNoConst =
      hidden || !(content.needsHiding() || content.hasFoldingReadOnly);
  return success();
}

//===----------------------------------------------------------------------===//
// After the pass
//===----------------------------------------------------------------------===//

bool PassRun::canNextPassShare() const {
  return nextPass && !checker && !mayHaveNewTypes &&
         PassAccess::canRunOn(*nextPass, op) &&
         PassNeeds(*nextPass).accepts(hidden->getResults());
}

/// The analysis needs valid IR, which a faulty pass may not have left.
LogicalResult PassRun::verifyBeforeAnalysis() {
  if (moment == AfterVerifier || PassAccess::hasPreservedAll(pass))
    return success();
  // The passes of a nested pipeline were verified one by one.
  return verify(op, /*verifyRecursively=*/!isNestedPipeline(pass));
}

static bool areTypedOpsValid(Operation *root) {
  WalkResult result = root->walk([](Operation *op) {
    return !usesConstTypes(op) || acceptsItsTypes(op) ? WalkResult::advance()
                                                      : WalkResult::interrupt();
  });
  return !result.wasInterrupted();
}

LogicalResult PassRun::restoreConst() {
  LogicalResult restored = releaseHiding()->restore();
  PassAccess::getAnalyses(pass).clear();
  if (failed(restored))
    return failure();
  // The hidden program was verified, and only ops with const types have changed
  // since. If one of those is invalid, the whole verifier says why.
  if (!areTypedOpsValid(op))
    return verify(op);
  // No analysis is left to preserve. This only spares a second verification.
  PassAccess::preserveAll(pass);
  return success();
}

/// The outer pass may never have seen const before, if this one has made it.
LogicalResult PassRun::resumeOuterHiding() {
  if (!ConstContent(op).needsHiding())
    return success();
  if (failed(verifyBeforeAnalysis()))
    return failure();
  readCheckRequest();
  outer->hidden = std::make_unique<HiddenProgram>(
      op, outer->needs->results.value_or(ConstResults::Hidden));
  outer->hidden->addPassNames(listPassNames(outer->pass));
  outer->mayHaveNewTypes = false;
  PassAccess::getAnalyses(pass).clear();
  PassAccess::getAnalyses(outer->pass).clear();
  return success();
}

LogicalResult PassRun::finish() {
  bool hadRootWaiver = rootWaiver.has_value();
  rootWaiver.reset();
  if (waivers) {
    restoreWaivers(op, *waivers);
    waivers->removeTags(op);
  }
  bool restores = hidden && !canNextPassShare();
  if (((restores || checker) && failed(verifyBeforeAnalysis())) ||
      (hadRootWaiver && failed(verify(op))) ||
      (facts && failed(facts->updateAfterPass()))) {
    finishAfterFailure();
    return failure();
  }

  if (restores && failed(restoreConst())) {
    if (checker)
      checker->afterFailedPass(pass, op, /*isReported=*/true);
    return failure();
  }
  if (resumesOuterHiding && failed(resumeOuterHiding()))
    return failure();
  storeCheckRequest();
  return checker ? checker->afterPass(pass, op) : success();
}

void PassRun::finishAfterFailure() {
  rootWaiver.reset();
  if (waivers)
    waivers->removeTags(op);
  if (hidden)
    releaseHiding()->restoreAfterFailure();
  if (checker)
    checker->afterFailedPass(pass, op, /*isReported=*/false);
}
