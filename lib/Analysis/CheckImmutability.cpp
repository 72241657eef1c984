//===- CheckImmutability.cpp - Rule C7 ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Findings.h"

#include "Analysis/Immutability.h"
#include "IR/ConstAttributes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::constmemref;

using Conflict = Immutability::Conflict;

/// Adds the notes that lead from operand `operand` of a call to its change.
static void noteChange(Finding &finding, FlowAnalysis &analysis,
                       const CallSite &site, const Function &callee,
                       uint32_t operand) {
  if (operand == kNone || !callee.isDefined)
    return;
  unsigned index = operand - site.arguments.front().getOperandNumber();
  if (index >= callee.op.getNumArguments())
    return;
  Value parameter = callee.op.getArgument(index);
  std::optional<Fate> fate = analysis.findReasonToBeMutable(parameter);
  if (!fate || fate == Fate::Returned)
    return;
  const FlowGraph &graph = analysis.getGraph();
  const Spread &spread = analysis.getFate(*fate);
  NodeId node = graph.lookup(parameter);
  const Sink &sink = graph.getSinks()[spread.getTag(node)];
  notePath(finding, graph, spread, node);
  finding.note(sink.op->getLoc(),
               quoteName(sink.op) + " " +
                   describeSink(sink, analysis.getProgram(), "it"));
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

static void report(Findings &findings, FlowAnalysis &analysis,
                   const CallSite &site, const Function &callee, unsigned index,
                   const Conflict &conflict) {
  Finding *finding = findings.add(
      site.op, site.arguments[index].getOperandNumber(), 7,
      llvm::formatv("passes argument #{0} of {1} as immutable, but {2}", index,
                    symbolName(callee), describe(conflict, site)),
      !conflict.isCertain);
  if (!finding)
    return;
  if (conflict.op != site.op)
    finding->note(conflict.op->getLoc(),
                  quoteName(conflict.op) + " may run at the same time");
  noteChange(*finding, analysis, site, callee, conflict.operand);
  finding->note(callee.op.getLoc(), "the argument is 'const.immutable' here");
  finding->note(site.op->getLoc(),
                "pass a copy made by 'const.clone', mark the caller's own "
                "argument 'const.immutable', or remove the attribute");
}

void constmemref::checkImmutability(FlowAnalysis &analysis,
                                    Findings &findings) {
  std::optional<Immutability> immutability;
  for (const Function &callee : analysis.getProgram().getFunctions()) {
    if (callee.callSites.empty() || !callee.op.getArgAttrsAttr())
      continue;
    for (unsigned index = 0; index < callee.op.getNumArguments(); ++index) {
      if (!isDeclaredImmutable(callee.op, index) ||
          isa<TensorType>(callee.op.getArgumentTypes()[index]))
        continue;
      if (!immutability)
        immutability.emplace(analysis);
      for (const CallSite *site : callee.callSites)
        if (index < site->arguments.size())
          if (auto conflict = immutability->findConflict(*site, index))
            report(findings, analysis, *site, callee, index, *conflict);
    }
  }
}
