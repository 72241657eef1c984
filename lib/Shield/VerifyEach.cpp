//===- VerifyEach.cpp - Which pass broke a rule? --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shield/VerifyEach.h"

#include "Analysis/Checker/Findings.h"
#include "Shield/PassNeeds.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::constmemref;

bool VerifyEach::isBroken(Operation *op, bool report) {
  ProgramAnalysis analysis(op);
  std::vector<Finding> findings =
      strict ? checkAllRules(analysis) : findErrors(analysis);
  return report ? failed(emitFindings(findings, strict)) : !findings.empty();
}

void VerifyEach::blame(const Pass &pass) {
  InFlightDiagnostic error = emitError(root->getLoc());
  if (wasBroken) {
    error << "the input breaks the const rules before any pass has run";
    return;
  }
  error << "pass ";
  if (!pass.getArgument().empty())
    error << "--" << pass.getArgument() << " ";
  error << "(" << pass.getName() << ") broke the const rules";
}

/// A pipeline that a pass runs for itself may go through any state.
bool VerifyEach::isPartOfAnotherPass(Operation *op) {
  for (; op != root && op; op = op->getParentOp())
    if (running.contains(op))
      return true;
  return !shadow;
}

LogicalResult VerifyEach::beforePass(Pass &pass, Operation *op) {
  std::scoped_lock lock(mutex);
  if (isOutermost(pass, op)) {
    wasBroken = isBroken(op, /*report=*/false);
    // These two exist to mend an input. Any other pass might only hide what
    // is wrong with it.
    if (wasBroken && pass.getArgument() != "const-legalize-casts" &&
        pass.getArgument() != "const-load-effects") {
      isBroken(op, /*report=*/true);
      blame(pass);
      return failure();
    }
    if (isNestedPipeline(pass)) {
      shadow = op->clone();
      shadowOf[op] = *shadow;
    }
  }
  if (isPartOfAnotherPass(op))
    return success();
  if (!isNestedPipeline(pass)) {
    running[op] = &pass;
    return success();
  }
  Operation *copy = shadowOf.lookup(op);
  for (auto [region, copied] : llvm::zip(op->getRegions(), copy->getRegions()))
    for (auto [child, twin] : llvm::zip(region.getOps(), copied.getOps()))
      shadowOf[&child] = &twin;
  return success();
}

static void swapContents(Operation *lhs, Operation *rhs) {
  for (auto [left, right] : llvm::zip(lhs->getRegions(), rhs->getRegions())) {
    Region spare;
    spare.takeBody(left);
    left.takeBody(right);
    right.takeBody(spare);
  }
  DictionaryAttr attrs = lhs->getAttrDictionary();
  Attribute properties = lhs->getPropertiesAsAttribute();
  auto assign = [](Operation *op, DictionaryAttr all, Attribute inherent) {
    // Setting attributes alone would not clear an optional property.
    for (NamedAttribute attr : op->getAttrDictionary())
      if (!all.contains(attr.getName()))
        op->removeAttr(attr.getName());
    if (inherent)
      (void)op->setPropertiesFromAttribute(inherent,
                                           [&] { return op->emitError(); });
    op->setAttrs(all);
  };
  assign(lhs, rhs->getAttrDictionary(), rhs->getPropertiesAsAttribute());
  assign(rhs, attrs, properties);
}

LogicalResult VerifyEach::checkNested(Pass &pass, Operation *op) {
  Operation *slot = shadowOf.lookup(op);
  slot->walk([&](Operation *nested) {
    if (nested->hasTrait<OpTrait::SymbolTable>())
      shadowSymbols.invalidateSymbolTable(nested);
  });
  // With operands, the copy would use values that other threads can see.
  Operation *copy = op->clone(Operation::CloneOptions());
  IRMapping mapping;
  for (auto [region, target] : llvm::zip(op->getRegions(), copy->getRegions()))
    region.cloneInto(&target, mapping);
  Version &version = history.emplace_back(Version{slot, copy});
  swapContents(slot, copy);

  const Pass *original = &pass;
  while (original->getThreadingSibling())
    original = original->getThreadingSibling();
  versionsByPass[original].push_back(&version);

  // Checked alone, an op may seem to break a rule that it keeps, since its
  // callees are unknown. So a write or a free there is confirmed on the whole
  // shadow.
  ProgramAnalysis analysis(slot, &shadowSymbols);
  Findings findings(analysis);
  checkReadOnlyUses(analysis, findings);
  bool writesOrFrees =
      llvm::any_of(findings.take(), [](const Finding &finding) {
        return finding.isError() && (finding.rule == 3 || finding.rule == 4);
      });
  stoppedEarly |= writesOrFrees && isBroken(*shadow, /*report=*/false);
  return failure(stoppedEarly);
}

/// Names the first nested pass after which a rule is broken, if there is one.
bool VerifyEach::replay(bool report) {
  for (Version &version : llvm::reverse(history))
    swapContents(version.slot, *version.other);
  for (auto &[pass, versions] : versionsByPass) {
    for (Version *version : versions)
      swapContents(version->slot, *version->other);
    if (isBroken(*shadow, report)) {
      blame(*pass);
      return true;
    }
  }
  return false;
}

LogicalResult VerifyEach::afterPass(Pass &pass, Operation *op) {
  std::scoped_lock lock(mutex);
  if (!isOutermost(pass, op)) {
    if (running.lookup(op) != &pass)
      return success();
    running.erase(op);
    return checkNested(pass, op);
  }
  if (isNestedPipeline(pass))
    return failure(replay(/*report=*/true));
  if (!isBroken(op, /*report=*/true))
    return success();
  blame(pass);
  return failure();
}

/// Returns whether the IR verifier rejects `root` for a const rule alone.
static bool failsBorrowCheck(Operation *root) {
  bool onlyConst = true;
  ScopedDiagnosticHandler capture(root->getContext(), [&](Diagnostic &error) {
    onlyConst &= Finding::getRule(error).has_value();
  });
  return failed(verify(root)) && onlyConst;
}

void VerifyEach::afterFailedPass(Pass &pass, Operation *op, bool isReported) {
  std::scoped_lock lock(mutex);
  isBlamed |= isReported;
  if (!isOutermost(pass, op)) {
    if (running.lookup(op) == &pass)
      running.erase(op);
    return;
  }
  if (isBlamed)
    return;
  // The IR verifier has reported the finding already. One of our own passes
  // that fails has found an error, and not caused it.
  if (stoppedEarly)
    replay(/*report=*/true);
  else if (!pass.getArgument().starts_with("const-") && failsBorrowCheck(op) &&
           !(isNestedPipeline(pass) && replay(/*report=*/false)))
    blame(pass);
}
