//===- FlowGraph.cpp - Queries of the flow graph --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/FlowGraph.h"

using namespace mlir;
using namespace mlir::constmemref;

void FlowGraph::addEdge(NodeId from, NodeId to, Edge::Kind kind, Operation *op,
                        uint32_t operand, Edge::Flags flags) {
  assert(from < size() && to < size() && "no such node");
  edges.push_back({from, to, nodes[to].firstIn, nodes[from].firstOut, op,
                   operand, kind, flags});
  nodes[to].firstIn = nodes[from].firstOut = edges.size() - 1;
}

void FlowGraph::addSink(NodeId node, UseKinds kind, Operation *op,
                        uint32_t operand) {
  assert(llvm::has_single_bit(kind) && "a sink has one kind");
  sinks.push_back({op, node, operand, kind, model.isWaived(op)});
}

NodeId FlowGraph::addHub(NodeId target) {
  Node hub{};
  hub.value = nodes[target].value;
  hub.isHub = true;
  nodes.push_back(hub);
  return size() - 1;
}

bool FlowGraph::isMutableExit(const Boundary &boundary) const {
  if (!isExit(boundary) || nodes[boundary.node].isConst)
    return false;
  return !boundary.isResult ||
         !isa<TensorType>(
             boundary.function->op.getResultTypes()[boundary.index]);
}

OriginKinds FlowGraph::getOwnOrigin(NodeId id) const {
  const Node &node = nodes[getOriginal(id)];
  if (!node.value || node.level || node.isHub)
    return 0;
  return findOwnOrigin(node.value, node.firstIn != kNone, callGraph, model);
}

const Edge *FlowGraph::getViewEdge(NodeId id) const {
  const Node &node = nodes[id];
  if (node.firstIn == kNone || node.level || !node.value || node.isHub)
    return nullptr;
  const Edge &edge = edges[node.firstIn];
  bool isView = edge.nextIn == kNone && edge.kind == Edge::Alias &&
                !edge.mayCopy() && !nodes[edge.from].level &&
                edge.op == node.value.getDefiningOp() &&
                !edge.op->getNumRegions() && model.knowsAllInputs(node.value);
  return isView ? &edge : nullptr;
}

std::vector<NodeId> FlowGraph::findBases() const {
  std::vector<NodeId> bases(size(), kNone);
  SmallVector<NodeId> chain;
  for (NodeId start = 0; start < size(); ++start) {
    NodeId node = start;
    // Marking each node on the way ends a cycle in a graph region.
    for (chain.clear(); bases[node] == kNone;) {
      bases[node] = node;
      chain.push_back(node);
      if (const Edge *view = getViewEdge(node))
        node = view->from;
    }
    for (NodeId link : chain)
      bases[link] = bases[node];
  }
  return bases;
}

SetVector<NodeId>
FlowGraph::findDerived(ArrayRef<NodeId> seeds,
                       function_ref<bool(const Edge &)> follows) const {
  SetVector<NodeId> derived(seeds.begin(), seeds.end());
  for (size_t next = 0; next < derived.size(); ++next)
    forEachOut(derived[next], [&](const Edge &edge, uint32_t) {
      if (follows(edge))
        derived.insert(edge.to);
    });
  return derived;
}
