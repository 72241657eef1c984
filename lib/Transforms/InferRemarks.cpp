//===- InferRemarks.cpp - What --const-infer=explain says -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/InferRemarks.h"

#include "Analysis/Explain.h"
#include "Analysis/ProgramAnalysis.h"
#include "IR/ConstAttributes.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
class Explainer {
public:
  Explainer(ProgramAnalysis &analysis, const Function &function, unsigned index)
      : analysis(analysis), flow(analysis.getFlow()), function(function),
        index(index), argument(function.op.getArgument(index)) {}

  void explainMutable(const Reachability &uses);
  void explainNotImmutable();
  void explainNotExclusive();

private:
  InFlightDiagnostic remark(Operation *op, const Twine &verdict);
  void explainUse(StringRef verdict, const Reachability &uses);
  bool explainCalls(
      StringRef claim,
      function_ref<std::optional<Conflict>(const CallSite &)> findConflict);

  ProgramAnalysis &analysis;
  FlowAnalysis &flow;
  const Function &function;
  unsigned index;
  Value argument;
};
} // namespace

InFlightDiagnostic Explainer::remark(Operation *op, const Twine &verdict) {
  InFlightDiagnostic result = emitRemark(op->getLoc());
  result << "argument #" << index << " of " << symbolName(function) << " "
         << verdict << ": ";
  result.attachNote(argument.getLoc()) << "the argument is declared here";
  return result;
}

void Explainer::explainUse(StringRef verdict, const Reachability &uses) {
  NodeId node = flow.getGraph().lookup(argument);
  const Sink &sink = flow.getSink(uses, node);
  InFlightDiagnostic result = remark(sink.op, verdict);
  result << quoteName(sink.op) << " "
         << describeUse(sink, flow.getCallGraph(), "it");
  SmallVector<Finding::Note> notes;
  explainPath(notes, flow.getGraph(), uses, node, sink.op);
  for (const Finding::Note &note : notes)
    result.attachNote(note.location) << note.message;
}

void Explainer::explainMutable(const Reachability &uses) {
  explainUse("stays mutable", uses);
}

/// Returns whether the calls are the reason that `claim` is not proved.
bool Explainer::explainCalls(
    StringRef claim,
    function_ref<std::optional<Conflict>(const CallSite &)> findConflict) {
  std::string verdict = ("is not " + claim).str();
  if (!function.areAllCallsKnown()) {
    remark(function.op, verdict)
        << (function.hasUnknownCallers
                ? "the function may be called from outside the module"
                : "the function is never called");
    return true;
  }
  for (const CallSite *site : function.callSites) {
    if (index >= site->arguments.size())
      continue;
    if (std::optional<Conflict> conflict = findConflict(*site)) {
      remark(site->op, verdict)
          << "at this call, " << describeConflict(*conflict, *site);
      return true;
    }
  }
  return false;
}

void Explainer::explainNotImmutable() {
  Immutability &immutability = analysis.getImmutability();
  if (explainCalls("immutable", [&](const CallSite &site) {
        return immutability.findConflict(site, function, index);
      }))
    return;
  if (!immutability.hasNoOtherWriter(argument)) {
    remark(function.op, "is not immutable")
        << "that rests on a promise of a caller, which is not proved at its "
           "calls";
    return;
  }
  const Validity &validity = analysis.getValidity(Evidence::Proof);
  for (const CallSite *site : function.callSites) {
    if (validity.holdsAt(*site, index))
      continue;
    remark(site->op, "is not immutable")
        << "this call passes memory that is not known to be valid";
    return;
  }
}

void Explainer::explainNotExclusive() {
  Exclusivity &exclusivity = analysis.getExclusivity();
  if (std::optional<Misuse> misuse = exclusivity.findMisuse(function, index))
    remark(misuse->op, "is not exclusive")
        << quoteName(misuse->op) << " " << misuse->reason;
  else if (flow.mayMeet(argument, use::Escape))
    explainUse("is not exclusive", flow.findUses(use::Escape));
  else
    explainCalls("exclusive", [&](const CallSite &site) {
      return exclusivity.findConflict(site, function, index,
                                      Exclusivity::Trust::UnlessRefuted);
    });
}

void constmemref::explainInference(ProgramAnalysis &analysis,
                                   const Function &function, unsigned index) {
  Explainer explainer(analysis, function, index);
  Value argument = function.op.getArgument(index);
  const Reachability *uses = analysis.getFlow().findReasonToBeMutable(argument);
  if (uses && !isDeclaredReadOnly(function.op, index))
    explainer.explainMutable(*uses);
  if (hasPromise(function.op, index))
    return;
  if (!uses && !analysis.isProvedImmutable(function, index))
    explainer.explainNotImmutable();
  if (!analysis.getExclusivity().isExclusive(argument))
    explainer.explainNotExclusive();
}
