//===- C7Promises.cpp - A promise on an argument is kept ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts each conflict that `Claims` finds into words, at
// the call:
//
//   func.call @copy(%a, %a)         error: the two surely overlap
//   func.call @copy(%a, %either)    warning: they may
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/Checker.h"

#include "IR/ConstAttributes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Adds the notes that lead from operand `operand` of a call to its change.
static void noteChange(Finding &finding, FlowAnalysis &flow,
                       const CallSite &site, const Function &callee,
                       uint32_t operand) {
  if (operand == kNone || !callee.isDefined)
    return;
  unsigned index = operand - site.arguments.front().getOperandNumber();
  if (index >= callee.op.getNumArguments())
    return;
  std::optional<FoundUse> change =
      flow.findReasonToBeMutable(callee.op.getArgument(index));
  if (change && (change->kind & use::Change))
    explainUse(finding.notes, flow, *change, finding.op);
}

/// `promise` is "immutable" or "exclusive".
static void report(Findings &findings, FlowAnalysis &flow, const CallSite &site,
                   const Function &callee, unsigned index, StringRef promise,
                   const Conflict &conflict) {
  uint32_t operand = site.arguments[index].getOperandNumber();
  Finding *finding =
      findings.add(site.op, operand, 7,
                   llvm::formatv("passes argument #{0} of {1} as {2}, but {3}",
                                 index, symbolName(callee), promise,
                                 describeConflict(conflict, site)),
                   !conflict.isCertain);
  if (!finding)
    return;
  if (conflict.op != site.op)
    finding->addNote(conflict.op->getLoc(),
                     quoteName(conflict.op) + " may run at the same time");
  if (conflict.hitBound)
    noteBound(finding->notes, site.op, "buffers");
  noteChange(*finding, flow, site, callee,
             conflict.isRead ? operand : conflict.operand);
  finding->addNote(callee.op.getLoc(),
                   "the argument is 'const." + promise + "' here");
  finding->addNote(site.op->getLoc(),
                   "pass a copy made by 'const.clone', mark the caller's own "
                   "argument 'const." +
                       promise + "', or remove the attribute");
}

static void checkBody(ProgramAnalysis &analysis, Findings &findings,
                      const Function &function, unsigned index) {
  std::optional<Misuse> misuse =
      findings.wantsWarnings
          ? analysis.getClaims().getExclusivity().findMisuse(function, index)
          : findFreeOfParameter(analysis.getFlow(), function, index);
  if (!misuse)
    return;
  Finding *finding = findings.add(
      function.op, index, 7,
      llvm::formatv("takes argument #{0} of {1} as exclusive, but {2} {3}",
                    index, symbolName(function), quoteName(misuse->op),
                    misuse->reason),
      !misuse->isCertain);
  if (finding)
    finding->addNote(misuse->op->getLoc(), "that happens here")
        .addNote(function.op.getLoc(), "remove 'const.exclusive'");
}

static void checkCalls(ProgramAnalysis &analysis, Findings &findings,
                       const Function &callee, unsigned index) {
  // For an argument that is not written, immutable includes exclusive.
  bool isImmutable = isPromisedImmutable(callee.op, index);
  for (const CallSite *site :
       analysis.getCallGraph().findPossibleCalls(callee)) {
    if (index >= site->arguments.size())
      continue;
    std::optional<Conflict> conflict = analysis.getClaims().findConflict(
        *site, callee, index, isImmutable ? Claim::Immutable : Claim::Exclusive,
        Trust::Always);
    if (conflict && !conflict->isTensor)
      report(findings, analysis.getFlow(), *site, callee, index,
             isImmutable ? "immutable" : "exclusive", *conflict);
  }
}

void constmemref::checkC7Promises(ProgramAnalysis &analysis,
                                  Findings &findings) {
  for (const Function &function : analysis.getCallGraph().getFunctions()) {
    if (!function.op.getArgAttrsAttr())
      continue;
    for (auto [index, type] : llvm::enumerate(function.op.getArgumentTypes())) {
      if (!hasPromise(function.op, index) || isa<TensorType>(type))
        continue;
      if (isPromisedExclusive(function.op, index))
        checkBody(analysis, findings, function, index);
      checkCalls(analysis, findings, function, index);
    }
  }
}
