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
// of its uses see it; see Variants.cpp. A *hub* joins many operands of an op to
// many results, which would otherwise take an edge for each pair.
//
// `--const-print-analysis` prints the graph of a program.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOWGRAPH_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOWGRAPH_H

#include "Analysis/CallGraph.h"
#include "Analysis/OriginKinds.h"
#include "Analysis/Uses.h"

namespace mlir::constmemref {

using NodeId = uint32_t;
/// Stands for no node, edge, boundary or operand.
constexpr uint32_t kNone = ~uint32_t(0);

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
  /// It is in `FlowGraph::getReadOnlySources`.
  bool isReadOnlySource : 1;
  /// It is computed from addresses, but is not one itself; see Offsets.cpp.
  bool isOffset : 1;
  /// It has the value and the boundary of its original.
  bool isVariant : 1;
  /// It has the value of one of the nodes that it leads to.
  bool isHub : 1;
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

  using Flags = uint8_t;
  enum : Flags {
    /// The target may as well be a copy, which its holder owns and frees.
    MayCopy = 1 << 0,
    /// The target is not read-only, even if the source is. The op has a finding
    /// or a waiver of its own.
    EndsReadOnly = 1 << 1,
    AllFlags = MayCopy | EndsReadOnly,
  };

  bool staysInFunction() const { return kind <= Summary; }
  /// True of a `Pass` edge too.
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

struct Sink {
  Operation *op;
  NodeId node;
  uint32_t operand;
  /// One flag of `use`.
  UseKinds kind;
  /// `const.allow` covers the op.
  bool isWaived;
};

/// A parameter or a result of a function, at one level.
struct Boundary {
  const Function *function;
  NodeId node;
  unsigned index;
  bool isResult;
};

/// Why a value is read-only, from the strongest reason to the weakest.
enum class ReadOnlyKind : uint8_t {
  /// A const or `const.readonly` parameter.
  Argument,
  /// Any other const value, or a result that its op calls read-only.
  Declared,
  /// A constant global, or `to_buffer read_only`.
  Stock,
  /// The storage of a tensor, as a `to_buffer` without `read_only` gives it.
  TensorBuffer,
};
constexpr ReadOnlyKind kReadOnlyKinds[] = {
    ReadOnlyKind::Argument, ReadOnlyKind::Declared, ReadOnlyKind::Stock,
    ReadOnlyKind::TensorBuffer};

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

class FlowGraph {
public:
  FlowGraph(const CallGraph &callGraph, AccessModel &model);

  NodeId size() const { return nodes.size(); }
  const Node &getNode(NodeId id) const {
    assert(id < size() && "no such node");
    return nodes[id];
  }
  const Edge &getEdge(uint32_t id) const { return edges[id]; }
  ArrayRef<Edge> getEdges() const { return edges; }
  ArrayRef<Sink> getSinks() const { return sinks; }
  ArrayRef<Boundary> getBoundaries() const { return boundaries; }
  ArrayRef<ReadOnlySource> getReadOnlySources() const { return sources; }
  ArrayRef<UnfollowedDrop> getUnfollowedDrops() const { return drops; }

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

  /// Returns whether some op writes through const or drops it, unchecked.
  bool dropsConstUnchecked() const { return hasUncheckedDrop; }

  /// Returns where the memory of a node comes from besides its incoming edges,
  /// or 0 if those are all. For contents, see `Origins`.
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

  /// Stands for what a use knows about the value that it takes.
  using Context = uint32_t;
  static constexpr Context kNoContext = 0;

private:
  class Builder;
  class CellSplitter;
  class GuardSplitter;
  class OffsetFinder;
  class Summarizer;

  void addEdge(NodeId from, NodeId to, Edge::Kind kind, Operation *op,
               uint32_t operand, Edge::Flags flags = 0);
  void addSink(NodeId node, UseKinds kind, Operation *op, uint32_t operand);
  NodeId addHub(NodeId target);

  // The steps after the builder's, in order.
  void addSummaries();
  void addGlobalSummaries();
  void findOffsets();
  void addExitSinks();
  void splitByCells();
  void splitByGuards();

  // In Variants.cpp.
  struct UseInContext {
    NodeId node;
    Context context;
  };
  /// Returns the context at the source of an edge, given the one at its target.
  /// Returns nothing if no reference comes that way in that context.
  using Cross = function_ref<std::optional<Context>(const Edge &, Context)>;

  /// Returns, for each use, a variant of its node, or that node if the context
  /// rules out nothing. Beyond `maxPerNode` contexts, a node stands for itself.
  std::vector<NodeId> findVariants(ArrayRef<UseInContext> uses,
                                   unsigned maxPerNode, Cross cross);
  /// Adds a variant that has none of the node's edges. `op` is for the record.
  NodeId addVariant(NodeId id, Operation *op);
  /// Gives edges, by their numbers, new sources.
  void moveEdges(ArrayRef<std::pair<uint32_t, NodeId>> newSources);

  const CallGraph &callGraph;
  AccessModel &model;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Sink> sinks;
  std::vector<Boundary> boundaries;
  std::vector<ReadOnlySource> sources;
  std::vector<UnfollowedDrop> drops;
  /// By the address of a value. The hash of a `Value` scatters neighbours over
  /// the table, so that each lookup in a large program would miss the cache.
  DenseMap<void *, NodeId> ids;
  DenseMap<NodeId, NodeId> originals;
  bool hasUncheckedDrop = false;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOWGRAPH_H
