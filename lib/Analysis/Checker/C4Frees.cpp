//===- C4Frees.cpp - A read-only value is never freed ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A conditional free is an error only if it can free nothing else:
//
//   scf.if %p { memref.dealloc %table }      error
//
//   %m = arith.select %q, %table, %own
//   scf.if %p { memref.dealloc %m }          warning: %p may rule out %table
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/ReadOnlyUses.h"

#include "IR/Access/Views.h"
#include "IR/Messages.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
class FreeChecker {
public:
  explicit FreeChecker(ReadOnlyUses &uses)
      : uses(uses), graph(uses.flow.getGraph()),
        callGraph(uses.flow.getCallGraph()) {}

  void check(const Violation &free);

private:
  bool isAlwaysReadOnly(NodeId node);
  bool isSureInCallee(const Edge &call, OpOperand &freed);

  ReadOnlyUses &uses;
  const FlowGraph &graph;
  const CallGraph &callGraph;
  /// The nodes that some mutable memory may reach.
  std::optional<Reachability> sometimesMutable;
};
} // namespace

bool FreeChecker::isAlwaysReadOnly(NodeId node) {
  if (!sometimesMutable) {
    std::vector<Reachability::Seed> seeds;
    for (NodeId id = 0; id < graph.size(); ++id) {
      bool isMutable = !uses.findReason(id, Copies::AreDistinct);
      if (isMutable && graph.getNode(id).value &&
          (graph.getOwnOrigin(id) || graph.getViewEdge(id)))
        seeds.push_back({id, id});
    }
    sometimesMutable.emplace(graph, Reachability::Forward, seeds,
                             [&](const Edge &edge) {
                               return edge.kind != Edge::Pass &&
                                      !graph.getNode(edge.to).isReadOnlySource;
                             });
  }
  return !sometimesMutable->reaches(node);
}

/// Returns whether a conditional free in a callee is of nothing but the
/// read-only argument. A call that rules out the condition has no violation.
bool FreeChecker::isSureInCallee(const Edge &call, OpOperand &freed) {
  return callGraph.getOwnerOfArgument(skipViewLikeOps(freed.get())) &&
         isAlwaysReadOnly(graph.getOriginal(call.from));
}

void FreeChecker::check(const Violation &free) {
  // Stock deallocation frees the buffers that it takes from tensors.
  if (free.reason.kind == ReadOnlyKind::TensorBuffer)
    return;
  bool isSure = free.sink.kind == use::Free;
  if (!isSure) {
    OpOperand &freed = free.sink.op->getOpOperand(free.sink.operand);
    isSure = free.call ? isSureInCallee(*free.call, freed)
                       : isAlwaysReadOnly(graph.lookup(freed.get()));
  }
  std::string text =
      isSure || free.call
          ? uses.describe(free, isSure ? "frees it" : "may free it")
          : "may free read-only memory, unless its condition rules that out";
  uses.report(free, 4, text, /*isWarning=*/!isSure, messages::kFreeRemedy);
}

void constmemref::checkC4Frees(ReadOnlyUses &uses) {
  FreeChecker checker(uses);
  // A call gets one finding, so the sure frees go first.
  for (UseKinds kind : {use::Free, use::ConditionalFree})
    uses.forEach(kind, [&](const Violation &free) { checker.check(free); });
}
