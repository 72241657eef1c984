//===- C7Immutability.cpp - An immutable argument stays so ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Puts each conflict that `Immutability` finds into words, at the call:
//
//   func.call @copy(%a, %a)         error: the two surely overlap
//   func.call @copy(%a, %either)    warning: they may
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/Findings.h"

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
  Value parameter = callee.op.getArgument(index);
  const Reachability *uses = flow.findReasonToBeMutable(parameter);
  NodeId node = flow.getGraph().lookup(parameter);
  if (uses && (flow.getSink(*uses, node).kind & use::Change))
    explainUse(finding.notes, flow, *uses, node, finding.op);
}

static std::string describe(const Conflict &conflict, const CallSite &site) {
  if (conflict.kind == Conflict::Concurrent)
    return "code that is still running may change it";
  if (conflict.kind == Conflict::Callee)
    return conflict.isCertain
               ? "the callee changes that global"
               : "the callee may change it through a global or an escaped "
                 "reference";
  if (conflict.operand == kNone)
    return "the callee may change it through a stored reference";
  return llvm::formatv("it {0} argument #{1}, which the callee may change",
                       conflict.isCertain ? "overlaps" : "may overlap",
                       conflict.operand -
                           site.arguments.front().getOperandNumber());
}

static void report(Findings &findings, FlowAnalysis &flow, const CallSite &site,
                   const Function &callee, unsigned index,
                   const Conflict &conflict) {
  Finding *finding = findings.add(
      site.op, site.arguments[index].getOperandNumber(), 7,
      llvm::formatv("passes argument #{0} of {1} as immutable, but {2}", index,
                    symbolName(callee), describe(conflict, site)),
      !conflict.isCertain);
  if (!finding)
    return;
  if (conflict.op != site.op)
    finding->addNote(conflict.op->getLoc(),
                     quoteName(conflict.op) + " may run at the same time");
  noteChange(*finding, flow, site, callee, conflict.operand);
  finding->addNote(callee.op.getLoc(),
                   "the argument is 'const.immutable' here");
  finding->addNote(site.op->getLoc(),
                   "pass a copy made by 'const.clone', mark the caller's own "
                   "argument 'const.immutable', or remove the attribute");
}

void constmemref::checkC7Immutability(ProgramAnalysis &analysis,
                                      Findings &findings) {
  for (const Function &callee : analysis.getCallGraph().getFunctions()) {
    if (!callee.op.getArgAttrsAttr())
      continue;
    for (unsigned index = 0; index < callee.op.getNumArguments(); ++index) {
      if (!isPromisedImmutable(callee.op, index) ||
          isa<TensorType>(callee.op.getArgumentTypes()[index]))
        continue;
      for (const CallSite *site :
           analysis.getCallGraph().findPossibleCalls(callee))
        if (index < site->arguments.size())
          if (auto conflict =
                  analysis.getImmutability().findConflict(*site, callee, index))
            report(findings, analysis.getFlow(), *site, callee, index,
                   *conflict);
    }
  }
}
