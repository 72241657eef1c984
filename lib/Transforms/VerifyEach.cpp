//===- VerifyEach.cpp - Which pass broke a rule? --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rules concern the whole program, but a nested pass runs while other
// threads change the other functions. So this keeps a *shadow*, a private copy
// of the program, and records each function after each nested pass:
//
//                     pass A       pass B
//   @f in the shadow  version 1    version 2
//   @g in the shadow  version 1    version 2
//
// Each new version is checked at once, to stop the pipeline early. When the
// nested pipeline ends, the versions are *replayed* column by column. That
// finds the first guilty pass, however the threads were scheduled.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Pipelines/VerifyEach.h"

#include "Analysis/Checker/Findings.h"
#include "IR/MLIRVersion.h"
#include "IR/References.h"
#include "Transforms/WithoutTypes/PassLists.h"
#include "Transforms/WithoutTypes/StockPasses.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// The pass manager calls an instrumentation under a lock.
class VerifyEach : public PassInstrumentation {
public:
  explicit VerifyEach(bool strict) : strict(strict) {}

  void runBeforePass(Pass *pass, Operation *op) override;
  void runAfterPass(Pass *pass, Operation *op) override;
  void runAfterPassFailed(Pass *pass, Operation *op) override;

private:
  /// One op of the shadow, and the contents that it does not have just now.
  struct Version {
    Operation *slot;
    OwningOpRef<Operation *> other;
  };

  /// The state of one pass of the outermost pipeline.
  struct Run {
    Pass *pass;
    Operation *root;
    bool wasBroken;
    bool isRefused = false;
    bool stoppedEarly = false;
    OwningOpRef<Operation *> shadow;
    SymbolTableCollection shadowSymbols;
    DenseMap<Operation *, Operation *> shadowOf;
    DenseMap<Operation *, Pass *> running;
    std::deque<Version> history;
    llvm::MapVector<const Pass *, SmallVector<Version *>> versionsByPass;
  };

  bool isBroken(Operation *root, bool report);
  bool isPartOfAnotherPass(Operation *op);
  void checkNested(Pass *pass, Operation *op);
  bool replay(bool report);
  void blame(const Pass *pass);
  void warnIfBlind(Pass *pass, Operation *op);

  bool strict;
  llvm::StringSet<> warnedOf;
  std::unique_ptr<Run> run;
};
} // namespace

bool VerifyEach::isBroken(Operation *root, bool report) {
  ProgramAnalysis analysis(root);
  std::vector<Finding> findings = checkAllRules(analysis);
  llvm::erase_if(findings, [&](const Finding &finding) {
    return !strict && !finding.isError();
  });
  return report ? failed(emitFindings(findings, strict)) : !findings.empty();
}

void VerifyEach::blame(const Pass *pass) {
  InFlightDiagnostic error = emitError(run->root->getLoc());
  if (run->wasBroken) {
    error << "the input breaks the const rules before any pass has run";
    return;
  }
  error << "pass ";
  if (!pass->getArgument().empty())
    error << "--" << pass->getArgument() << " ";
  error << "(" << pass->getName() << ") broke the const rules";
}

void VerifyEach::warnIfBlind(Pass *pass, Operation *op) {
  if (isNestedPipeline(*pass) || warnedOf.contains(pass->getArgument()) ||
      !PassKinds(*pass).hasBlind() || !anyOpUsesConstTypes(op))
    return;
  warnedOf.insert(pass->getArgument());
  InFlightDiagnostic warning = emitWarning(op->getLoc());
  warning << "pass --" << pass->getArgument()
          << " cannot see through const types, and may miscompile this op";
  warning.attachNote() << "call 'wrapStockPasses' on the pass manager, or run "
                          "the pass in '--const-without-types'";
}

/// A pipeline that a pass runs for itself may go through any state.
bool VerifyEach::isPartOfAnotherPass(Operation *op) {
  for (; op != run->root && op; op = op->getParentOp())
    if (run->running.contains(op))
      return true;
  return !run->shadow;
}

