//===- Checker.cpp - The whole-program checker ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Analysis/Checker.h"

#include "Analysis/Checker/ReadOnlyUses.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"

using namespace mlir;
using namespace mlir::constmemref;

void constmemref::checkReadOnlyUses(ProgramAnalysis &analysis,
                                    Findings &findings, ReadOnlyKind weakest) {
  if (analysis.getGraph().getReadOnlySources().empty())
    return;
  ReadOnlyUses uses(analysis.getFlow(), findings, weakest);
  checkC3Writes(uses);
  checkC4Frees(uses);
  checkC5Escapes(uses);
}

static std::vector<Finding> check(ProgramAnalysis &analysis,
                                  bool wantsWarnings) {
  Findings findings(analysis);
  findings.wantsWarnings = wantsWarnings;
  checkC2DroppedConst(analysis, findings);
  checkReadOnlyUses(analysis, findings);
  checkC6UnsafeCasts(analysis, findings);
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

LogicalResult constmemref::verifyUnregisteredFunctions(Operation *root) {
  bool isValid = true;
  if (root->getContext()->allowsUnregisteredDialects())
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      isValid &= !op->getNumRegions() || succeeded(verifyForeignArguments(op));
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

LogicalResult constmemref::verifyConstRules(Operation *root, bool strict) {
  warnOfEntriesForNoOp(root);
  if (failed(verifyUnregisteredFunctions(root)))
    return failure();
  ProgramAnalysis analysis(root);
  return emitFindings(checkAllRules(analysis), strict);
}
