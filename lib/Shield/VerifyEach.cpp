//===- VerifyEach.cpp - Which pass broke a rule? --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shield/VerifyEach.h"

#include "Analysis/Checker/Checker.h"
#include "Shield/PassNeeds.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::constmemref;

std::vector<Finding> VerifyEach::findViolations(Operation *op) const {
  ProgramAnalysis analysis(op);
  return strict ? checkAllRules(analysis) : findErrors(analysis);
}

LogicalResult VerifyEach::checkAndBlame(Operation *op, const Pass &pass) {
  if (succeeded(emitFindings(findViolations(op), strict)))
    return success();
  blame(pass);
  return failure();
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

/// A pipeline that a pass runs for itself may go through any state. Without a
/// shadow, the outermost pass is no nested pipeline, and so owns all that runs.
bool VerifyEach::isPartOfAnotherPass(Operation *op) {
  for (; op != root && op; op = op->getParentOp())
    if (running.contains(op))
      return true;
  return !shadow;
}

LogicalResult VerifyEach::beforePass(Pass &pass, Operation *op) {
  std::scoped_lock lock(mutex);
  if (isOutermost(pass, op)) {
    wasBroken = isBroken(op);
    // These two exist to mend an input. Any other pass might only hide what
    // is wrong with it.
    if (wasBroken && pass.getArgument() != "const-legalize-casts" &&
        pass.getArgument() != "const-load-effects")
      return checkAndBlame(op, pass);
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
  Findings findings(analysis.getFlow());
  checkReadOnlyUses(analysis.getFlow(), findings);
  bool writesOrFrees =
      llvm::any_of(findings.take(), [](const Finding &finding) {
        // C3 is the rule on writes, and C4 the one on frees.
        return finding.isError() && (finding.rule == 3 || finding.rule == 4);
      });
  stoppedEarly |= writesOrFrees && isBroken(*shadow);
  return failure(stoppedEarly);
}

/// Returns the first nested pass after which a rule is broken, or null. The
/// shadow is then as that pass has left the program.
const Pass *VerifyEach::replay() {
  for (Version &version : llvm::reverse(history))
    swapContents(version.slot, *version.other);
  for (auto &[pass, versions] : versionsByPass) {
    for (Version *version : versions)
      swapContents(version->slot, *version->other);
    if (isBroken(*shadow))
      return pass;
  }
  return nullptr;
}

LogicalResult VerifyEach::afterPass(Pass &pass, Operation *op) {
  std::scoped_lock lock(mutex);
  if (!isOutermost(pass, op)) {
    if (running.lookup(op) != &pass)
      return success();
    running.erase(op);
    return checkNested(pass, op);
  }
  if (!isNestedPipeline(pass))
    return checkAndBlame(op, pass);
  const Pass *guilty = replay();
  return guilty ? checkAndBlame(*shadow, *guilty) : success();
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
  if (stoppedEarly) {
    if (const Pass *guilty = replay())
      (void)checkAndBlame(*shadow, *guilty);
    return;
  }
  // The IR verifier may have failed the pass, and has then reported the
  // finding. The passes named `const-` are ours. One of those that fails has
  // found an error, and not caused it.
  if (pass.getArgument().starts_with("const-") || !failsBorrowCheck(op))
    return;
  const Pass *guilty = isNestedPipeline(pass) ? replay() : nullptr;
  blame(guilty ? *guilty : pass);
}
