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

#include "Analysis/Checker/Checker.h"

#include "Analysis/Alias/Frees.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
class UseAfterFreeChecker {
public:
  UseAfterFreeChecker(ProgramAnalysis &analysis, Findings &findings)
      : analysis(analysis), flow(analysis.getFlow()),
        graph(analysis.getFlow().getGraph()), findings(findings),
        views(flow.findReadOnly(ReadOnlyKind::Declared)) {}

  void run();

private:
  bool areDistinct(Value view, Value freed);
  void checkUses(NodeId view, NodeId base);
  void checkUntrackedFrees();

  ProgramAnalysis &analysis;
  FlowAnalysis &flow;
  const FlowGraph &graph;
  Findings &findings;
  /// The const views, and all that is derived from them.
  const Reachability &views;
  /// The nodes that a const view derives from.
  std::optional<Reachability> sourcesOfViews;
  std::optional<Distinctness> distinctness;
  std::optional<Frees> frees;
};
} // namespace

static bool keepsMemory(const Edge &edge) {
  return edge.staysInFunction() && !edge.flags;
}

/// Two buffers that a loop swaps have the same sources, and are never the same.
bool UseAfterFreeChecker::areDistinct(Value view, Value freed) {
  if (!distinctness)
    distinctness.emplace(flow, analysis.getOrigins(), analysis.getOrder());
  // Each parameter counts as exclusive, so that two parameters which a caller
  // might alias give no finding.
  return distinctness->compare(view, freed, /*mayShareAllocation=*/false,
                               [](Value) { return OtherAccess::Exclusive; }) ==
         Distinctness::Distinct;
}

void UseAfterFreeChecker::checkUses(NodeId view, NodeId base) {
  for (OpOperand &use : graph.getNode(view).value.getUses()) {
    Operation *user = use.getOwner();
    const Free *found = frees->findBefore(base, user, [&](const Free &free) {
      return !areDistinct(use.get(), free.freed);
    });
    OperandAccess access =
        found ? analysis.getModel().get(use) : OperandAccess();
    if (!access.reads && !access.unknown)
      continue;

    bool isSure = found->isDirect && frees->getBase(view) == base;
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

/// Warns of each free that was not compared with the uses, if it may free
/// memory that has a const view.
void UseAfterFreeChecker::checkUntrackedFrees() {
  if (frees->getUntracked().empty())
    return;
  std::vector<Reachability::Seed> seeds;
  for (NodeId node = 0; node < graph.size(); ++node)
    if (sourcesOfViews->reaches(node))
      seeds.push_back({node, sourcesOfViews->getTag(node)});
  Reachability sharesMemory(graph, Reachability::Forward, seeds, keepsMemory);
  for (auto [node, free] : frees->getUntracked()) {
    if (!sharesMemory.reaches(node))
      continue;
    Finding *finding = findings.add(
        free, kNone, 8, "may free memory while a const view of it is in use",
        /*isWarning=*/true);
    if (!finding)
      continue;
    noteBound(finding->notes, free, "frees or merges");
    NodeId view = views.getTag(sharesMemory.getTag(node));
    finding->addNote(graph.getNode(view).value.getLoc(),
                     "the view is made here");
  }
}

void UseAfterFreeChecker::run() {
  if (views.isEmpty() || llvm::none_of(graph.sinks, [](const Sink &sink) {
        return sink.kind & use::AnyFree;
      }))
    return;
  std::vector<Reachability::Seed> seeds;
  for (NodeId node = 0; node < graph.size(); ++node)
    if (views.reaches(node))
      seeds.push_back({node, node});
  sourcesOfViews.emplace(graph, Reachability::Backward, seeds, keepsMemory);
  frees.emplace(flow, analysis.getOrder(),
                [&](NodeId base) { return sourcesOfViews->reaches(base); });

  // The sure findings go first, since a use gets only one.
  for (bool ownViews : {true, false})
    for (NodeId base : frees->getFreedBases())
      for (NodeId id : graph.findDerived(base, [&](const Edge &edge) {
             return keepsMemory(edge) && sourcesOfViews->reaches(edge.to) &&
                    (!ownViews ||
                     frees->getBase(edge.to) == frees->getBase(edge.from));
           })) {
        const Node &node = graph.getNode(id);
        if (id != base && node.value && !node.level && views.reaches(id) &&
            (frees->getBase(id) == base) == ownViews)
          checkUses(id, base);
      }
  checkUntrackedFrees();
}

void constmemref::checkC8UsesAfterFree(ProgramAnalysis &analysis,
                                       Findings &findings) {
  UseAfterFreeChecker(analysis, findings).run();
}
