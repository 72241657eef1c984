//===- ReadOnlyUses.cpp - What C3, C4 and C5 share ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/ReadOnlyUses.h"

using namespace mlir;
using namespace mlir::constmemref;

ReadOnlyUses::ReadOnlyUses(FlowAnalysis &flow, Findings &findings,
                           ReadOnlyKind weakest)
    : flow(flow), findings(findings), weakest(weakest) {
  const FlowGraph &graph = flow.getGraph();
  for (const Edge &edge : graph.edges) {
    // A parameter that is const or `const.readonly` is a read-only source in
    // the callee, so a write to it is reported there. Reporting it at the call
    // too would say it twice.
    const Node &to = graph.getNode(edge.to);
    if (edge.kind == Edge::Pass && !to.isReadOnlySource && !to.isConst &&
        findReason(edge.from, Copies::MayAlias))
      readOnlyPasses.push_back(&edge);
  }
}

std::optional<ReadOnlyReason> ReadOnlyUses::findReason(NodeId node,
                                                       Copies copies) {
  std::optional<ReadOnlyReason> reason = findReadOnlyReason(flow, node, copies);
  return reason && reason->kind <= weakest ? reason : std::nullopt;
}

void ReadOnlyUses::forEach(UseKinds kinds,
                           function_ref<void(const Violation &)> visit) {
  // A copy may be freed, even if it might be its source.
  Copies copies = kinds & use::AnyFree ? Copies::AreDistinct : Copies::MayAlias;
  for (const Sink &sink : flow.getGraph().sinks)
    if ((sink.kind & kinds) && !sink.isWaived)
      if (auto reason = findReason(sink.node, copies))
        visit({sink, *reason});

  if (readOnlyPasses.empty())
    return;
  const Reachability &uses = flow.findForbiddenUses(kinds);
  for (const Edge *pass : readOnlyPasses)
    if (uses.reaches(pass->to))
      if (auto reason = findReason(pass->from, copies))
        visit({flow.getSink(uses, pass->to), *reason, pass, &uses});
}

std::string ReadOnlyUses::describe(const Violation &violation,
                                   StringRef whatCalleeDoes) {
  if (!violation.call)
    return describeUse(violation.sink, flow.getCallGraph(),
                       violation.describeMemory());
  const Function &callee =
      *flow.getGraph().getBoundary(violation.call->to).function;
  return ("passes " + violation.describeMemory() + " to " + symbolName(callee) +
          ", which " + whatCalleeDoes)
      .str();
}

void ReadOnlyUses::report(const Violation &violation, unsigned rule,
                          const Twine &text, bool isWarning, StringRef remedy) {
  // A sink with no operand stands at the op that gets a container which others
  // can see. That op is harmless; the store into the container is what to mend.
  const Edge *edge = violation.call;
  if (!edge && violation.sink.operand == kNone)
    edge = findLastStore(flow.getGraph(), *violation.reason.path,
                         violation.sink.node);
  Operation *op = edge ? edge->op : violation.sink.op;
  Finding *finding = findings.add(
      op, edge ? edge->operand : violation.sink.operand, rule, text, isWarning);
  if (!finding)
    return;
  if (violation.call)
    explainUse(finding->notes, flow,
               flow.getUse(*violation.pathToUse, edge->to), op);
  explainReadOnly(finding->notes, flow, violation.reason, op);
  if (violation.sink.kind == use::UnknownCall) {
    const CallGraph &callGraph = flow.getCallGraph();
    const auto *target = callGraph.getFunctionValues().find(
        callGraph.lookupCall(violation.sink.op)->target);
    if (target != callGraph.getFunctionValues().end() &&
        target->second.hitBound)
      noteBound(finding->notes, violation.sink.op, "possible callees");
  }
  finding->addNote(op->getLoc(), remedy);
}

void constmemref::checkReadOnlyUses(FlowAnalysis &flow, Findings &findings,
                                    ReadOnlyKind weakest) {
  if (flow.getGraph().readOnlySources.empty())
    return;
  ReadOnlyUses uses(flow, findings, weakest);
  checkC3Writes(uses);
  checkC4Frees(uses);
  checkC5Escapes(uses);
}
