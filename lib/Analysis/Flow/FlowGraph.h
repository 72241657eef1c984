//===- FlowGraph.h - Which references derive from which -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A *node* is a value that may hold a reference. An *edge* says that its target
// may refer to the memory that its source refers to. A *sink* is a use that
// some analysis must know about, which an ordinary read is not:
//
//   func.func @clear(%m) {                    %m
//     %row = memref.subview %m ...             │ alias
//     memref.store %zero, %row[%i]             ▼
//     return %row                             %row     sinks: write, return
//   }                                          │ alias
//                                              ▼
//   %r = func.call @clear(%a)                 result #0 of @clear
//
// A function meets its callers at *boundaries*: its parameters and results. The
// call above has a `Pass` edge from %a to %m, and a `Return` edge from the
// result to %r. It also has a `Summary` edge from %a to %r, which stands for
// the path through the callee. So no search has to enter a function by one call
// and leave it by another, and two calls never mix their arguments.
//
// A memref of memrefs, a *container*, has one more node for each level of its
// contents. Edges between contents run both ways, since a store through either
// container is seen through the other.
//
// Two kinds of node are no value of their own. A *variant* is a value as some
// of its uses see it; see Refine/Variants.h. A *hub* joins many operands of an
// op to many results, which would otherwise take an edge for each pair.
//
// `--const-print-analysis` prints the graph of a program.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_FLOWGRAPH_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_FLOWGRAPH_H

#include "Analysis/Calls/CallGraph.h"
#include "Analysis/Flow/OriginKinds.h"
#include "Analysis/Flow/Uses.h"

namespace mlir::constmemref {

using NodeId = uint32_t;

/// An integer with fewer bits cannot hold an address.
constexpr unsigned kMinAddressBits = 32;

struct Node {
  /// Null for a function's result, and for the contents of a global.
  Value value;
  /// The heads of two linked lists of edges.
  uint32_t firstIn = kNone, firstOut = kNone;
  uint32_t boundary = kNone;
  /// 0 for the value itself, 1 for the memrefs in it, and so on.
  uint16_t level = 0;
  /// The next node holds this one's contents.
  bool hasContents : 1;
  bool isConst : 1;
  /// It is in `FlowGraph::readOnlySources`.
  bool isReadOnlySource : 1;
  /// It is a number such as `p - q`; see Refine/AddressDifferences.cpp.
  bool isDifference : 1;
  /// A variant. Its `value` and `boundary` are those of its original.
  bool isVariant : 1;
  /// A hub. Its `value` is that of one of its targets.
  bool isHub : 1;
  /// A step has hit its bound here, and so has kept more edges than it needs.
  bool hitBound : 1;
};

struct Edge {
  enum Kind : uint8_t {
    /// A view, a branch, or a load of a reference.
    Alias,
    /// From a memref to an address or handle.
    Address,
    /// Through an op that says nothing about a const operand.
    Unknown,
    /// A store of a reference into a container.
    Store,
    /// From a node to a variant of it. A search may skip it, to be precise.
    Variant,
    /// From a call's operand to its result, by way of the callee.
    Summary,
    /// From a call into a boundary of the callee.
    Pass,
    /// From a boundary out to a call.
    Return,
    /// To or from the contents of a private global.
    Global,
  };

  enum Flags : uint8_t {
    NoFlags = 0,
    /// The target may as well be a copy, which its holder owns and frees.
    MayCopy = 1 << 0,
    /// The target is not read-only, even if the source is. The op has a finding
    /// or a waiver of its own.
    EndsReadOnly = 1 << 1,
    LLVM_MARK_AS_BITMASK_ENUM(EndsReadOnly)
  };

  bool staysInFunction() const { return kind <= Summary; }
  /// Like `staysInFunction`, but also true of a `Pass` edge.
  bool isLocalOrIntoCallee() const { return kind <= Pass; }
  bool mayCopy() const { return flags & MayCopy; }
  bool endsReadOnly() const { return flags & EndsReadOnly; }

