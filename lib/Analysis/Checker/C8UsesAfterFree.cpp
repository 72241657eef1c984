//===- C8UsesAfterFree.cpp - No use after a free --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the reads of a const view that always come after a free of its memory:
//
//   %view = const.cast %m
//   %either = arith.select %p, %view, %other
//   memref.dealloc %m
//   const.load %view[%i]                     error
//   const.load %either[%i]                   warning: it may be %other
//
// It is an error if the view and the freed value are surely one allocation. If
// a merge, a container or a callee stands between them, it is a warning.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/Findings.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
struct Free {
  Operation *op;
  Value freed;
  /// The op itself frees the allocation, and no other.
  bool isSure;
};

class UseAfterFreeChecker {
public:
  UseAfterFreeChecker(ProgramAnalysis &analysis, Findings &findings)
      : analysis(analysis), flow(analysis.getFlow()),
        graph(analysis.getGraph()), findings(findings),
        views(flow.findReadOnly(ReadOnlyKind::Declared)) {}

  void run();

private:
  void addFree(NodeId freed, Free free);
  bool areDistinct(Value view, Value freed);
  void checkUses(NodeId view, NodeId base, ArrayRef<Free> frees);

  ProgramAnalysis &analysis;
  FlowAnalysis &flow;
  const FlowGraph &graph;
  Findings &findings;
  /// The const views, and all that is derived from them.
  const Reachability &views;
  std::vector<NodeId> bases;
  /// The nodes that a const view derives from.
  std::optional<Reachability> viewed;
  std::optional<Distinctness> distinctness;
  llvm::MapVector<NodeId, SmallVector<Free, 1>> freesByBase;
};
} // namespace

/// The most merges that are looked through for one free, and the most frees
/// that are kept for one value. Beyond them, a use after a free is not found.
constexpr size_t kMaxMerges = 16, kMaxFrees = 64;

/// Records a free of `freed`, and of each value that it may be a merge of.
void UseAfterFreeChecker::addFree(NodeId freed, Free free) {
  llvm::SmallSetVector<NodeId, 4> merged;
  merged.insert(bases[freed]);
  for (size_t next = 0; next < std::min(merged.size(), kMaxMerges); ++next) {
    NodeId base = merged[next];
    if (viewed->reaches(base) && freesByBase[base].size() < kMaxFrees)
      freesByBase[base].push_back(
          {free.op, free.freed, free.isSure && next == 0});
    Value value = graph.getNode(base).value;
    Operation *merge = value.getDefiningOp();
    if (!merge)
      merge = &value.getParentBlock()->front();
    graph.forEachIn(base, [&](const Edge &edge, uint32_t) {
      // An input that is defined only after the merge is from an earlier
      // iteration. By the time of the free, it may name new memory.
      const Node &input = graph.getNode(bases[edge.from]);
      if (edge.staysInFunction() && !edge.flags && !input.level &&
          analysis.getOrder().isDefinedAt(input.value, merge))
        merged.insert(bases[edge.from]);
    });
  }
}

/// Two buffers that a loop swaps have the same sources, and are never the same.
bool UseAfterFreeChecker::areDistinct(Value view, Value freed) {
  if (!distinctness)
    distinctness.emplace(flow, analysis.getOrigins(), analysis.getOrder());
  // Only a use that the function itself ties to the free is reported.
  return distinctness->areDistinct(
      view, freed, /*mayShareAllocation=*/false,
      [](Value) { return OtherAccess::Exclusive; });
}

void UseAfterFreeChecker::checkUses(NodeId view, NodeId base,
                                    ArrayRef<Free> frees) {
  for (OpOperand &use : graph.getNode(view).value.getUses()) {
    Operation *user = use.getOwner();
    const Free *found = nullptr;
    for (const Free &free : frees)
      if ((!found || (free.isSure && !found->isSure)) &&
          analysis.getOrder().alwaysRunsBefore(free.op, user) &&
          !areDistinct(use.get(), free.freed))
        found = &free;
    OperandAccess access =
        found ? analysis.getModel().get(use) : OperandAccess();
    if (!access.reads && !access.unknown)
      continue;

    bool isSure = found->isSure && bases[view] == base;
    Finding *finding =
        findings.add(user, use.getOperandNumber(), 8,
                     Twine(isSure ? "uses" : "may use") +
                         " a const view after its memory was freed",
                     /*isWarning=*/!isSure);
    if (finding)
      finding->addNote(found->op->getLoc(), "the memory is freed here")
          .addNote(graph.getNode(views.getTag(view)).value.getLoc(),
                   "the view is made here")
          .addNote(user->getLoc(), "free the memory after the view's last use");
  }
}

void UseAfterFreeChecker::run() {
  // `bufferization.dealloc` frees under flags that no dominance can show.
  SmallVector<std::pair<NodeId, Free>> frees;
  for (const Sink &sink : graph.getSinks())
    if ((sink.kind & use::AnyFree) && !isa<bufferization::DeallocOp>(sink.op))
      frees.push_back(
          {graph.lookup(sink.op->getOperand(sink.operand)),
           {sink.op, sink.op->getOperand(sink.operand), /*isSure=*/true}});
  if (frees.empty() || views.isEmpty())
    return;
  const Reachability &freedByCallee = flow.findUses(use::Free);
  for (const Edge &edge : graph.getEdges())
    if (edge.kind == Edge::Pass && freedByCallee.reaches(edge.to) &&
        !graph.getNode(edge.from).level)
      frees.push_back(
          {edge.from,
           {edge.op, graph.getNode(edge.from).value, /*isSure=*/false}});

  auto keepsMemory = [](const Edge &edge) {
    return edge.staysInFunction() && !edge.flags;
  };
  std::vector<Reachability::Seed> seeds;
  for (NodeId node = 0; node < graph.size(); ++node)
    if (views.reaches(node))
      seeds.push_back({node, node});
  viewed.emplace(graph, Reachability::Backward, seeds, keepsMemory);
  bases = graph.findBases();
  for (auto [freed, free] : frees)
    if (analysis.getCallGraph().getEnclosing(free.op))
      addFree(freed, free);

  // The sure findings go first, since a use gets only one.
  for (bool ownViews : {true, false})
    for (auto &[base, list] : freesByBase)
      for (NodeId id : graph.findDerived(base, [&](const Edge &edge) {
             return keepsMemory(edge) && viewed->reaches(edge.to) &&
                    (!ownViews || bases[edge.to] == bases[edge.from]);
           })) {
        const Node &node = graph.getNode(id);
        if (id != base && node.value && !node.level && views.reaches(id) &&
            (bases[id] == base) == ownViews)
          checkUses(id, base, list);
      }
}

void constmemref::checkC8UsesAfterFree(ProgramAnalysis &analysis,
                                       Findings &findings) {
  UseAfterFreeChecker(analysis, findings).run();
}
