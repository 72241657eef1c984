//===- FlowGraph.h - Which references derive from which -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A node is a value that may hold a reference. A memref of memrefs has one more
// node for each level of its contents. An edge says that its target may refer
// to the memory that its source refers to; edges between contents run both
// ways, since a store through either container is seen through the other. A
// sink is a use that writes, frees or loses a reference.
//
// A function meets its callers at ports. A `Summary` edge stands for each path
// from port to port through a callee, so that no traversal has to enter a
// function by one call and leave it by another.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOWGRAPH_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOWGRAPH_H

#include "Analysis/Program.h"

namespace mlir::constmemref {

using NodeId = uint32_t;
/// Stands for no node, edge, port or operand.
constexpr uint32_t kNone = ~uint32_t(0);

struct Node {
  /// Null for a function's result, and for the contents of a global.
  Value value;
  uint32_t firstIn = kNone, firstOut = kNone;
  uint32_t port = kNone;
  /// 0 for the value itself, 1 for the memrefs in it, and so on.
  uint16_t level = 0;
  /// The next node holds this one's contents.
  bool hasContents : 1;
  bool isConst : 1;
  bool isOrigin : 1;
  /// Whatever its edges say, it may also come from code that we cannot see.
  bool isOpaque : 1;
};

struct Edge {
  enum Kind : uint8_t {
    /// A view, a branch, or a load of a reference.
    Alias,
    /// From a memref to an address or handle.
    Address,
    /// Through an op that says nothing about a const operand.
    Unknown,
    /// A store of a reference into a memref.
    Store,
    /// From a call's operand to its result, by way of the callee.
    Summary,
    /// From a call into a port of the callee.
    Pass,
    /// From a port out to a call.
    Return,
    /// To or from the contents of a private global.
    Global,
  };

  bool staysInFunction() const { return kind <= Summary; }

  NodeId from, to;
  uint32_t nextIn, nextOut;
  Operation *op;
  uint32_t operand;
  Kind kind;
  /// The target may be a copy that its holder frees.
  bool isOwned;
};

struct Sink {
  enum Kind : uint8_t {
    Write,
    Free,
    /// A free under a run-time condition that does not rule this node out.
    GuardedFree,
    /// A plain reference goes out of sight.
    Lost,
    /// A const reference is kept beyond the call.
    Kept,
    UnsafeCast,
  };
  /// Why a reference is lost.
  enum Cause : uint8_t {
    None,
    UnknownOp,
    EscapingOp,
    ExternalCallee,
    UnknownCallee,
    UnseenContainer,
    PrivateGlobal,
  };

  Operation *op;
  NodeId node;
  uint32_t operand;
  Kind kind;
  Cause cause;
  bool isWaived;
};

/// A parameter or a result of a function, at one level.
struct Port {
  const Function *function;
  NodeId node;
  unsigned index;
  bool isResult;
};

/// Why a value is read-only, from the strongest claim to the weakest.
enum class OriginKind : uint8_t {
  /// A const or `const.readonly` parameter.
  Argument,
  /// Any other const value, or a result of an op with `ConstReadOnlyResults`.
  Declared,
  /// A constant global, or `to_buffer read_only`.
  Stock,
  /// A `to_buffer` without `read_only`.
  TensorBuffer,
};

struct Origin {
  NodeId node;
  OriginKind kind;
};

/// Where the memory of a node comes from, besides its incoming edges.
enum class Source { Derived, Argument, Global, Heap, Stack, Tensor, Opaque };

class FlowGraph {
public:
  FlowGraph(const Program &program, AccessModel &model);

  NodeId size() const { return nodes.size(); }
  const Node &getNode(NodeId id) const { return nodes[id]; }
  const Edge &getEdge(uint32_t id) const { return edges[id]; }
  ArrayRef<Edge> getEdges() const { return edges; }
  ArrayRef<Sink> getSinks() const { return sinks; }
  ArrayRef<Port> getPorts() const { return ports; }
  ArrayRef<Origin> getOrigins() const { return origins; }

  /// Returns the node of `value`, or `kNone` if it is no origin, and nothing
  /// happens to it but reads.
  NodeId lookup(Value value) const { return ids.lookup_or(value, kNone); }

  /// Returns whether references leave a function through `port`.
  bool isExit(const Port &port) const {
    return port.isResult || nodes[port.node].level > 0;
  }

  /// Returns whether what leaves through `port` can be written by the caller.
  bool isMutableExit(const Port &port) const;

  Source getSource(NodeId id) const;

  /// Returns the edge into `id` if the node is a view of just one other.
  const Edge *getViewEdge(NodeId id) const;

  /// Returns, for each node, the one that it is a view of through any number of
  /// views.
  std::vector<NodeId> findBases() const;

  template <typename Fn>
  void forEachIn(NodeId id, Fn &&visit) const {
    for (uint32_t e = nodes[id].firstIn; e != kNone; e = edges[e].nextIn)
      visit(Edge(edges[e]), e);
  }
  template <typename Fn>
  void forEachOut(NodeId id, Fn &&visit) const {
    for (uint32_t e = nodes[id].firstOut; e != kNone; e = edges[e].nextOut)
      visit(Edge(edges[e]), e);
  }

private:
  class Builder;

  void addEdge(NodeId from, NodeId to, Edge::Kind kind, Operation *op,
               uint32_t operand, bool isOwned);
  void resolveGuardedFrees(AccessModel &model);
  void addSummaries();
  void addGlobalSummaries();

  const Program &program;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Sink> sinks;
  std::vector<Port> ports;
  std::vector<Origin> origins;
  DenseMap<Value, NodeId> ids;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOWGRAPH_H