  NodeId from, to;
  uint32_t nextIn, nextOut;
  Operation *op;
  uint32_t operand;
  Kind kind;
  Flags flags;
};

/// A use, with the node that it takes.
struct Sink : ReferenceUse {
  NodeId node;
};

/// A parameter or a result of a function, at one level.
struct Boundary {
  const Function *function;
  NodeId node;
  unsigned index;
  bool isResult;
};

/// A node that is read-only by itself, and not because of its incoming edges.
struct ReadOnlySource {
  NodeId node;
  ReadOnlyKind kind;
};

/// An op that drops const at a place in a type for which there is no node, such
/// as a parameter of a function type.
struct UnfollowedDrop {
  OpOperand *operand;
  Type to;
};

/// Plain data. The steps in Build/ and Refine/ fill it in, and everyone else
/// gets it as const.
struct FlowGraph {
  FlowGraph(const CallGraph &callGraph, AccessModel &model)
      : callGraph(callGraph), model(model) {}

  /// Returns the first invariant of this file that does not hold, or nothing.
  std::optional<StringRef> verify() const;

  NodeId size() const { return nodes.size(); }
  const Node &getNode(NodeId id) const {
    assert(id < size() && "no such node");
    return nodes[id];
  }

  /// Returns the node of `value`. Every memref result and parameter has one.
  /// Other values may have `kNone`, if no reference is known to reach them.
  NodeId lookup(Value value) const {
    return ids.lookup_or(value.getAsOpaquePointer(), kNone);
  }

  /// Returns the node that `id` is a variant of, or else `id`.
  NodeId getOriginal(NodeId id) const {
    return nodes[id].isVariant ? originals.at(id) : id;
  }

  const Boundary &getBoundary(NodeId id) const {
    assert(nodes[id].boundary != kNone && "no parameter or result");
    return boundaries[nodes[id].boundary];
  }

  /// Returns whether references leave a function through `boundary`: it is a
  /// result, or the contents of a parameter.
  bool isExit(const Boundary &boundary) const {
    return boundary.isResult || nodes[boundary.node].level > 0;
  }

  /// Returns whether the caller can write what leaves through `boundary`.
  bool isMutableExit(const Boundary &boundary) const;

  /// Returns where the memory of a node comes from besides its incoming edges,
  /// or `None` if those are all. For contents, see `Origins`.
  OriginKinds getOwnOrigin(NodeId id) const;

  /// Returns the edge into `id` if the node is a view of just one other.
  const Edge *getViewEdge(NodeId id) const;

  /// Returns, for each node, the one that it is a view of through any number of
  /// views.
  std::vector<NodeId> findBases() const;

  /// Returns `seeds` and the nodes that they reach along the edges that
  /// `follows` accepts. Unlike `Reachability`, it costs only what it finds.
  SetVector<NodeId> findDerived(ArrayRef<NodeId> seeds,
                                function_ref<bool(const Edge &)> follows) const;

  /// These call `visit` with each edge and its number. It may add edges.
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

  void addEdge(NodeId from, NodeId to, Edge::Kind kind, Operation *op,
               uint32_t operand, Edge::Flags flags = Edge::NoFlags);
  void addSink(NodeId node, UseKinds kind, Operation *op, uint32_t operand);
  NodeId addHub(NodeId target);

  const CallGraph &callGraph;
  AccessModel &model;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Sink> sinks;
  std::vector<Boundary> boundaries;
  std::vector<ReadOnlySource> readOnlySources;
  std::vector<UnfollowedDrop> unfollowedDrops;
  /// By the address of a value. The hash of a `Value` scatters neighbours over
  /// the table, so that each lookup in a large program would miss the cache.
  DenseMap<void *, NodeId> ids;
  /// By function, and by the number of the result.
  DenseMap<std::pair<const Function *, unsigned>, NodeId> results;
  /// For each variant, the node that it is a variant of.
  DenseMap<NodeId, NodeId> originals;
  /// Some op writes through const under a waiver, or drops const unchecked.
  bool hasUncheckedDrop = false;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_FLOWGRAPH_H
