//===- Queries.cpp - Searches that only one pass needs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Queries.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

static bool followsAll(const Edge &) { return true; }

DerivedValues constmemref::findDerivedValues(FlowAnalysis &flow,
                                             ArrayRef<Value> sources,
                                             Reach reach) {
  const FlowGraph &graph = flow.getGraph();
  auto follows = [&](const Edge &edge) {
    return reach == Reach::Program ||
           (reach == Reach::Callees ? edge.isLocalOrIntoCallee()
                                    : edge.staysInFunction());
  };
  DerivedValues derived;
  for (NodeId id : graph.findDerived(
           llvm::map_to_vector(
               sources, [&](Value value) { return graph.lookup(value); }),
           follows))
    if (const Node &node = graph.getNode(id); node.value)
      (node.level ? derived.containers : derived.references).insert(node.value);
  return derived;
}

//===----------------------------------------------------------------------===//
// For the legalizer
//===----------------------------------------------------------------------===//

/// Returns the nodes that reach a forbidden use: in their function, in a
/// callee, or after they were returned. The tag of a node is the index of the
/// sink.
static Reachability findMisusedNodes(FlowAnalysis &flow) {
  const FlowGraph &graph = flow.getGraph();
  std::vector<Reachability::Seed> seeds;
  for (UseKinds kinds :
       {use::Write, use::AnyFree, use::Escape & ~use::UnsafeCast}) {
    const Reachability &uses = flow.findForbiddenUses(kinds);
    for (NodeId node = 0; node < graph.size() && !uses.isEmpty(); ++node)
      if (uses.reaches(node))
        seeds.push_back({node, uses.getTag(node)});
  }
  const Reachability &arguments =
      flow.findReadOnly(ReadOnlyKind::Argument, Copies::AreDistinct);
  for (auto [index, sink] : llvm::enumerate(graph.sinks))
    if ((sink.kind & (use::Return | use::StoreForCaller)) && !sink.isWaived &&
        (flow.getCallGraph().getEnclosing(sink.op)->hasUnknownCallers ||
         arguments.reaches(sink.node)))
      seeds.push_back({sink.node, uint32_t(index)});
  return {graph, Reachability::Backward, seeds, [&](const Edge &edge) {
            return edge.kind != Edge::Pass && edge.kind != Edge::Variant &&
                   !edge.flags && !graph.getNode(edge.to).isConst;
          }};
}

SmallVector<std::pair<Value, ReferenceUse>>
constmemref::findMisusedReadOnlyValues(FlowAnalysis &flow) {
  const FlowGraph &graph = flow.getGraph();
  Reachability misused = findMisusedNodes(flow);
  SmallVector<std::pair<Value, ReferenceUse>> found;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node &node = graph.getNode(id);
    if (graph.lookup(node.value) != id ||
        !isa<BaseMemRefType>(node.value.getType()))
      continue;
    bool dropsConst = node.value.getDefiningOp<BorrowOp>() ||
                      (node.isReadOnlySource && isa<BlockArgument>(node.value));
    if (dropsConst && misused.reaches(id))
      found.emplace_back(node.value, flow.getSink(misused, id));
  }
  return found;
}

SmallVector<Value>
constmemref::findParametersChangedAfterReturn(FlowAnalysis &flow) {
  const FlowGraph &graph = flow.getGraph();
  SmallVector<Value> parameters;
  for (const Edge &edge : graph.edges) {
    // Whoever gets a copy may free it.
    UseKinds forbidden = (use::Change | use::Return | use::StoreForCaller) &
                         ~(edge.mayCopy() ? use::AnyFree : use::None);
    if (edge.kind != Edge::Summary || edge.operand == kNone ||
        graph.getNode(edge.to).isConst || !flow.mayMeet(edge.to, forbidden))
      continue;
    const CallSite &site = *flow.getCallGraph().lookupCall(edge.op);
    unsigned index =
        *site.getArgumentIndex(edge.op->getOpOperand(edge.operand));
    for (const Function *callee : site.callees)
      if (callee->isDefined && index < callee->op.getNumArguments())
        parameters.push_back(callee->op.getArgument(index));
  }
  return parameters;
}

static bool isMergeEdge(const Edge &edge) {
  return edge.kind == Edge::Alias && forwardsAnyType(edge.op);
}