void VerifyEach::runBeforePass(Pass *pass, Operation *op) {
  if (!run) {
    run = std::make_unique<Run>();
    run->pass = pass;
    run->root = op;
    run->wasBroken = isBroken(op, /*report=*/false);
    // These two exist to mend an input. Any other pass might only hide what
    // is wrong with it.
    if (run->wasBroken && pass->getArgument() != "const-legalize-casts" &&
        pass->getArgument() != "const-load-effects") {
      isBroken(op, /*report=*/true);
      blame(pass);
      failPass(pass);
      run->isRefused = true;
    } else if (isNestedPipeline(*pass)) {
      run->shadow = op->clone();
      run->shadowOf[op] = *run->shadow;
    }
    warnIfBlind(pass, op);
  }
  if (isPartOfAnotherPass(op))
    return;
  if (!isNestedPipeline(*pass)) {
    warnIfBlind(pass, op);
    run->running[op] = pass;
    return;
  }
  Operation *shadow = run->shadowOf.lookup(op);
  for (auto [region, copy] : llvm::zip(op->getRegions(), shadow->getRegions()))
    for (auto [child, twin] : llvm::zip(region.getOps(), copy.getOps()))
      run->shadowOf[&child] = &twin;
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

void VerifyEach::checkNested(Pass *pass, Operation *op) {
  Operation *slot = run->shadowOf.lookup(op);
  slot->walk([&](Operation *nested) {
    if (nested->hasTrait<OpTrait::SymbolTable>())
      run->shadowSymbols.invalidateSymbolTable(nested);
  });
  // With operands, the copy would use values that other threads can see.
  Operation *copy = op->clone(Operation::CloneOptions());
  IRMapping mapping;
  for (auto [region, target] : llvm::zip(op->getRegions(), copy->getRegions()))
    region.cloneInto(&target, mapping);
  Version &version = run->history.emplace_back(Version{slot, copy});
  swapContents(slot, copy);

  const Pass *original = pass;
  while (original->getThreadingSibling())
    original = original->getThreadingSibling();
  run->versionsByPass[original].push_back(&version);

  // Checked alone, an op may seem to break a rule that it keeps, since its
  // callees are unknown. So a write or a free there is confirmed on the whole
  // shadow.
  ProgramAnalysis analysis(slot, &run->shadowSymbols);
  Findings findings(analysis);
  checkReadOnlyUses(analysis, findings);
  bool writesOrFrees =
      llvm::any_of(findings.take(), [](const Finding &finding) {
        return finding.isError() && (finding.rule == 3 || finding.rule == 4);
      });
  if (run->stoppedEarly ||
      (writesOrFrees && isBroken(*run->shadow, /*report=*/false))) {
    run->stoppedEarly = true;
    failPass(pass);
  }
}

/// Names the first nested pass after which a rule is broken, if there is one.
bool VerifyEach::replay(bool report) {
  for (Version &version : llvm::reverse(run->history))
    swapContents(version.slot, *version.other);
  for (auto &[pass, versions] : run->versionsByPass) {
    for (Version *version : versions)
      swapContents(version->slot, *version->other);
    if (isBroken(*run->shadow, report)) {
      blame(pass);
      return true;
    }
  }
  return false;
}

void VerifyEach::runAfterPass(Pass *pass, Operation *op) {
  if (pass != run->pass || op != run->root) {
    if (run->running.lookup(op) == pass && run->running.erase(op))
      checkNested(pass, op);
    return;
  }
  if (run->isRefused)
    return run.reset();
  bool broken = isNestedPipeline(*pass) ? replay(/*report=*/true)
                                        : isBroken(op, /*report=*/true);
  if (broken && !isNestedPipeline(*pass))
    blame(pass);
  if (broken)
    failPass(pass);
  run.reset();
}

/// Returns whether the IR verifier rejects `root` for a const rule alone.
static bool failsBorrowCheck(Operation *root) {
  bool onlyConst = true;
  ScopedDiagnosticHandler capture(root->getContext(), [&](Diagnostic &error) {
    onlyConst &= Finding::getRule(error).has_value();
  });
  return failed(verify(root)) && onlyConst;
}

void VerifyEach::runAfterPassFailed(Pass *pass, Operation *op) {
  if (pass != run->pass || op != run->root) {
    if (run->running.lookup(op) == pass)
      run->running.erase(op);
    return;
  }
  // The IR verifier runs before us, and has then reported the finding. One of
  // our own passes that fails has found an error, and not caused it.
  if (run->stoppedEarly)
    replay(/*report=*/true);
  else if (!run->isRefused && !pass->getArgument().starts_with("const-") &&
           failsBorrowCheck(op) &&
           !(isNestedPipeline(*pass) && replay(/*report=*/false)))
    blame(pass);
  run.reset();
}

void constmemref::enableConstVerifyEach(PassManager &pm, bool strict) {
  pm.addInstrumentation(std::make_unique<VerifyEach>(strict));
}
