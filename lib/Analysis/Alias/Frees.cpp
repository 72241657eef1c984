//===- Frees.cpp - The frees of each allocation ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/Frees.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The most merges that are looked through for one free, and the most frees
/// that are kept for one value. What lies beyond them goes into `untracked`.
constexpr size_t kMaxMerges = 16, kMaxFrees = 64;

/// Records a free of `freed`, and of each value that it may be a merge of.
void Frees::add(NodeId freed, Free free, function_ref<bool(NodeId)> isWanted) {
  llvm::SmallSetVector<NodeId, 4> merged;
  merged.insert(bases[freed]);
  for (size_t next = 0; next < std::min(merged.size(), kMaxMerges); ++next) {
    NodeId base = merged[next];
    if (isWanted(base) && byBase[base].size() < kMaxFrees)
      byBase[base].push_back({free.op, free.freed, free.isDirect && next == 0});
    else if (isWanted(base))
      untracked.emplace_back(base, free.op);
    Value value = graph.getNode(base).value;
    Operation *merge = value.getDefiningOp();
    if (!merge)
      merge = &value.getParentBlock()->front();
    graph.forEachIn(base, [&](const Edge &edge, uint32_t) {
      // An input that is defined only after the merge is from an earlier
      // iteration. By the time of the free, it may name new memory.
      const Node &input = graph.getNode(bases[edge.from]);
      if (edge.staysInFunction() && !edge.flags && !input.level &&
          order.isDefinedAt(input.value, merge))
        merged.insert(bases[edge.from]);
    });
  }
  for (size_t next = kMaxMerges; next < merged.size(); ++next)
    untracked.emplace_back(merged[next], free.op);
}

Frees::Frees(FlowAnalysis &flow, const ExecutionOrder &order,
             function_ref<bool(NodeId)> isWanted)
    : graph(flow.getGraph()), order(order), bases(graph.findBases()) {
  auto addInFunction = [&](NodeId freed, Free free) {
    if (flow.getCallGraph().getEnclosing(free.op))
      add(freed, free, isWanted);
  };
  // `bufferization.dealloc` frees under flags that no dominance can show.
  for (const Sink &sink : graph.sinks) {
    if (!(sink.kind & use::AnyFree) || isa<bufferization::DeallocOp>(sink.op))
      continue;
    Value freed = sink.op->getOperand(sink.operand);
    addInFunction(graph.lookup(freed), {sink.op, freed, /*isDirect=*/true});
  }
  const Reachability &freedByCallee = flow.findUses(use::Free);
  for (const Edge &edge : graph.edges)
    if (edge.kind == Edge::Pass && freedByCallee.reaches(edge.to) &&
        !graph.getNode(edge.from).level)
      addInFunction(edge.from, {edge.op, graph.getNode(edge.from).value,
                                /*isDirect=*/false});
}

const Free *Frees::findBefore(NodeId base, Operation *user,
                              function_ref<bool(const Free &)> counts) const {
  const auto *it = byBase.find(base);
  if (it == byBase.end())
    return nullptr;
  const Free *found = nullptr;
  for (const Free &free : it->second)
    if ((!found || (free.isDirect && !found->isDirect)) &&
        order.alwaysRunsBefore(free.op, user) && counts(free))
      found = &free;
  return found;
}

SmallVector<Value>
constmemref::findParametersPassedAfterFree(FlowAnalysis &flow,
                                           const ExecutionOrder &order) {
  const FlowGraph &graph = flow.getGraph();
  Frees frees(flow, order, [](NodeId) { return true; });
  SmallVector<Value> parameters;
  for (const Edge &edge : graph.edges)
    if (edge.kind == Edge::Pass && !graph.getNode(edge.from).level &&
        frees.findBefore(frees.getBase(graph.getOriginal(edge.from)), edge.op,
                         std::mem_fn(&Free::isDirect)))
      parameters.push_back(graph.getNode(edge.to).value);
  return parameters;
}
