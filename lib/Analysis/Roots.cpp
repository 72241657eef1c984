//===- Roots.cpp - Which memory a reference may refer to ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Roots.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

/// A set grows at most this often, which keeps the propagation linear.
constexpr size_t kMaxRoots = 16;

Roots::Set Roots::addSet(ArrayRef<uint32_t> members) {
  sets.emplace_back(members);
  return sets.size() - 1;
}

Roots::Set Roots::addRoot(Root root) {
  roots.push_back(root);
  return addSet(uint32_t(roots.size() - 1));
}

Roots::Set Roots::unite(Set lhs, Set rhs) {
  if (lhs == rhs || rhs == kEmpty || lhs == any)
    return lhs;
  if (lhs == kEmpty || rhs == any)
    return rhs;
  SmallVector<uint32_t, 2 * kMaxRoots> both;
  std::set_union(sets[lhs].begin(), sets[lhs].end(), sets[rhs].begin(),
                 sets[rhs].end(), std::back_inserter(both));
  if (both.size() > kMaxRoots) {
    // Globals have a summary of their own, which says more than "anything".
    llvm::erase_if(both,
                   [&](uint32_t id) { return roots[id].kind == Root::Global; });
    if (both.size() >= kMaxRoots)
      return any;
    if (!llvm::is_contained(both, sets[anyGlobal].front()))
      both.insert(llvm::lower_bound(both, sets[anyGlobal].front()),
                  sets[anyGlobal].front());
  }
  if (llvm::is_contained(both, sets[anyGlobal].front()))
    llvm::erase_if(both,
                   [&](uint32_t id) { return roots[id].kind == Root::Global; });
  if (ArrayRef(both) == ArrayRef(sets[lhs]))
    return lhs;
  return ArrayRef(both) == ArrayRef(sets[rhs]) ? rhs : addSet(both);
}

Roots::Set Roots::withoutLocals(Set set) {
  if (set == any)
    return opaque;
  SmallVector<uint32_t> kept(
      llvm::make_filter_range(sets[set], [&](uint32_t id) {
        return roots[id].kind != Root::Argument &&
               roots[id].kind != Root::Fresh;
      }));
  if (kept.empty())
    return kEmpty;
  return kept.size() == sets[set].size() ? set : addSet(kept);
}

bool Roots::isExposed(NodeId node) {
  return analysis.getFate(Fate::Lost).reaches(node) ||
         analysis.getFate(Fate::Stored).reaches(node);
}

/// Returns the root that all nodes of one global, or of one call, share.
Roots::Set Roots::getSharedRoot(Operation *key, Root::Kind kind, NodeId node) {
  auto [it, inserted] = sharedRoots.try_emplace(key);
  if (inserted)
    it->second = addRoot({kind, false, false, graph.getNode(node).value});
  Root &root = roots[sets[it->second].front()];
  root.isExposed |= isExposed(node);
  if (kind == Root::Global) {
    root.isExposed |= analysis.getProgram().isExposedGlobal(key) ||
                      analysis.getFate(Fate::Returned).reaches(node);
    root.isChanged |= root.isExposed || analysis.mayChange(node);
  }
  return it->second;
}

Roots::Set Roots::getOwnRoots(NodeId id) {
  const Node &node = graph.getNode(id);
  // Contents that others can reach may have been replaced by anything.
  if (node.level)
    return node.port != kNone || node.isConst || !node.value ||
                   analysis.getFate(Fate::Lost).reaches(id)
               ? opaque
               : kEmpty;
  switch (graph.getSource(id)) {
  case Source::Derived:
  case Source::Tensor:
    return kEmpty;
  case Source::Opaque:
    return unknown;
  case Source::Argument:
    return addRoot({Root::Argument, isExposed(id), false, node.value});
  case Source::Heap:
  case Source::Stack:
    return addRoot({Root::Fresh, isExposed(id), false, node.value});
  case Source::Global:
    break;
  }
  Operation *global =
      analysis.getProgram().getGlobal(node.value.getDefiningOp());
  if (cast<memref::GlobalOp>(global).getConstant())
    return kEmpty;
  return getSharedRoot(global, Root::Global, id);
}

/// Returns the callee's roots as its caller sees them. Summary edges bring the
/// arguments.
Roots::Set Roots::returnThrough(const Edge &edge) {
  Set inCallee = nodeSets[edge.from], result = withoutLocals(inCallee);
  bool allocates = inCallee == any, exposes = inCallee == any;
  for (const Root *root : members(inCallee)) {
    allocates |= root->kind == Root::Fresh;
    exposes |= root->kind == Root::Fresh && root->isExposed;
  }
  if (allocates)
    result = unite(result, getSharedRoot(edge.op, Root::Fresh, edge.to));
  return exposes ? unite(result, unknown) : result;
}

Roots::Roots(FlowAnalysis &analysis)
    : analysis(analysis), graph(analysis.getGraph()), sets(1),
      any(addRoot({Root::Any})), unknown(addRoot({Root::Unknown})),
      anyGlobal(addRoot({Root::AnyGlobal})), opaque(unite(unknown, anyGlobal)) {
  std::deque<NodeId> pending;
  nodeSets.reserve(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    nodeSets.push_back(getOwnRoots(node));
    if (nodeSets.back() != kEmpty)
      pending.push_back(node);
  }
  for (; !pending.empty(); pending.pop_front()) {
    graph.forEachOut(pending.front(), [&](const Edge &edge, uint32_t) {
      if (!edge.staysInFunction() && edge.kind != Edge::Return)
        return;
      Set incoming =
          edge.kind == Edge::Return ? returnThrough(edge) : nodeSets[edge.from];
      Set united = unite(nodeSets[edge.to], incoming);
      if (std::exchange(nodeSets[edge.to], united) != united)
        pending.push_back(edge.to);
    });
  }
}
