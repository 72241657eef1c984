//===- CheckLifetimes.cpp - Rule C8 ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Findings.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "IR/Conditions.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
class LifetimeChecker {
public:
  LifetimeChecker(FlowAnalysis &analysis, Findings &findings)
      : analysis(analysis), graph(analysis.getGraph()), findings(findings) {}

  void checkResults();
  void checkStackMemory();
  void checkTensorViews();
  void checkUsesAfterFree();

private:
  Spread spreadFrom(function_ref<bool(NodeId)> isSeed, bool entersCallers);
  void report(Operation *op, uint32_t operand, const Twine &predicate,
              const Spread &spread, NodeId node, StringRef remedy);

  FlowAnalysis &analysis;
  const FlowGraph &graph;
  Findings &findings;
};
} // namespace

Spread LifetimeChecker::spreadFrom(function_ref<bool(NodeId)> isSeed,
                                   bool entersCallers) {
  std::vector<Spread::Seed> seeds;
  for (NodeId node = 0; node < graph.size(); ++node)
    if (isSeed(node))
      seeds.push_back({node, node});
  // What leaves through a const result was reported there.
  return {graph, Spread::Forward, seeds, [&](const Edge &edge) {
            return edge.staysInFunction() ||
                   (entersCallers && edge.kind == Edge::Return &&
                    !graph.getNode(edge.from).isConst);
          }};
}

void LifetimeChecker::report(Operation *op, uint32_t operand,
                             const Twine &predicate, const Spread &spread,
                             NodeId node, StringRef remedy) {
  Finding *finding = findings.add(op, operand, 8, predicate);
  if (!finding)
    return;
  notePath(*finding, graph, spread, node);
  Value source = graph.getNode(spread.getTag(node)).value;
  finding->note(source.getLoc(), source.getDefiningOp<FromTensorOp>()
                                     ? "the view is made here"
                                     : "the memory is obtained here");
  finding->note(op->getLoc(), remedy);
}

void LifetimeChecker::checkResults() {
  std::optional<Spread> owned;
  auto isOwned = [&](NodeId node) {
    Source source = graph.getSource(node);
    if (source != Source::Opaque)
      return source == Source::Heap || source == Source::Stack;
    // The caller owns a plain memref that an external function returns.
    Value value = graph.getNode(node).value;
    Operation *op = value.getDefiningOp();
    return op && isa<BaseMemRefType>(value.getType()) &&
           (analysis.getProgram().isCall(op) ||
            isOp(op, "bufferization.to_buffer"));
  };
  for (const Port &port : graph.getPorts()) {
    const Node &node = graph.getNode(port.node);
    if (!port.isResult || !node.isConst || node.level)
      continue;
    if (!owned)
      owned = spreadFrom(isOwned, /*entersCallers=*/true);
    graph.forEachIn(port.node, [&](const Edge &edge, uint32_t) {
      if (owned->reaches(edge.from))
        report(
            edge.op, edge.operand,
            "returns as const memory that " + symbolName(*port.function) +
                " owns",
            *owned, edge.from,
            "a const result never owns its memory: return a plain memref, or "
            "let the caller provide the memory");
    });
  }
}

void LifetimeChecker::checkStackMemory() {
  std::optional<Spread> stack;
  auto check = [&](NodeId node, Operation *op, uint32_t operand) {
    if (!stack)
      stack = spreadFrom(
          [&](NodeId id) { return graph.getSource(id) == Source::Stack; },
          /*entersCallers=*/false);
    if (!stack->reaches(node))
      return;
    // A scope ends only the memory that was allocated inside it.
    Value memory = graph.getNode(stack->getTag(node)).value;
    if (isOp(op, "memref.alloca_scope.return") &&
        !op->getParentRegion()->isAncestor(memory.getParentRegion()))
      return;
    if (const Edge *store = findLastStore(graph, *stack, node))
      std::tie(op, operand) = std::pair(store->op, store->operand);
    report(op, operand, "lets a const view outlive its stack memory", *stack,
           node,
           "allocate the memory on the heap, or let the caller provide it");
  };
  for (const Sink &sink : graph.getSinks())
    if (sink.kind == Sink::Kept)
      check(sink.node, sink.op, sink.operand);
  const Spread &kept = analysis.getFate(Fate::Kept);
  for (const Edge &edge : graph.getEdges())
    if ((edge.kind == Edge::Pass && kept.reaches(edge.to)) ||
        (graph.getNode(edge.from).isConst &&
         isOp(edge.op, "memref.alloca_scope.return")))
      check(edge.from, edge.op, edge.operand);
  for (const Port &port : graph.getPorts())
    if (graph.getNode(port.node).level && graph.getNode(port.node).isConst)
      check(port.node, port.function->op, kNone);
}

