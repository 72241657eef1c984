//===- C8Lifetimes.cpp - A const view outlives nothing --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A const value never owns its memory, and must not outlive it. There are five
// ways to break that, and a check for each:
//
//   return (const.from_tensor %t)            the view of a tensor is kept
//   return (const.cast (memref.alloc))       nobody can free the result
//   store (const.cast (memref.alloca)), ...  the view outlives the function
//   memref.alloca_scope { ... }              the view outlives the scope
//   memref.dealloc %m; const.load %view      the view is used after a free
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/Checker.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

static constexpr StringLiteral kOutlivesStack =
    "lets a const view outlive its stack memory";
static constexpr StringLiteral kStackRemedy =
    "allocate the memory on the heap, or let the caller provide it";

namespace {
class LifetimeChecker {
public:
  LifetimeChecker(ProgramAnalysis &analysis, Findings &findings)
      : analysis(analysis), flow(analysis.getFlow()),
        graph(analysis.getFlow().getGraph()), findings(findings) {}

  void checkTensorViews();
  void checkResults();
  void checkFunctionStacks();
  void checkScopes();

private:
  Reachability searchFrom(function_ref<bool(NodeId)> isSeed,
                          bool entersCallers);
  void report(Operation *op, uint32_t operand, const Twine &text,
              const Reachability &search, NodeId node, StringRef remedy);
  void checkScope(Operation *scope, NodeId memory);
  bool isUsedAfter(Operation *scope, NodeId contents);

  ProgramAnalysis &analysis;
  FlowAnalysis &flow;
  const FlowGraph &graph;
  Findings &findings;
};
} // namespace

Reachability LifetimeChecker::searchFrom(function_ref<bool(NodeId)> isSeed,
                                         bool entersCallers) {
  std::vector<Reachability::Seed> seeds;
  for (NodeId node = 0; node < graph.size(); ++node)
    if (isSeed(node))
      seeds.push_back({node, node});
  // What leaves through a const result was reported there.
  return {graph, Reachability::Forward, seeds, [&](const Edge &edge) {
            return edge.staysInFunction() ||
                   (entersCallers && edge.kind == Edge::Return &&
                    !graph.getNode(edge.from).isConst);
          }};
}

void LifetimeChecker::report(Operation *op, uint32_t operand, const Twine &text,
                             const Reachability &search, NodeId node,
                             StringRef remedy) {
  Finding *finding = findings.add(op, operand, 8, text);
  if (!finding)
    return;
  explainPath(finding->notes, graph, search, node, op);
  Value source = graph.getNode(search.getTag(node)).value;
  finding
      ->addNote(source.getLoc(), source.getDefiningOp<FromTensorOp>()
                                     ? "the view is made here"
                                     : "the memory is obtained here")
      .addNote(op->getLoc(), remedy);
}

void LifetimeChecker::checkTensorViews() {
  std::vector<Reachability::Seed> seeds;
  for (const ReadOnlySource &source : graph.readOnlySources)
    if (graph.getNode(source.node).value.getDefiningOp<FromTensorOp>())
      seeds.push_back({source.node, source.node});
  if (seeds.empty())
    return;
  // A tensor made from the view is a value again.
  Reachability views(graph, Reachability::Forward, seeds,
                     [&](const Edge &edge) {
                       Value to = graph.getNode(edge.to).value;
                       return edge.staysInFunction() && !edge.flags &&
                              !(to && isa<TensorType>(to.getType()));
                     });
  auto check = [&](NodeId node, Operation *op, uint32_t operand,
                   const Twine &text) {
    if (views.reaches(node) && !graph.getNode(node).level)
      report(op, operand, text, views, node,
             "hand on the tensor itself, or a copy made by 'const.clone'");
  };

  constexpr UseKinds kStored = use::Store | use::ConstEscape;
  for (const Sink &sink : graph.sinks)
    if (sink.kind & kStored)
      check(sink.node, sink.op, sink.operand, "stores a view of a tensor");
  for (const Edge &edge : graph.edges) {
    if (edge.kind == Edge::Alias && !graph.getNode(edge.to).value)
      check(edge.from, edge.op, edge.operand, "returns a view of a tensor");
    else if (edge.kind == Edge::Pass && flow.mayMeet(edge.to, kStored))
      check(edge.from, edge.op, edge.operand,
            "passes a view of a tensor to " +
                symbolName(*graph.getBoundary(edge.to).function) +
                ", which stores it");
  }
}

void LifetimeChecker::checkResults() {
  auto isOwned = [&](NodeId node) {
    const Node &own = graph.getNode(node);
    return (graph.getOwnOrigin(node) & (origin::Owned | origin::Stack)) ||
           (own.value && !own.level &&
            own.value.getDefiningOp<bufferization::ToBufferOp>());
  };
  std::optional<Reachability> owned;
  for (const Boundary &result : graph.boundaries) {
    const Node &node = graph.getNode(result.node);
    if (!result.isResult || !node.isConst || node.level)
      continue;
    if (!owned)
      owned = searchFrom(isOwned, /*entersCallers=*/true);
    graph.forEachIn(result.node, [&](const Edge &edge, uint32_t) {
      if (owned->reaches(edge.from))
        report(edge.op, edge.operand,
               "returns a const view of memory that " +
                   symbolName(*result.function) +
                   " allocated; nobody could free it",
               *owned, edge.from,
               "a const result never owns its memory: return a plain memref, "
               "or let the caller provide the memory");
    });
  }
}

