//===- FlowGraph.cpp - Queries, and summaries of functions ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/FlowGraph.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using namespace mlir::constmemref;

void FlowGraph::addEdge(NodeId from, NodeId to, Edge::Kind kind, Operation *op,
                        uint32_t operand, bool isOwned) {
  edges.push_back({from, to, nodes[to].firstIn, nodes[from].firstOut, op,
                   operand, kind, isOwned});
  nodes[to].firstIn = nodes[from].firstOut = edges.size() - 1;
}

const Edge *FlowGraph::getViewEdge(NodeId id) const {
  const Node &node = nodes[id];
  if (node.firstIn == kNone || node.level || node.isOpaque || !node.value)
    return nullptr;
  const Edge &edge = edges[node.firstIn];
  bool isView = edge.nextIn == kNone && edge.kind == Edge::Alias &&
                !edge.isOwned && !nodes[edge.from].level &&
                edge.op == node.value.getDefiningOp() &&
                !edge.op->getNumRegions();
  return isView ? &edge : nullptr;
}

std::vector<NodeId> FlowGraph::findBases() const {
  std::vector<NodeId> bases(size(), kNone);
  SmallVector<NodeId> chain;
  for (NodeId start = 0; start < size(); ++start) {
    NodeId node = start;
    // Marking a node on the way down ends a cycle in a graph region.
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

bool FlowGraph::isMutableExit(const Port &port) const {
  return isExit(port) && !nodes[port.node].isConst &&
         !(port.isResult &&
           isa<TensorType>(port.function->op.getResultTypes()[port.index]));
}

static std::optional<Source> getAllocation(OpResult result) {
  // Upstream declares only the free.
  if (isOp(result.getOwner(), "memref.realloc"))
    return Source::Heap;
  auto op = dyn_cast<MemoryEffectOpInterface>(result.getOwner());
  auto effect =
      op ? op.getEffectOnValue<MemoryEffects::Allocate>(result) : std::nullopt;
  if (!effect)
    return std::nullopt;
  return isa<SideEffects::AutomaticAllocationScopeResource>(
             effect->getResource())
             ? Source::Stack
             : Source::Heap;
}

Source FlowGraph::getSource(NodeId id) const {
  const Node &node = nodes[id];
  if (node.isOpaque)
    return Source::Opaque;
  if (!node.value || node.level || getViewEdge(id))
    return Source::Derived;
  if (auto result = dyn_cast<OpResult>(node.value)) {
    if (program.getGlobal(result.getOwner()))
      return Source::Global;
    if (isa<FromTensorOp>(result.getOwner()))
      return Source::Tensor;
    if (std::optional<Source> allocation = getAllocation(result))
      return *allocation;
  } else if (program.getOwnerOfArgument(node.value)) {
    return Source::Argument;
  }
  if (node.firstIn != kNone)
    return Source::Derived;
  // What remains of a GPU op's region arguments are its memory attributions.
  Operation *owner = Value(node.value).getParentBlock()->getParentOp();
  bool isAttribution = isa<BlockArgument>(node.value) &&
                       (isOp(owner, "gpu.func") || isOp(owner, "gpu.launch"));
  return isAttribution ? Source::Stack : Source::Opaque;
}

/// Propagates backwards the set of exits that each node reaches in its
/// function. When that set grows at a port, every call gets the matching
/// summary edge, which carries on the propagation in the caller. Recursion
/// needs no special care. Exit k has bit 2k, and bit 2k + 1 for a path through
/// an owned copy.
void FlowGraph::addSummaries() {
  DenseMap<std::pair<NodeId, Operation *>, NodeId> exitAtCall;
  for (const Edge &edge : edges)
    if (edge.kind == Edge::Return)
      exitAtCall[{edge.from, edge.op}] = edge.to;
  if (exitAtCall.empty())
    return;

  using Bits = llvm::SmallBitVector;
  std::vector<Bits> reached(nodes.size()), fresh(nodes.size());
  std::vector<SmallVector<NodeId, 2>> exits(program.getFunctions().size());
  std::deque<NodeId> pending;
  auto add = [&](NodeId node, Bits bits, bool isOwned) {
    if (isOwned) {
      for (unsigned bit = 0; bit < bits.size(); bit += 2)
        if (bits.test(bit))
          bits.reset(bit).set(bit + 1);
    }
    bits.reset(reached[node]);
    if (bits.none())
      return;
    if (fresh[node].none())
      pending.push_back(node);
    reached[node] |= bits;
    fresh[node] |= bits;
  };
  for (const Port &port : ports) {
    if (!isExit(port) || port.function->callSites.empty())
      continue;
    SmallVector<NodeId, 2> &own = exits[port.function->index];
    own.push_back(port.node);
    add(port.node, Bits(2 * own.size()).set(2 * own.size() - 2), false);
  }

  for (; !pending.empty(); pending.pop_front()) {
    NodeId node = pending.front();
    Bits bits = std::exchange(fresh[node], {});
    forEachIn(node, [&](const Edge &edge, uint32_t) {
      if (edge.staysInFunction())
        return add(edge.from, bits, edge.isOwned);
      if (edge.kind != Edge::Pass)
        return;
      for (unsigned bit : bits.set_bits()) {
        NodeId exit = exits[ports[nodes[node].port].function->index][bit / 2];
        NodeId to = exitAtCall.lookup_or({exit, edge.op}, kNone);
        if (to == kNone || to == edge.from)
          continue;
        addEdge(edge.from, to, Edge::Summary, edge.op, edge.operand, bit % 2);
        add(edge.from, reached[to], bit % 2);
      }
    });
  }
}

/// Where a callee stores an argument into a private global, gives the call's
/// operand an edge of its own to that global.
void FlowGraph::addGlobalSummaries() {
  llvm::MapVector<NodeId, SetVector<NodeId>> sources;
  for (const Edge &edge : edges)
    if (edge.kind == Edge::Global && !nodes[edge.to].value)
      sources[edge.to].insert(edge.from);
  for (auto &[global, reached] : sources) {
    for (size_t next = 0; next < reached.size(); ++next) {
      forEachIn(reached[next], [&, global = global, &reached = reached](
                                   const Edge &edge, uint32_t) {
        if ((edge.staysInFunction() || edge.kind == Edge::Pass) &&
            reached.insert(edge.from) && edge.kind == Edge::Pass)
          addEdge(edge.from, global, Edge::Global, edge.op, edge.operand,
                  false);
      });
    }
  }
}
