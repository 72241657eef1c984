//===- Reachability.cpp - Searches that keep their paths ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Reachability.h"

using namespace mlir;
using namespace mlir::constmemref;

Reachability::Reachability(const FlowGraph &graph, Direction direction,
                           ArrayRef<Seed> seeds,
                           function_ref<bool(const Edge &)> follows) {
  if (seeds.empty())
    return;
  lastStep.assign(graph.size(), kNone);
  std::deque<NodeId> pending;
  for (Seed seed : seeds) {
    if (reaches(seed.node))
      continue;
    lastStep[seed.node] = steps.size();
    steps.push_back({kNone, kNone, seed.tag, 0});
    pending.push_back(seed.node);
  }

  for (; !pending.empty(); pending.pop_front()) {
    uint32_t step = lastStep[pending.front()];
    auto visit = [&](const Edge &edge, uint32_t id) {
      NodeId next = direction == Forward ? edge.to : edge.from;
      if (reaches(next) || !follows(edge))
        return;
      lastStep[next] = step;
      if (edge.kind != Edge::Alias && edge.kind != Edge::Global &&
          edge.kind != Edge::Variant) {
        lastStep[next] = steps.size();
        steps.push_back({id, step, steps[step].tag, steps[step].length + 1,
                         steps[step].edgeAtBound});
      }
      if (graph.getNode(edge.to).hitBound && findBound(next) == kNone) {
        Step marked = steps[lastStep[next]];
        marked.edgeAtBound = id;
        lastStep[next] = steps.size();
        steps.push_back(marked);
      }
      pending.push_back(next);
    };
    if (direction == Forward)
      graph.forEachOut(pending.front(), visit);
    else
      graph.forEachIn(pending.front(), visit);
  }
}

void Reachability::includeOriginals(const FlowGraph &graph) {
  // Variants are the last nodes, and each comes after its original. So going
  // backwards also handles a variant of a variant.
  for (NodeId id = lastStep.size() - 1;
       id != kNone && graph.getNode(id).isVariant; --id)
    graph.forEachIn(id, [&](const Edge &edge, uint32_t) {
      if (edge.kind == Edge::Variant && !reaches(edge.from))
        lastStep[edge.from] = lastStep[id];
    });
}

unsigned Reachability::getPath(NodeId node, unsigned limit,
                               SmallVectorImpl<uint32_t> &edges) const {
  const Step *step = &steps[lastStep[node]];
  for (; step->length && limit; step = &steps[step->previous], --limit)
    edges.push_back(step->edge);
  return step->length;
}