/// Adds to `members` the nodes that control flow ties to those in it. Returns
/// their group, if it is one that `findMergesOfBorrows` wants.
static std::optional<MergeGroup> completeGroup(FlowAnalysis &flow,
                                               SetVector<NodeId> &members) {
  const FlowGraph &graph = flow.getGraph();
  MergeGroup group;
  bool isWanted = true;
  for (size_t next = 0; next < members.size(); ++next) {
    const Node &node = graph.getNode(members[next]);
    group.values.push_back(node.value);
    isWanted &= node.firstIn != kNone && !node.hasContents &&
                llvm::all_of(node.value.getUsers(), [](Operation *user) {
                  return isa<CastOp>(user) || forwardsAnyType(user);
                });
    graph.forEachIn(members[next], [&](const Edge &edge, uint32_t) {
      if (!isMergeEdge(edge)) {
        isWanted = false;
        return;
      }
      OpOperand &use = edge.op->getOpOperand(edge.operand);
      if (!use.get().getDefiningOp<BorrowOp>()) {
        members.insert(edge.from);
        return;
      }
      // One operand may feed several values, as that of `scf.condition` does.
      group.borrows.push_back(&use);
      for (Value alias : flow.getModel().get(use).aliases)
        members.insert(graph.lookup(alias));
    });
    graph.forEachOut(members[next], [&](const Edge &edge, uint32_t) {
      if (isMergeEdge(edge))
        members.insert(edge.to);
    });
  }
  return isWanted ? std::optional(group) : std::nullopt;
}

SmallVector<MergeGroup> constmemref::findMergesOfBorrows(FlowAnalysis &flow) {
  const FlowGraph &graph = flow.getGraph();
  SmallVector<MergeGroup> groups;
  DenseSet<NodeId> seen;
  for (const Edge &edge : graph.edges) {
    const Node &from = graph.getNode(edge.from);
    if (!isMergeEdge(edge) || graph.getNode(edge.to).isVariant || from.level ||
        !from.value.getDefiningOp<BorrowOp>() || seen.contains(edge.to))
      continue;
    SetVector<NodeId> members;
    members.insert(edge.to);
    if (std::optional<MergeGroup> group = completeGroup(flow, members))
      groups.push_back(std::move(*group));
    seen.insert_range(members);
  }
  return groups;
}

//===----------------------------------------------------------------------===//
// For the shield
//===----------------------------------------------------------------------===//

void constmemref::forEachChangingUser(
    FlowAnalysis &flow, ArrayRef<Value> sources,
    function_ref<void(Operation *, size_t)> visit) {
  const FlowGraph &graph = flow.getGraph();
  std::vector<Reachability::Seed> seeds;
  for (auto [index, source] : llvm::enumerate(sources))
    seeds.push_back({graph.lookup(source), uint32_t(index)});
  Reachability derived(graph, Reachability::Forward, seeds, followsAll);
  for (const Sink &sink : graph.sinks)
    if ((sink.kind & (use::Change | use::Exit)) && derived.reaches(sink.node))
      visit(sink.op, derived.getTag(sink.node));
  for (const Edge &edge : graph.edges)
    if (edge.kind == Edge::Pass && derived.reaches(edge.from))
      visit(edge.op, derived.getTag(edge.from));
}

//===----------------------------------------------------------------------===//
// For deallocation
//===----------------------------------------------------------------------===//

bool constmemref::mayGetAnotherOwner(FlowAnalysis &flow, Value buffer) {
  const FlowGraph &graph = flow.getGraph();
  return llvm::any_of(
      graph.findDerived(graph.lookup(buffer), followsAll), [&](NodeId id) {
        if (graph.getNode(id).boundary != kNone) {
          const Boundary &boundary = graph.getBoundary(id);
          if (graph.isExit(boundary) && boundary.function->hasUnknownCallers)
            return true;
        }
        return flow.mayMeet(id, use::AnyFree | use::PrivateGlobal);
      });
}

SmallVector<Value> constmemref::findDisclosed(FlowAnalysis &flow,
                                              ArrayRef<Value> buffers) {
  const FlowGraph &graph = flow.getGraph();
  std::vector<Reachability::Seed> seeds;
  for (const Sink &sink : graph.sinks)
    if (sink.kind & use::Disclosed)
      seeds.push_back({sink.node, sink.node});
  Reachability disclosed(graph, Reachability::Backward, seeds, followsAll);
  return llvm::filter_to_vector(buffers, [&](Value buffer) {
    return disclosed.reaches(graph.lookup(buffer));
  });
}

bool constmemref::mayFreeReallocatedMemory(FlowAnalysis &flow) {
  const FlowGraph &graph = flow.getGraph();
  // The operands and results of the reallocations, and all their sources.
  SetVector<NodeId> sources;
  flow.getCallGraph().getRoot()->walk([&](memref::ReallocOp op) {
    sources.insert(graph.lookup(op.getSource()));
    sources.insert(graph.lookup(op.getResult()));
  });
  for (size_t next = 0; next < sources.size(); ++next)
    graph.forEachIn(sources[next], [&](const Edge &edge, uint32_t) {
      sources.insert(edge.from);
    });
  // Memory that does not come from an allocation in sight may be one of them
  // too.
  for (NodeId id : llvm::seq(graph.size()))
    if (graph.getOwnOrigin(id) & ~origin::Fresh)
      sources.insert(id);
  SetVector<NodeId> reallocated =
      graph.findDerived(sources.getArrayRef(), followsAll);
  return llvm::any_of(graph.sinks, [&](const Sink &sink) {
    return (sink.kind & use::AnyFree) && !isa<memref::ReallocOp>(sink.op) &&
           reallocated.contains(sink.node);
  });
}
