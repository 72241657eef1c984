//===- C4Frees.cpp - A read-only value is never freed ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A free is an error if it surely meets read-only memory for some input:
//
//   %m = arith.select %q, %table, %own
//   memref.dealloc %m                        error
//   scf.if %p { memref.dealloc %table }      error
//
// It is a warning if the program may have ruled that out in a way that the
// checker does not follow. Deallocation passes do so all the time:
//
//   scf.if %p { memref.dealloc %m }          %p may rule out %table
//
//   %same = arith.cmpi eq, %address_of_table, %address_of_own
//   scf.if %same { memref.dealloc %table }   %same may never be true
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/ReadOnlyUses.h"

#include "IR/Access/Conditions.h"
#include "IR/Access/Views.h"
#include "IR/Messages.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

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
  bool isDecidedByInputs(const Edge &edge);
  bool surelyArrives(NodeId node);

  ReadOnlyUses &uses;
  const FlowGraph &graph;
  const CallGraph &callGraph;
  /// The nodes that some mutable memory may reach.
  std::optional<Reachability> sometimesMutable;
  /// The nodes for which `surelyArrives` holds.
  std::optional<Reachability> sure;
  PathConditions paths;
};
} // namespace

/// Returns whether no mutable memory can reach `node`.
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

/// Returns whether a callee frees a view of its own parameter, under flags that
/// are inputs, and `call` always passes read-only memory. A call whose operands
/// make the condition false never gets here.
bool FreeChecker::isSureInCallee(const Edge &call, OpOperand &freed) {
  return callGraph.getOwnerOfArgument(skipViewLikeOps(freed.get())) &&
         isAlwaysReadOnly(graph.getOriginal(call.from)) &&
         paths.getAt(freed).testsOnlyInputs();
}

/// Returns whether only inputs of the program decide if a reference takes
/// `edge`.
bool FreeChecker::isDecidedByInputs(const Edge &edge) {
  Conditions conditions;
  if (auto select = dyn_cast<SelectLikeOpInterface>(edge.op);
      select && edge.operand != kNone) {
    conditions.assume(select.getCondition(),
                      edge.op->getOperand(edge.operand) ==
                          select.getTrueValue());
  } else if (edge.op->hasTrait<OpTrait::IsTerminator>()) {
    conditions = paths.getAt(edge.op->getBlock());
    // Only the flag of a branch matters here, and not which way it goes.
    conditions.assumeSuccessor(edge.op, 0);
  }
  return conditions.testsOnlyInputs();
}

/// Returns whether read-only memory reaches `node` on a path that some input of
/// the program is sure to take.
bool FreeChecker::surelyArrives(NodeId node) {
  if (sure)
    return sure->reaches(node);
  // After deallocation, a callee returns a buffer if it owns it, and otherwise
  // a copy. So the result of a call is not surely read-only if it may be a
  // copy: a clone, or an allocation that a `memref.copy` fills.
  std::vector<Reachability::Seed> seeds;
  for (const Edge &edge : graph.edges)
    if (edge.mayCopy())
      seeds.push_back({edge.to, edge.to});
  for (const Sink &sink : graph.sinks)
    if (sink.kind == use::Write && isa<memref::CopyOp>(sink.op))
      if (Value target = skipViewLikeOps(sink.op->getOperand(sink.operand));
          target.getDefiningOp<memref::AllocOp>())
        seeds.push_back({graph.lookup(target), 0});
  Reachability copies(graph, Reachability::Forward, seeds,
                      [](const Edge &edge) { return edge.kind != Edge::Pass; });

  seeds.clear();
  for (const ReadOnlySource &source : graph.readOnlySources)
    if (source.kind != ReadOnlyKind::TensorBuffer)
      seeds.push_back({source.node, source.node});
  sure.emplace(graph, Reachability::Forward, seeds, [&](const Edge &edge) {
    if (edge.flags || edge.kind == Edge::Pass || edge.kind == Edge::Variant)
      return false;
    if (edge.kind == Edge::Return || edge.kind == Edge::Summary)
      return !copies.reaches(edge.to);
    return isDecidedByInputs(edge);
  });
  return sure->reaches(node);
}

void FreeChecker::check(const Violation &free) {
  // Stock deallocation frees the buffers that it takes from tensors.
  if (free.reason.kind == ReadOnlyKind::TensorBuffer)
    return;
  OpOperand &freed = free.sink.op->getOpOperand(free.sink.operand);
  NodeId node = free.call ? free.call->from : free.sink.node;
  bool isSure;
  if (free.sink.kind == use::Free)
    isSure = surelyArrives(node) || isAlwaysReadOnly(graph.getOriginal(node));
  else if (free.call)
    isSure = isSureInCallee(*free.call, freed);
  else
    isSure = isAlwaysReadOnly(graph.lookup(freed.get())) &&
             paths.getAt(freed).testsOnlyInputs();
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
