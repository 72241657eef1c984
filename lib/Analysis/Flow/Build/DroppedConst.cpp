//===- DroppedConst.cpp - Const that gets lost in a type ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A const memref may go out of sight, because nobody can write through it.
// That holds only while it keeps its type. This part of the flow graph's
// builder finds the ops that may give it another:
//
//   %m = "acme.get"(%c)                       an op that says nothing
//   %g = unrealized_conversion_cast %writer   a parameter becomes const
//   %a = memref.view %bytes ...               one slot, with two types
//
// Where the graph can follow the memory, it gets an edge. Where it cannot, it
// gets a sink or an `UnfollowedDrop`.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Build/Builder.h"

#include "Analysis/Flow/Reachability.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/References.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace mlir::constmemref;

/// An unknown op may take a const memref, but must not give it back as plain.
/// So each const level of the operand gets an edge to each level of what the op
/// may define.
void GraphBuilder::linkThroughUnknownOp(OpOperand &use) {
  SmallVector<NodeId, 2> constLevels;
  NodeId level = getNode(use.get());
  do {
    if (graph.nodes[level].isConst)
      constLevels.push_back(level);
  } while (graph.nodes[level++].hasContents);
  if (constLevels.empty())
    return;

  Operation *op = use.getOwner();
  auto [it, isNew] = receivers.try_emplace(op);
  SmallVector<NodeId, 2> &targets = it->second;
  for (Value value : isNew ? findPossibleReceivers(op) : SmallVector<Value>())
    if (isBuffer(value.getType())) {
      NodeId to = getNode(value);
      do
        targets.push_back(to);
      while (graph.nodes[to++].hasContents);
    }
  if (targets.size() > kMaxDirectEdges) {
    NodeId hub = graph.addHub(targets.front());
    for (NodeId to : std::exchange(targets, {hub}))
      graph.addEdge(hub, to, Edge::Alias, op, kNone);
  }
  auto linkTo = [&](NodeId to, Edge::Kind kind) {
    for (NodeId from : constLevels)
      graph.addEdge(from, to, kind, op, use.getOperandNumber());
  };
  for (NodeId to : targets)
    linkTo(to, Edge::Unknown);

  const Function *function = callGraph.lookup(op->getParentOp());
  if (!function || !mayLeaveRegion(op))
    return;
  for (auto [index, type] : llvm::enumerate(function->op.getResultTypes())) {
    if (!isBuffer(type))
      continue;
    NodeId to = getResult(*function, index);
    do
      linkTo(to, Edge::Alias);
    while (graph.nodes[to++].hasContents);
  }
}

/// Returns whether `type` has a const memref in a place that has no node: in a
/// function type, or beside another memref in a tuple.
static bool hidesConst(Type type) {
  SmallPtrSet<Type, 2> withNode;
  for (Type level = findMemRef(type); level; level = findElementMemRef(level))
    withNode.insert(level);
  return type
      .walk([&](ConstMemRefType nested) {
        return WalkResult(success(withNode.contains(nested)));
      })
      .wasInterrupted();
}

void GraphBuilder::findUnfollowedDrops(OpOperand &use) {
  Operation *op = use.getOwner();
  Type from = use.get().getType();
  bool isCast = isa<UnrealizedConversionCastOp>(op);
  if ((!isCast && (isPointer(from) || isToken(from))) ||
      callGraph.getReturnedFrom(op))
    return;
  OperandAccess access = model.get(use);
  if (access.unknown)
    llvm::append_range(access.aliases, findPossibleReceivers(op));
  for (Value receiver : access.aliases) {
    Type to = receiver.getType();
    // Only a cast is taken to turn a reference into a number or a token.
    if (!isCast && (isData(to) || isToken(to)))
      continue;
    if ((hidesConst(from) || hidesConst(to)) && mayDropConst(from, to))
      return graph.unfollowedDrops.push_back({&use, to});
  }
}

/// Returns whether `view` is one of several views of a local allocation, none
/// of which shows the const memrefs in it as anything else.
static bool isConstInAllViews(Value view, Value bytes) {
  if (!isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
          bytes.getDefiningOp()))
    return false;
  return llvm::all_of(bytes.getUsers(), [&](Operation *user) {
    return isa<memref::DeallocOp, memref::DimOp>(user) ||
           (isa<memref::ViewOp>(user) &&
            !mayDropConst(view.getType(), user->getResult(0).getType()));
  });
}

/// Visits an op that makes `view` of an operand, where one is a container. If
/// one of the two has fewer levels, it shows references as raw bytes.
void GraphBuilder::visitReinterpretation(OpOperand &use, Value view) {
  // A callee or an op that only declares effects is trusted to respect const.
  Operation *op = use.getOwner();
  if (isa<CallOpInterface>(op) || !isMemoryEffectFree(op))
    return;
  NodeId from = getNode(use.get()), to = getNode(view);
  while (graph.nodes[from].hasContents && graph.nodes[to].hasContents)
    ++from, ++to;
  if (graph.nodes[from].hasContents && graph.nodes[from + 1].isConst)
    addSink(from + 1, use, use::UnseenMemory);
  if (graph.nodes[to].hasContents && graph.nodes[to + 1].isConst &&
      !isConstInAllViews(view, use.get()))
    rawContainers.emplace_back(to, use);
}

/// A const memref that is stored into raw memory can be loaded as anything.
void GraphBuilder::loseConstInRawMemory() {
  if (rawContainers.empty())
    return;
  std::vector<Reachability::Seed> seeds;
  for (const Sink &sink : graph.sinks)
    if (sink.kind & (use::Write | use::Escape))
      seeds.push_back({sink.node, sink.node});
  Reachability written(graph, Reachability::Backward, seeds,
                       [](const Edge &) { return true; });
  for (auto [container, site] : rawContainers)
    if (written.reaches(container))
      addSink(container + 1, site, use::UnseenMemory);
}

/// In a program that drops const or writes under a waiver, a const reference
/// that goes out of sight may come back to that very write: as the argument of
/// an indirect call, or from memory that has another name. These sinks are
/// waived, so they cost facts and give no finding.
void GraphBuilder::distrustConst() {
  graph.hasUncheckedDrop = !graph.unfollowedDrops.empty() ||
                           llvm::any_of(graph.sinks, [](const Sink &sink) {
                             return sink.kind == use::UnsafeCast ||
                                    (sink.isWaived && sink.kind == use::Write);
                           });
  if (!graph.hasUncheckedDrop)
    return;
  for (Sink sink : std::vector<Sink>(graph.sinks)) {
    if (!graph.nodes[sink.node].isConst ||
        !(sink.kind & (use::Store | use::TrustedUnknownCall)))
      continue;
    sink.kind = sink.kind == use::Store ? use::UnseenMemory : use::UnknownCall;
    sink.isWaived = true;
    graph.sinks.push_back(sink);
  }
}
