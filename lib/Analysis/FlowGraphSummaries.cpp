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
// A parameter that reaches many exits would need many edges at each call. All
// such parameters of a function share one hub instead, which leads to each exit
// that one of them reaches.
//
//===----------------------------------------------------------------------===//

#include "Analysis/FlowGraph.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The most paths that are kept for one node.
constexpr size_t kMaxPaths = 16;

/// Propagates backwards the exits that each node reaches in its function. When
/// a parameter gains one, each call gets the matching summary edge, which
/// carries on the propagation in the caller. A node gains a bounded number of
/// paths, so this is linear.
class FlowGraph::Summarizer {
public:
  explicit Summarizer(FlowGraph &graph) : graph(graph) {}

  void run();

private:
  /// An exit, and the flags of the edges on the way there.
  using Path = std::pair<NodeId, Edge::Flags>;
  /// Stands for paths to any of the function's wide exits.
  static constexpr Path kMany = {kNone, 0};

  /// The exits of a function that some node with `kMany` reaches.
  struct WideExits {
    SetVector<NodeId> exits;
    llvm::MapVector<Operation *, NodeId> hubByCall;
  };

  void addPath(NodeId node, Path path, Edge::Flags flags);
  void addSummaryEdge(NodeId from, NodeId to, Operation *call, uint32_t operand,
                      Edge::Flags flags);
  void linkHub(NodeId hub, NodeId exit, Operation *call);
  void addWideExit(NodeId exit);
  void summarizeCall(const Edge &pass, Path path);

  FlowGraph &graph;
  /// For an exit and a call, the node at that call which the exit feeds.
  DenseMap<std::pair<NodeId, Operation *>, NodeId> exitAtCall;
  DenseMap<NodeId, SmallVector<Path, 1>> paths;
  DenseMap<const Function *, WideExits> wide;
  std::deque<std::pair<NodeId, Path>> pending;
  SmallVector<NodeId> pendingWideExits;
};

/// Records that `node` reaches `path` by an edge with `flags`.
void FlowGraph::Summarizer::addPath(NodeId node, Path path, Edge::Flags flags) {
  if (path != kMany)
    path.second |= flags;
  SmallVector<Path, 1> &known = paths[node];
  if (llvm::is_contained(known, path))
    return;
  bool hadMany = llvm::is_contained(known, kMany);
  known.push_back(path);
  if (hadMany || path == kMany || known.size() > kMaxPaths) {
    for (Path each : std::exchange(known, {kMany}))
      if (each != kMany)
        pendingWideExits.push_back(each.first);
    path = kMany;
  }
  if (!hadMany)
    pending.emplace_back(node, path);
}

void FlowGraph::Summarizer::addSummaryEdge(NodeId from, NodeId to,
                                           Operation *call, uint32_t operand,
                                           Edge::Flags flags) {
  if (to == kNone || to == from)
    return;
  graph.addEdge(from, to, Edge::Summary, call, operand, flags);
  for (Path path : paths.lookup(to))
    addPath(from, path, flags);
}

void FlowGraph::Summarizer::linkHub(NodeId hub, NodeId exit, Operation *call) {
  NodeId to = exitAtCall.lookup_or({exit, call}, kNone);
  if (to != kNone)
    graph.nodes[hub].value = graph.nodes[to].value;
  addSummaryEdge(hub, to, call, kNone, /*flags=*/0);
}

void FlowGraph::Summarizer::addWideExit(NodeId exit) {
  WideExits &own = wide[graph.getBoundary(exit).function];
  if (own.exits.insert(exit))
    for (auto [call, hub] : own.hubByCall)
      linkHub(hub, exit, call);
}

/// Gives the call of `pass` the edge for a path from its parameter.
void FlowGraph::Summarizer::summarizeCall(const Edge &pass, Path path) {
  if (path != kMany)
    return addSummaryEdge(pass.from,
                          exitAtCall.lookup_or({path.first, pass.op}, kNone),
                          pass.op, pass.operand, path.second);
  WideExits &own = wide[graph.getBoundary(pass.to).function];
  auto [it, isNew] = own.hubByCall.try_emplace(pass.op);
  if (isNew) {
    it->second = graph.addHub(pass.from);
    for (NodeId exit : own.exits)
      linkHub(it->second, exit, pass.op);
  }
  addSummaryEdge(pass.from, it->second, pass.op, pass.operand, /*flags=*/0);
}

void FlowGraph::Summarizer::run() {
  for (const Edge &edge : graph.edges)
    if (edge.kind == Edge::Return)
      exitAtCall[{edge.from, edge.op}] = edge.to;
  if (exitAtCall.empty())
    return;
  for (const Boundary &boundary : graph.boundaries)
    if (graph.isExit(boundary) && !boundary.function->callSites.empty())
      addPath(boundary.node, {boundary.node, 0}, /*flags=*/0);

  while (!pending.empty() || !pendingWideExits.empty()) {
    if (!pendingWideExits.empty()) {
      addWideExit(pendingWideExits.pop_back_val());
      continue;
    }
    auto [node, path] = pending.front();
    pending.pop_front();
    graph.forEachIn(node, [&, path = path](const Edge &edge, uint32_t) {
      if (edge.staysInFunction())
        addPath(edge.from, path, edge.flags);
      else if (edge.kind == Edge::Pass)
        summarizeCall(edge, path);
    });
  }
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
      if (edge.staysInFunction() && !edge.mayCopy() &&
          !nodes[edge.from].isOffset)
        addSink(edge.from, kind, edge.op, edge.operand);
    });
  }
}
