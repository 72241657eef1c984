//===- FlowGraph.cpp - Queries of the flow graph --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/FlowGraph.h"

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
  sinks.push_back({{op, operand, kind, model.isWaived(op)}, node});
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
    return origin::None;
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

std::optional<StringRef> FlowGraph::verify() const {
  size_t listedIn = 0, listedOut = 0;
  bool areListsRight = true;
  for (NodeId id = 0; id < size(); ++id) {
    const Node &node = nodes[id];
    forEachIn(id, [&](const Edge &edge, uint32_t) {
      areListsRight &= edge.to == id;
      ++listedIn;
    });
    forEachOut(id, [&](const Edge &edge, uint32_t) {
      areListsRight &= edge.from == id;
      ++listedOut;
    });
    if (node.hasContents &&
        (id + 1 == size() || nodes[id + 1].level != node.level + 1))
      return "the contents of a container must be the next node";
    if (node.isVariant != originals.contains(id))
      return "each variant, and no other node, must have an original";
    if (id && nodes[id - 1].isVariant && !node.isVariant)
      return "the variants must be the last nodes";
  }
  if (!areListsRight || listedIn != edges.size() || listedOut != edges.size())
    return "each edge must be in the lists of its two nodes, and in no other";
  for (const Edge &edge : edges)
    if ((edge.kind == Edge::Pass && nodes[edge.to].boundary == kNone) ||
        (edge.kind == Edge::Return && nodes[edge.from].boundary == kNone))
      return "an edge into or out of a callee must meet a boundary";
  for (const Sink &sink : sinks)
    if (sink.node >= size() || !llvm::has_single_bit(uint32_t(sink.kind)) ||
        (sink.operand != kNone && sink.operand >= sink.op->getNumOperands()))
      return "a sink must have a node, one kind, and an operand of its op";
  for (const ReadOnlySource &source : readOnlySources)
    if (!nodes[source.node].isReadOnlySource)
      return "a read-only source must be marked as one";
  return std::nullopt;
}
