//===- Builder.h - From ops to nodes, edges and sinks ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One walk visits each operand that is a buffer, asks `AccessModel` what its op
// does, and adds the edges and sinks. Any other value, such as an address in an
// integer, has its uses visited once an edge reaches it.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_BUILD_BUILDER_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_BUILD_BUILDER_H

#include "Analysis/Flow/FlowGraph.h"

namespace mlir::constmemref {

class GraphBuilder {
public:
  explicit GraphBuilder(FlowGraph &graph)
      : graph(graph), callGraph(graph.callGraph), model(graph.model) {}

  void build();

private:
  /// The op, and the operand if there is one, that an edge or sink stems from.
  struct Site {
    Site(OpOperand &use)
        : op(use.getOwner()), operand(use.getOperandNumber()) {}
    Site(Operation *op) : op(op), operand(kNone) {}

    Operation *op;
    uint32_t operand;
  };

  /// An op with more results than this gets a hub for them.
  static constexpr size_t kMaxDirectEdges = 8;

  /// The results that an argument of a call may come back as: those behind
  /// `hub`, and the `direct` ones.
  struct ResultHub {
    NodeId hub = kNone;
    SmallVector<NodeId, 2> direct;
  };

  // Nodes, edges and sinks.
  NodeId addNodes(Type type, Value value);
  NodeId getNode(Value value);
  NodeId getParameter(const Function &function, unsigned index);
  NodeId getResult(const Function &function, unsigned index);
  void addBoundaries(NodeId node, const Function &function, unsigned index,
                     bool isResult);
  void addSource(NodeId node, ReadOnlyKind kind);
  void addSink(NodeId node, Site site, UseKinds kind);
  void addEscape(NodeId node, Site site, UseKinds kind);
  void loseContents(NodeId node, Site site, UseKinds kind);
  void link(NodeId from, NodeId to, Edge::Kind kind, Site site,
            Edge::Flags flags = Edge::NoFlags);

  // Ops and their operands.
  void visitFunction(const Function &function);
  void visitResults(Operation *op);
  void visitGlobal(Operation *op, Operation *global);
  void visitOperand(OpOperand &use, const CallSite *site);
  void visitArgument(const CallSite &site, OpOperand &use, unsigned index);
  void visitExternalCall(OpOperand &use, unsigned index,
                         const Function *callee);
  void visitUse(OpOperand &use);
  void apply(OpOperand &use, const OperandAccess &access, UseKinds escapeKind);
  void linkAlias(OpOperand &use, Value alias, Edge::Flags flags);
  void linkToResults(OpOperand &use, Results kind, Edge::Flags flags);
  void readContents(OpOperand &use, const OperandAccess &access);
  bool isOnlyCompared(Value table);

  // The ways in which const can be dropped unchecked, in DroppedConst.cpp.
  void linkThroughUnknownOp(OpOperand &use);
  void findUnfollowedDrops(OpOperand &use);
  void visitReinterpretation(OpOperand &use, Value view);
  void loseConstInRawMemory();
  void distrustConst();

  FlowGraph &graph;
  const CallGraph &callGraph;
  AccessModel &model;
  DenseMap<Operation *, NodeId> globals;
  DenseMap<std::pair<Operation *, Results>, ResultHub> resultHubs;
  /// For an unknown op, the nodes that its const operands may be passed on to.
  DenseMap<Operation *, SmallVector<NodeId, 2>> receivers;
  DenseMap<Value, bool> addressTables;
  /// Values that are no buffers, and that an edge has reached.
  SmallVector<Value> unvisited;
  SmallVector<NodeId> containers;
  /// Containers of const memrefs that an op made out of untyped memory.
  SmallVector<std::pair<NodeId, Site>> rawContainers;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_BUILD_BUILDER_H