void LifetimeChecker::checkTensorViews() {
  std::vector<Spread::Seed> seeds;
  for (const Origin &origin : graph.getOrigins())
    if (graph.getNode(origin.node).value.getDefiningOp<FromTensorOp>())
      seeds.push_back({origin.node, origin.node});
  if (seeds.empty())
    return;
  // A tensor made from the view is a value again.
  Spread views(graph, Spread::Forward, seeds, [&](const Edge &edge) {
    Value to = graph.getNode(edge.to).value;
    return edge.staysInFunction() && !edge.isOwned &&
           !(to && isa<TensorType>(to.getType()));
  });
  auto check = [&](NodeId node, Operation *op, uint32_t operand,
                   const Twine &predicate) {
    if (views.reaches(node) && !graph.getNode(node).level)
      report(op, operand, predicate, views, node,
             "hand on the tensor itself, or a copy made by 'const.clone'");
  };

  for (const Edge &edge : graph.getEdges()) {
    const Node &to = graph.getNode(edge.to);
    if (edge.kind == Edge::Store)
      check(edge.from, edge.op, edge.operand, "stores a view of a tensor");
    else if (edge.kind == Edge::Alias && !to.value)
      check(edge.from, edge.op, edge.operand, "returns a view of a tensor");
    else if (edge.kind == Edge::Pass &&
             (analysis.getFate(Fate::Stored).reaches(edge.to) ||
              analysis.getFate(Fate::Kept).reaches(edge.to)))
      check(edge.from, edge.op, edge.operand,
            "passes a view of a tensor to " +
                symbolName(*graph.getPorts()[to.port].function) +
                ", which stores it");
  }
  for (const Sink &sink : graph.getSinks())
    if (sink.kind == Sink::Kept)
      check(sink.node, sink.op, sink.operand, "stores a view of a tensor");
}

/// Finds the uses that surely follow a free of the same allocation: in a later
/// op of the free's block, in a block that only it leads to, or nested in one.
void LifetimeChecker::checkUsesAfterFree() {
  DenseMap<std::pair<NodeId, Block *>, Operation *> firstFree;
  DenseSet<NodeId> freed;
  std::vector<NodeId> bases;
  for (const Sink &sink : graph.getSinks()) {
    bool isSure =
        sink.kind == Sink::Free || (sink.kind == Sink::GuardedFree &&
                                    !isOp(sink.op, "bufferization.dealloc"));
    if (!isSure || !analysis.getProgram().getEnclosing(sink.op))
      continue;
    if (bases.empty())
      bases = graph.findBases();
    NodeId base = bases[graph.lookup(sink.op->getOperand(sink.operand))];
    freed.insert(base);
    firstFree.try_emplace({base, sink.op->getBlock()}, sink.op);
  }
  if (freed.empty())
    return;

  auto findFreeBefore = [&](Operation *op, NodeId base) -> Operation * {
    for (unsigned step = 0;
         step < kMaxBlocksToFree && !isa<FunctionOpInterface>(op); ++step) {
      Operation *free = firstFree.lookup({base, op->getBlock()});
      if (free && free->isBeforeInBlock(op))
        return free;
      Block *predecessor = op->getBlock()->getSinglePredecessor();
      op = predecessor ? &predecessor->back() : op->getParentOp();
    }
    return nullptr;
  };
  const Spread &views = analysis.getReadOnly(OriginKind::Declared);
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (!views.reaches(node) || !freed.contains(bases[node]) ||
        bases[node] == node)
      continue;
    for (OpOperand &use : graph.getNode(node).value.getUses()) {
      Operation *user = use.getOwner();
      Operation *free = findFreeBefore(user, bases[node]);
      OperandAccess access =
          free ? analysis.getModel().get(use) : OperandAccess();
      if (!access.reads && !access.unknown)
        continue;
      if (Finding *finding =
              findings.add(user, use.getOperandNumber(), 8,
                           "uses a const view after its memory was freed"))
        finding->note(free->getLoc(), "the memory is freed here")
            .note(graph.getNode(views.getTag(node)).value.getLoc(),
                  "the view is made here")
            .note(user->getLoc(), "free the memory after the view's last use");
    }
  }
}

void constmemref::checkLifetimes(FlowAnalysis &analysis, Findings &findings) {
  LifetimeChecker checker(analysis, findings);
  // First, since its message is the more exact where two apply.
  checker.checkTensorViews();
  checker.checkResults();
  checker.checkStackMemory();
  checker.checkUsesAfterFree();
}
