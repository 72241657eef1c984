//===- Changes.cpp - Which memory may each op change? ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/Changes.h"

#include "IR/References.h"

using namespace mlir;
using namespace mlir::constmemref;

Changes::Changes(FlowAnalysis &flow, Origins &origins,
                 const ExecutionOrder &order, Kind kind)
    : callGraph(flow.getCallGraph()), origins(origins), order(order),
      summaries(callGraph.getFunctions().size() + 1) {
  if (kind == Reads)
    addOwnReads(flow);
  else
    addOwnChanges(flow);
  addHiddenChanges(kind);
}

/// Returns the summary of the function that `change` is in.
Changes::Summary &Changes::add(const Change &change) {
  Summary &summary = getSummary(callGraph.getEnclosing(change.op));
  if (change.memory != Origins::kEmpty) {
    summary.changes.push_back(change);
    changesAt[change.op].push_back(change);
    summary.hidden =
        origins.unite(summary.hidden, origins.withoutLocals(change.memory));
    // An allocation that is returned while it is still being changed is unknown
    // memory to the caller.
    if ((origins.getKinds(change.memory) & origin::Fresh) &&
        order.mayOutliveFunction(change.op))
      summary.hidden = origins.unite(summary.hidden, origins.getUnknown());
  }
  return summary;
}

void Changes::addOwnChanges(FlowAnalysis &flow) {
  const FlowGraph &graph = flow.getGraph();
  auto addThrough = [&](Operation *op, NodeId node, uint32_t operand,
                        UseKinds kinds) {
    // The contents of an operand are not the operand's own memory.
    add({op, origins.of(node), graph.getNode(node).level ? kNone : operand,
         kinds, /*isHidden=*/false});
  };
  for (const Sink &sink : graph.sinks)
    if (sink.kind & use::Change)
      addThrough(sink.op, sink.node, sink.operand, sink.kind);
  for (const Edge &edge : graph.edges) {
    if (edge.kind != Edge::Pass)
      continue;
    UseKinds kinds = use::None;
    for (UseKinds group : {use::Write, use::AnyFree, use::Escape})
      if (flow.mayMeet(edge.to, group))
        kinds |= group;
    if (kinds)
      addThrough(edge.op, edge.from, edge.operand, kinds);
  }

  // The call graph lists its calls in the order of this walk.
  auto site = callGraph.getCallSites().begin();
  callGraph.getRoot()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (site != callGraph.getCallSites().end() && site->op == op)
      ++site;
    else if (flow.getModel().mayMakeHiddenChange(op))
      add({op, origins.getReachableByUnseenCode(), kNone, use::UnknownOp,
           /*isHidden=*/true})
          .mayRunUnseenCode = true;
  });
}

/// The flow graph has no reads, so this asks each op. A call counts as a read
/// of every reference that it passes, and of those inside them.
void Changes::addOwnReads(FlowAnalysis &flow) {
  const FlowGraph &graph = flow.getGraph();
  callGraph.getRoot()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    bool isCall = callGraph.lookupCall(op);
    bool hasEffects = op->getNumRegions() || !isMemoryEffectFree(op);
    for (OpOperand &operand : op->getOpOperands()) {
      NodeId node = graph.lookup(operand.get());
      if (node == kNone && !isBuffer(operand.get().getType()) &&
          (isCall || !hasEffects))
        continue;
      if (!isCall && !flow.getModel().get(operand).reads)
        continue;
      add({op, origins.of(node), operand.getOperandNumber(), use::Read,
           /*isHidden=*/false});
      for (; isCall && node != kNone && graph.getNode(node).hasContents; ++node)
        add({op, origins.of(node + 1), kNone, use::Read, /*isHidden=*/false});
    }
    if (AccessModel::mayMakeHiddenRead(op))
      add({op, origins.getReachableByUnseenCode(), kNone, use::Read,
           /*isHidden=*/true});
  });
}

bool Changes::mayRunUnseenCode(const CallSite &site) const {
  return site.mayCallUnknown ||
         llvm::any_of(site.callees, [&](const Function *callee) {
           return getSummary(callee).mayRunUnseenCode;
         });
}

Origins::Set Changes::getHidden(const CallSite &site) const {
  Origins::Set hidden = site.mayCallUnknown ? origins.getReachableByUnseenCode()
                                            : Origins::kEmpty;
  for (const Function *callee : site.callees)
    hidden = origins.unite(hidden, getSummary(callee).hidden);
  return hidden;
}

void Changes::addHiddenChanges(Kind kind) {
  for (const Function &function : callGraph.getFunctions()) {
    if (!function.mayRunUnseenBody ||
        (!function.isDefined && isRunnerUtilsReader(function.op.getName())))
      continue;
    Summary &summary = getSummary(&function);
    summary.mayRunUnseenCode = true;
    summary.hidden =
        origins.unite(summary.hidden, origins.getReachableByUnseenCode());
  }

  callGraph.updateCalleesFirst([&](const Function &function) {
    Summary &summary = getSummary(&function);
    auto before = std::pair(summary.hidden, summary.mayRunUnseenCode);
    for (const CallSite *site : function.calls) {
      summary.hidden = origins.unite(summary.hidden, getHidden(*site));
      summary.mayRunUnseenCode |= mayRunUnseenCode(*site);
    }
    return before != std::pair(summary.hidden, summary.mayRunUnseenCode);
  });

  for (const CallSite &site : callGraph.getCallSites()) {
    // Memory of unknown origin may also be freed there. A global never is.
    Origins::Set hidden = getHidden(site);
    bool mayFree = origins.getKinds(hidden) & origin::Untraced;
    UseKinds change = mayFree ? use::UnknownCall : use::Write;
    add({site.op, hidden, kNone, kind == Reads ? use::Read : change,
         /*isHidden=*/true});
  }
}