/// Checks the const references that may outlive the function that has them.
void LifetimeChecker::checkFunctionStacks() {
  std::optional<Reachability> stack;
  auto check = [&](NodeId node, Operation *op, uint32_t operand) {
    if (!stack)
      stack = searchFrom(
          [&](NodeId id) { return graph.getOwnOrigin(id) == origin::Stack; },
          /*entersCallers=*/false);
    if (!stack->reaches(node))
      return;
    if (const Edge *store = findLastStore(graph, *stack, node))
      std::tie(op, operand) = std::pair(store->op, store->operand);
    report(op, operand, kOutlivesStack, *stack, node, kStackRemedy);
  };
  for (const Sink &sink : graph.sinks)
    if (sink.kind == use::ConstEscape)
      check(sink.node, sink.op, sink.operand);
  const Reachability &escaping = flow.findUses(use::ConstEscape);
  if (!escaping.isEmpty())
    for (const Edge &edge : graph.edges)
      if (edge.kind == Edge::Pass && escaping.reaches(edge.to))
        check(edge.from, edge.op, edge.operand);
  for (const Boundary &boundary : graph.boundaries)
    if (graph.getNode(boundary.node).level &&
        graph.getNode(boundary.node).isConst)
      check(boundary.node, boundary.function->op, kNone);
}

/// Returns whether `contents`, of a container from outside `scope`, may be
/// loaded or passed on once the scope has ended.
bool LifetimeChecker::isUsedAfter(Operation *scope, NodeId contents) {
  bool isUsed = false;
  graph.findDerived(contents, [&](const Edge &edge) {
    bool takesOut = edge.kind == Edge::Pass || !graph.getNode(edge.to).level;
    if (takesOut && edge.isLocalOrIntoCallee() && !scope->isAncestor(edge.op))
      isUsed |= analysis.getOrder().mayRunAfter(scope, edge.op);
    return edge.staysInFunction();
  });
  return isUsed;
}

/// Reports each edge by which a const view of `memory` leaves `scope`.
void LifetimeChecker::checkScope(Operation *scope, NodeId memory) {
  const Reachability &views = flow.findReadOnly(ReadOnlyKind::Declared);
  graph.findDerived(memory, [&](const Edge &edge) {
    const Node &to = graph.getNode(edge.to);
    if (!edge.staysInFunction() || edge.mayCopy() || !to.value)
      return false;
    if (scope->isAncestor(Value(to.value).getParentBlock()->getParentOp()))
      return true;
    // A result of the scope outlives it for sure. A container from outside may
    // be used only within.
    bool isResult = to.value.getDefiningOp() == scope;
    if (!views.reaches(edge.from) ||
        (!isResult && !isUsedAfter(scope, edge.to)))
      return false;
    if (Finding *finding =
            findings.add(edge.op, edge.operand, 8, kOutlivesStack))
      finding
          ->addNote(graph.getNode(memory).value.getLoc(),
                    "the memory is obtained here")
          .addNote(edge.op->getLoc(), kStackRemedy);
    return false;
  });
}

/// Returns the op at whose end the stack memory of `value` is released, or null
/// if that is its function. A loop is an allocation scope by its trait, but no
/// lowering releases memory there, so a view that leaves a loop is no error.
/// `findAllocationScope`, which optimizations ask, does count the loop.
static Operation *findScope(Value value) {
  Operation *op = value.getParentBlock()->getParentOp();
  for (; op && !isa<AnyFunction>(op); op = op->getParentOp())
    if (op->hasTrait<OpTrait::AutomaticAllocationScope>() &&
        !isa<LoopLikeOpInterface>(op))
      return op;
  return nullptr;
}

void LifetimeChecker::checkScopes() {
  if (flow.findReadOnly(ReadOnlyKind::Declared).isEmpty())
    return;
  for (NodeId id = 0; id < graph.size(); ++id) {
    // Stack memory has no source, and matters only if something derives from
    // it.
    const Node &node = graph.getNode(id);
    if (!node.value || node.firstIn != kNone || node.firstOut == kNone)
      continue;
    if (Operation *scope = findScope(node.value);
        scope && graph.getOwnOrigin(id) == origin::Stack)
      checkScope(scope, id);
  }
}

void constmemref::checkC8Lifetimes(ProgramAnalysis &analysis,
                                   Findings &findings) {
  LifetimeChecker checker(analysis, findings);
  // An operand gets only one finding of C8, so the most exact message goes
  // first.
  checker.checkTensorViews();
  checker.checkResults();
  checker.checkFunctionStacks();
  checker.checkScopes();
  checkC8UsesAfterFree(analysis, findings);
}
