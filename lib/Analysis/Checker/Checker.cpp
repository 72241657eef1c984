//===- Checker.cpp - The whole-program checker ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Analysis/Checker.h"

#include "Analysis/Checker/Checker.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"

using namespace mlir;
using namespace mlir::constmemref;

static std::vector<Finding> check(ProgramAnalysis &analysis,
                                  bool wantsWarnings) {
  Findings findings(analysis.getFlow());
  findings.wantsWarnings = wantsWarnings;
  checkC2DroppedConst(analysis.getFlow(), findings);
  checkReadOnlyUses(analysis.getFlow(), findings);
  if (wantsWarnings)
    checkC3LLVMPromises(analysis.getFlow(), findings);
  checkC6UnsafeCasts(analysis.getFlow(), findings);
  checkC7Promises(analysis, findings);
  checkC8Lifetimes(analysis, findings);
  return findings.take();
}

std::vector<Finding> constmemref::checkAllRules(ProgramAnalysis &analysis) {
  return check(analysis, /*wantsWarnings=*/true);
}

std::vector<Finding> constmemref::findErrors(ProgramAnalysis &analysis) {
  std::vector<Finding> errors = check(analysis, /*wantsWarnings=*/false);
  llvm::erase_if(errors, [](const Finding &found) { return !found.isError(); });
  return errors;
}

LogicalResult constmemref::emitFindings(ArrayRef<Finding> findings,
                                        bool strict) {
  bool hasErrors = false;
  for (Finding finding : findings) {
    if (strict)
      finding.severity = DiagnosticSeverity::Error;
    hasErrors |= finding.isError();
    finding.emit();
  }
  return failure(hasErrors);
}

LogicalResult constmemref::verifyUnregisteredFunctions(Operation *root) {
  bool isValid = true;
  if (root->getContext()->allowsUnregisteredDialects())
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      isValid &= !op->getNumRegions() || succeeded(verifyForeignSignature(op));
    });
  return success(isValid);
}

void constmemref::warnOfEntriesForNoOp(Operation *root) {
  bool mayBeForeign = root->getContext()->allowsUnregisteredDialects();
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!op->getNumRegions())
      return WalkResult::advance();
    auto table =
        op->getAttrOfType<DictionaryAttr>(ConstDialect::kEffectsAttrName);
    if (table && isEffectTable(table, op))
      for (NamedAttribute entry : table)
        if (namesNoOp(entry.getName()))
          warnOfNoSuchOp(entry.getName(), op->getLoc());
    return !mayBeForeign && isa<AnyFunction>(op) ? WalkResult::skip()
                                                 : WalkResult::advance();
  });
}

FailureOr<std::vector<Finding>> constmemref::checkProgram(Operation *root) {
  warnOfEntriesForNoOp(root);
  if (failed(verifyUnregisteredFunctions(root)))
    return failure();
  ProgramAnalysis analysis(root);
  return checkAllRules(analysis);
}

LogicalResult constmemref::verifyConstRules(Operation *root, bool strict) {
  FailureOr<std::vector<Finding>> findings = checkProgram(root);
  return failed(findings) ? failure() : emitFindings(*findings, strict);
}
