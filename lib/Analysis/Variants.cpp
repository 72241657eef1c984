//===- Variants.cpp - Nodes for a value in a context ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Often a use concerns only some of what flows into its operand:
//
//   %m = arith.select %edit, %copy, %input
//   scf.if %edit { memref.store %x, %m[%i] }           never writes %input
//
// What the use knows, here that %edit is true, is its *context*. The use is
// moved to a *variant* of the node, which has only the edges that the context
// allows:
//
//   %copy ──► %m ◄── %input
//     │        ┊
//     └──────► %m, given %edit         sink: write
//
// The context is carried backwards across each edge, so the sources may be
// variants too. Guards.cpp and Cells.cpp say what a context is.
//
// The dotted line is a `Variant` edge. A search must skip those to gain the
// precision; one that follows them is safe, but coarser. After a backward
// search, `Reachability::includeOriginals` carries the answer over to the
// values' nodes.
//
//===----------------------------------------------------------------------===//

#include "Analysis/FlowGraph.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// A node in a context: a variant, if that turns out to be worth making.
struct State {
  NodeId node;
  FlowGraph::Context context;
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

NodeId FlowGraph::addVariant(NodeId id, Operation *op) {
  Node node = nodes[id];
  node.firstIn = node.firstOut = kNone;
  node.hasContents = node.isReadOnlySource = false;
  node.isVariant = true;
  nodes.push_back(node);
  originals[size() - 1] = getOriginal(id);
  addEdge(id, size() - 1, Edge::Variant, op, kNone);
  return size() - 1;
}

std::vector<NodeId> FlowGraph::findVariants(ArrayRef<UseInContext> uses,
                                            unsigned maxPerNode, Cross cross) {
  std::deque<State> states;
  DenseMap<std::pair<NodeId, Context>, uint32_t> stateIds;
  DenseMap<NodeId, unsigned> counts;
  // A read-only source is read-only in every context, so it needs no variant.
  auto getState = [&](NodeId node, Context context) {
    if (context == kNoContext || nodes[node].isReadOnlySource ||
        nodes[node].firstIn == kNone)
      return kNone;
    if (auto it = stateIds.find({node, context}); it != stateIds.end())
      return it->second;
    if (counts[node]++ >= maxPerNode)
      return kNone;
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
    forEachIn(state.node, [&](const Edge &edge, uint32_t number) {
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
    states[id].variant = addVariant(node, edges[nodes[node].firstIn].op);
  }
  auto getNodeFor = [&](uint32_t state, NodeId otherwise) {
    return state != kNone && states[state].differs ? states[state].variant
                                                   : otherwise;
  };
  for (uint32_t id : differing) {
    for (auto [number, source] : llvm::reverse(states[id].inputs)) {
      Edge edge = edges[number];
      addEdge(getNodeFor(source, edge.from), states[id].variant, edge.kind,
              edge.op, edge.operand, edge.flags);
    }
  }

  std::vector<NodeId> result;
  for (auto [use, state] : llvm::zip_equal(uses, statesOfUses))
    result.push_back(getNodeFor(state, use.node));
  return result;
}

void FlowGraph::moveEdges(ArrayRef<std::pair<uint32_t, NodeId>> newSources) {
  bool hasMoved = false;
  for (auto [edge, source] : newSources)
    hasMoved |= std::exchange(edges[edge].from, source) != source;
  if (!hasMoved)
    return;
  for (Node &node : nodes)
    node.firstOut = kNone;
  for (auto [number, edge] : llvm::enumerate(edges))
    edge.nextOut = std::exchange(nodes[edge.from].firstOut, number);
}
