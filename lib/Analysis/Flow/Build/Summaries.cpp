//===- Summaries.cpp - Edges that stand for a callee ----------------------===//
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

#include "Analysis/Flow/Build/Steps.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The most paths that are kept for one node. With more, it goes through the
/// hub.
constexpr size_t kMaxPaths = 16;

namespace {
/// Propagates backwards the exits that each node reaches in its function. When
/// a parameter gains one, each call gets the matching summary edge, which
/// carries on the propagation in the caller. A node gains a bounded number of
/// paths, so this is linear.
class Summarizer {
public:
  explicit Summarizer(FlowGraph &graph) : graph(graph) {}

  void run();

private:
  /// An exit, and the flags of the edges on the way there.
  using Path = std::pair<NodeId, Edge::Flags>;
  /// Stands for paths to any of the function's wide exits.
  static constexpr Path kMany = {kNone, Edge::NoFlags};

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
} // namespace

/// Records that `node` reaches `path` by an edge with `flags`.
void Summarizer::addPath(NodeId node, Path path, Edge::Flags flags) {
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

void Summarizer::addSummaryEdge(NodeId from, NodeId to, Operation *call,
                                uint32_t operand, Edge::Flags flags) {
  if (to == kNone || to == from)
    return;
  graph.addEdge(from, to, Edge::Summary, call, operand, flags);
  for (Path path : paths.lookup(to))
    addPath(from, path, flags);
}

void Summarizer::linkHub(NodeId hub, NodeId exit, Operation *call) {
  NodeId to = exitAtCall.lookup_or({exit, call}, kNone);
  if (to != kNone)
    graph.nodes[hub].value = graph.nodes[to].value;
  addSummaryEdge(hub, to, call, kNone, Edge::NoFlags);
}

void Summarizer::addWideExit(NodeId exit) {
  WideExits &own = wide[graph.getBoundary(exit).function];
  if (own.exits.insert(exit))
    for (auto [call, hub] : own.hubByCall)
      linkHub(hub, exit, call);
}

/// Gives the call of `pass` the edge for a path from its parameter.
void Summarizer::summarizeCall(const Edge &pass, Path path) {
  if (path != kMany)
    return addSummaryEdge(pass.from,
                          exitAtCall.lookup_or({path.first, pass.op}, kNone),
                          pass.op, pass.operand, path.second);
  WideExits &own = wide[graph.getBoundary(pass.to).function];
  auto [it, isNew] = own.hubByCall.try_emplace(pass.op);
  if (isNew) {
    it->second = graph.addHub(pass.from);
    graph.nodes[it->second].hitBound = true;
    for (NodeId exit : own.exits)
      linkHub(it->second, exit, pass.op);
  }
  addSummaryEdge(pass.from, it->second, pass.op, pass.operand, Edge::NoFlags);
}

void Summarizer::run() {
  for (const Edge &edge : graph.edges)
    if (edge.kind == Edge::Return)
      exitAtCall[{edge.from, edge.op}] = edge.to;
  if (exitAtCall.empty())
    return;
  for (const Boundary &boundary : graph.boundaries)
    if (graph.isExit(boundary) && !boundary.function->callSites.empty())
      addPath(boundary.node, {boundary.node, Edge::NoFlags}, Edge::NoFlags);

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

void constmemref::addSummaries(FlowGraph &graph) { Summarizer(graph).run(); }

/// Where a callee stores an argument into a private global, gives the call's
/// operand an edge of its own to that global.
void constmemref::addGlobalSummaries(FlowGraph &graph) {
  llvm::MapVector<NodeId, SetVector<NodeId>> stored;
  for (const Edge &edge : graph.edges)
    if (edge.kind == Edge::Global && !graph.nodes[edge.to].value)
      stored[edge.to].insert(edge.from);
  for (auto &[global, reached] : stored) {
    for (size_t next = 0; next < reached.size(); ++next) {
      graph.forEachIn(reached[next], [&, global = global, &reached = reached](
                                         const Edge &edge, uint32_t) {
        if (edge.isLocalOrIntoCallee() && !edge.endsReadOnly() &&
            reached.insert(edge.from) && edge.kind == Edge::Pass)
          graph.addEdge(edge.from, global, Edge::Global, edge.op, edge.operand);
      });
    }
  }
}

/// Adds a sink for each edge by which a reference reaches an exit. That edge
/// may be a summary, so this comes last.
void constmemref::addExitSinks(FlowGraph &graph) {
  for (const Boundary &boundary : graph.boundaries) {
    if (!graph.isExit(boundary))
      continue;
    UseKinds kind = !graph.isMutableExit(boundary)     ? use::ReadOnlyReturn
                    : graph.nodes[boundary.node].level ? use::StoreForCaller
                                                       : use::Return;
    graph.forEachIn(boundary.node, [&](const Edge &edge, uint32_t) {
      if (edge.staysInFunction() && !edge.mayCopy() &&
          !graph.nodes[edge.from].isDifference)
        graph.addSink(edge.from, kind, edge.op, edge.operand);
    });
  }
}
