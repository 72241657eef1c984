//===- Validity.cpp - References that may refer to nothing ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Validity.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns whether the block that holds both ops has `first` before `second`.
/// Between the blocks of one region, no order is known.
static bool mayPrecede(Operation *first, Operation *second) {
  Operation *ancestor = nullptr;
  while (
      !(ancestor = first->getParentRegion()->findAncestorOpInRegion(*second)))
    first = first->getParentOp();
  if (first->getBlock() != ancestor->getBlock())
    return first->getBlock()->getNumSuccessors() != 0;
  return first->isBeforeInBlock(ancestor);
}

Spread constmemref::findInvalidReferences(const FlowGraph &graph) {
  // Any more frees of one value are taken to precede every call.
  constexpr size_t kMaxFrees = 64;
  std::vector<NodeId> bases = graph.findBases();
  DenseMap<NodeId, SmallVector<Operation *, 1>> frees;
  for (const Sink &sink : graph.getSinks())
    if (sink.kind == Sink::Free || sink.kind == Sink::GuardedFree)
      frees[bases[sink.node]].push_back(sink.op);

  std::vector<Spread::Seed> seeds;
  for (const Edge &edge : graph.getEdges()) {
    Value value = graph.getNode(edge.from).value;
    if (value && isOp(value.getDefiningOp(), "ub.poison"))
      seeds.push_back({edge.from, edge.from});
    auto it =
        edge.kind == Edge::Pass ? frees.find(bases[edge.from]) : frees.end();
    if (it != frees.end() && (it->second.size() > kMaxFrees ||
                              llvm::any_of(it->second, [&](Operation *free) {
                                return mayPrecede(free, edge.op);
                              })))
      seeds.push_back({edge.to, edge.to});
  }
  return {graph, Spread::Forward, seeds, [](const Edge &) { return true; }};
}
