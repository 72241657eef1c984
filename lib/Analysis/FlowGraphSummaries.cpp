//===- FlowGraphSummaries.cpp - Edges that stand for a callee -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// If a parameter reaches an exit of its function, each call gets an edge of its
// own from the operand to what that exit feeds:
//
//   func.func private @first_row(%m) { ... return %row }
//
//   %a = func.call @first_row(%table)        summary: %table ─► %a
//   %b = func.call @first_row(%scratch)      summary: %scratch ─► %b
//
// So %a is read-only if %table is, and %b stays writable.
//
//===----------------------------------------------------------------------===//

#include "Analysis/FlowGraph.h"

#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Propagates backwards the set of exits that each node reaches in its
/// function. When that set grows at a parameter, each call gets the matching
/// summary edge, which carries on the propagation in the caller.
class FlowGraph::Summarizer {
public:
  explicit Summarizer(FlowGraph &graph);

  void run() {
    if (!exitAtCall.empty())
      graph.callGraph.updateCalleesFirst(
          [&](const Function &function) { return update(function); });
  }

private:
  /// Has one bit for each exit and each set of flags that a path there has.
  using Paths = llvm::SmallBitVector;
  static constexpr unsigned kBitsPerExit = Edge::AllFlags + 1;

  void addPaths(const Function &function, NodeId node, const Paths &paths,
                Edge::Flags flags);
  bool addSummaryEdges(const Edge &pass, const Paths &paths);
  bool update(const Function &function);

  FlowGraph &graph;
  /// For an exit and a call, the node at that call which the exit feeds.
  DenseMap<std::pair<NodeId, Operation *>, NodeId> exitAtCall;
  /// For each node, its paths, and those that are yet to be propagated.
  std::vector<Paths> known, fresh;
  /// For each function, its exits, and its nodes that have fresh paths.
  std::vector<SmallVector<NodeId, 2>> exits, pending;
};

FlowGraph::Summarizer::Summarizer(FlowGraph &graph) : graph(graph) {
  for (const Edge &edge : graph.edges)
    if (edge.kind == Edge::Return)
      exitAtCall[{edge.from, edge.op}] = edge.to;
  if (exitAtCall.empty())
    return;

  known.resize(graph.size());
  fresh.resize(graph.size());
  exits.resize(graph.callGraph.getFunctions().size());
  pending.resize(exits.size());
  for (const Boundary &boundary : graph.boundaries) {
    if (!graph.isExit(boundary) || boundary.function->callSites.empty())
      continue;
    SmallVector<NodeId, 2> &own = exits[boundary.function->index];
    unsigned bit = own.size() * kBitsPerExit;
    own.push_back(boundary.node);
    addPaths(*boundary.function, boundary.node,
             Paths(bit + kBitsPerExit).set(bit), /*flags=*/0);
  }
}

/// Records that `node` reaches each of `paths` by an edge with `flags`.
void FlowGraph::Summarizer::addPaths(const Function &function, NodeId node,
                                     const Paths &paths, Edge::Flags flags) {
  Paths added = flags ? Paths(paths.size()) : paths;
  if (flags)
    for (unsigned bit : paths.set_bits())
      added.set(bit | flags);
  added.reset(known[node]);
  if (added.none())
    return;
  if (fresh[node].none())
    pending[function.index].push_back(node);
  known[node] |= added;
  fresh[node] |= added;
}

/// Gives the call of `pass` an edge for each of the parameter's `paths`.
/// Returns whether the caller now has paths to propagate.
bool FlowGraph::Summarizer::addSummaryEdges(const Edge &pass,
                                            const Paths &paths) {
  ArrayRef<NodeId> calleeExits =
      exits[graph.getBoundary(pass.to).function->index];
  bool hasWork = false;
  for (unsigned bit : paths.set_bits()) {
    NodeId to =
        exitAtCall.lookup_or({calleeExits[bit / kBitsPerExit], pass.op}, kNone);
    if (to == kNone || to == pass.from)
      continue;
    Edge::Flags flags = bit % kBitsPerExit;
    graph.addEdge(pass.from, to, Edge::Summary, pass.op, pass.operand, flags);
    if (known[to].any()) {
      addPaths(*graph.callGraph.getEnclosing(pass.op), pass.from, known[to],
               flags);
      hasWork = true;
    }
  }
  return hasWork;
}

bool FlowGraph::Summarizer::update(const Function &function) {
  bool callersHaveWork = false;
  SmallVector<NodeId, 2> &nodes = pending[function.index];
  // In the order of arrival, so that a node collects paths before it is
  // visited.
  for (size_t next = 0; next < nodes.size(); ++next) {
    Paths paths = std::exchange(fresh[nodes[next]], {});
    graph.forEachIn(nodes[next], [&](const Edge &edge, uint32_t) {
      if (edge.staysInFunction())
        addPaths(function, edge.from, paths, edge.flags);
      else if (edge.kind == Edge::Pass)
        callersHaveWork |= addSummaryEdges(edge, paths);
    });
  }
  nodes.clear();
  return callersHaveWork;
}

void FlowGraph::addSummaries() { Summarizer(*this).run(); }

/// Where a callee stores an argument into a private global, gives the call's
/// operand an edge of its own to that global.
void FlowGraph::addGlobalSummaries() {
  llvm::MapVector<NodeId, SetVector<NodeId>> stored;
  for (const Edge &edge : edges)
    if (edge.kind == Edge::Global && !nodes[edge.to].value)
      stored[edge.to].insert(edge.from);
  for (auto &[global, reached] : stored) {
    for (size_t next = 0; next < reached.size(); ++next) {
      forEachIn(reached[next], [&, global = global, &reached = reached](
                                   const Edge &edge, uint32_t) {
        if (edge.isLocalOrIntoCallee() && !edge.endsReadOnly() &&
            reached.insert(edge.from) && edge.kind == Edge::Pass)
          addEdge(edge.from, global, Edge::Global, edge.op, edge.operand);
      });
    }
  }
}

/// Adds a sink for each edge by which a reference reaches an exit. That edge
/// may be a summary, so this comes last.
void FlowGraph::addExitSinks() {
  for (const Boundary &boundary : boundaries) {
    if (!isExit(boundary))
      continue;
    UseKinds kind = !isMutableExit(boundary)     ? use::ReadOnlyReturn
                    : nodes[boundary.node].level ? use::StoreForCaller
                                                 : use::Return;
    forEachIn(boundary.node, [&](const Edge &edge, uint32_t) {
      if (edge.staysInFunction() && !edge.mayCopy())
        addSink(edge.from, kind, edge.op, edge.operand);
    });
  }
}
