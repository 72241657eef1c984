//===- Variants.cpp - Nodes for a value in a context --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Refine/Variants.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// A node in a context: a variant, if that turns out to be worth making.
struct State {
  NodeId node;
  Context context;
  /// The edges that the context allows, each with the state of its source. That
  /// is `kNone` if the context ends there.
  SmallVector<std::pair<uint32_t, uint32_t>, 2> inputs = {};
  /// The states that have this one as an input.
  SmallVector<uint32_t, 1> users = {};
  /// The context rules out an edge, here or further back.
  bool differs = false;
  NodeId variant = kNone;
};
} // namespace

NodeId constmemref::addVariant(FlowGraph &graph, NodeId id, Operation *op) {
  Node node = graph.nodes[id];
  node.firstIn = node.firstOut = kNone;
  node.hasContents = node.isReadOnlySource = node.hitBound = false;
  node.isVariant = true;
  graph.nodes.push_back(node);
  graph.originals[graph.size() - 1] = graph.getOriginal(id);
  graph.addEdge(id, graph.size() - 1, Edge::Variant, op, kNone);
  return graph.size() - 1;
}

std::vector<NodeId> constmemref::findVariants(FlowGraph &graph,
                                              ArrayRef<UseInContext> uses,
                                              unsigned maxPerNode,
                                              CrossEdge cross) {
  std::deque<State> states;
  DenseMap<std::pair<NodeId, Context>, uint32_t> stateIds;
  DenseMap<NodeId, unsigned> counts;
  // A read-only source is read-only in every context, so it needs no variant.
  auto getState = [&](NodeId node, Context context) {
    if (context == kNoContext || graph.nodes[node].isReadOnlySource ||
        graph.nodes[node].firstIn == kNone)
      return kNone;
    if (auto it = stateIds.find({node, context}); it != stateIds.end())
      return it->second;
    if (counts[node]++ >= maxPerNode) {
      graph.nodes[node].hitBound = true;
      return kNone;
    }
    states.push_back({node, context});
    return stateIds[{node, context}] = states.size() - 1;
  };

  // First walk backwards, with one state for each node and context.
  std::vector<uint32_t> statesOfUses;
  for (const UseInContext &use : uses)
    statesOfUses.push_back(getState(use.node, use.context));
  SmallVector<uint32_t> differing;
  for (uint32_t id = 0; id < states.size(); ++id) {
    State &state = states[id];
    graph.forEachIn(state.node, [&](const Edge &edge, uint32_t number) {
      if (edge.kind == Edge::Variant)
        return;
      std::optional<Context> before = cross(edge, state.context);
      state.differs |= !before;
      if (!before)
        return;
      uint32_t source = getState(edge.from, *before);
      state.inputs.emplace_back(number, source);
      if (source != kNone)
        states[source].users.push_back(id);
    });
    if (state.differs)
      differing.push_back(id);
  }

  // A state differs from its node if it loses an edge, or one of its inputs
  // differs. Only those become variants.
  for (size_t next = 0; next < differing.size(); ++next)
    for (uint32_t user : states[differing[next]].users)
      if (!std::exchange(states[user].differs, true))
        differing.push_back(user);
  for (uint32_t id : differing) {
    NodeId node = states[id].node;
    states[id].variant =
        addVariant(graph, node, graph.edges[graph.nodes[node].firstIn].op);
  }
  auto getNodeFor = [&](uint32_t state, NodeId otherwise) {
    return state != kNone && states[state].differs ? states[state].variant
                                                   : otherwise;
  };
  for (uint32_t id : differing) {
    for (auto [number, source] : llvm::reverse(states[id].inputs)) {
      Edge edge = graph.edges[number];
      graph.addEdge(getNodeFor(source, edge.from), states[id].variant,
                    edge.kind, edge.op, edge.operand, edge.flags);
    }
  }

  std::vector<NodeId> result;
  for (auto [use, state] : llvm::zip_equal(uses, statesOfUses))
    result.push_back(getNodeFor(state, use.node));
  return result;
}

void constmemref::moveEdges(FlowGraph &graph,
                            ArrayRef<std::pair<uint32_t, NodeId>> newSources) {
  bool hasMoved = false;
  for (auto [edge, source] : newSources)
    hasMoved |= std::exchange(graph.edges[edge].from, source) != source;
  if (!hasMoved)
    return;
  for (Node &node : graph.nodes)
    node.firstOut = kNone;
  for (auto [number, edge] : llvm::enumerate(graph.edges))
    edge.nextOut = std::exchange(graph.nodes[edge.from].firstOut, number);
}
