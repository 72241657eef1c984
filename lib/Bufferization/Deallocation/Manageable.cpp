//===- Manageable.cpp - Which buffers the pass can free -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Deallocation/Manageable.h"

#include "Bufferization/Workarounds/Workarounds.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

bool constmemref::isForwarded(OpOperand &use) {
  Operation *op = use.getOwner();
  return isa<RegionBranchOpInterface, BranchOpInterface>(op) ||
         (isa<RegionBranchTerminatorOpInterface>(op) &&
          !isa<FunctionOpInterface>(op->getParentOp()));
}

/// Returns whether `use` may need the memory once no memref of it is alive.
static bool outlivesMemRefs(BufferUse use, const ExecutionOrder &order) {
  Value value = use.operand->get();
  bool isPlain = isa<BaseMemRefType>(value.getType());
  if (use.kinds & use::Return && !isPlain)
    return true;
  // An address, a pointer or a tensor keeps nothing alive.
  if (!isPlain && !isa<ConstMemRefType>(value.getType()) &&
      (isForwarded(*use.operand) || isInLaterBlock(*use.operand)))
    return true;
  Block *block = value.getParentRegion()->findAncestorBlockInRegion(
      *use.getOwner()->getBlock());
  return order.mayBeRunningAt(use.getOwner(), &block->back());
}

/// Returns whether the containers that `root` is stored in, and all that is
/// loaded from them, begin and end inside its block.
static bool staysInBlock(Value root, const ExecutionOrder &order,
                         const FlowGraph &graph) {
  Block *block = root.getParentBlock();
  auto isInside = [&](Operation *op) {
    Operation *ancestor = block->findAncestorOpInBlock(*op);
    return ancestor && ancestor != &block->back() &&
           !order.mayBeRunningAt(op, &block->back());
  };
  SetVector<NodeId> derived =
      graph.findDerived(graph.lookup(root), [](const Edge &edge) {
        return edge.staysInFunction();
      });
  return llvm::all_of(derived, [&](NodeId id) {
    Value value = graph.getNode(id).value;
    return value && isInside(bufferization::getOwnerOfValue(value)) &&
           llvm::all_of(value.getUsers(), isInside);
  });
}

/// Returns whether the program frees `root`, which is stored somewhere, or lets
/// it reach a private global or an outside caller, which then owns it.
static bool mayBeFreedByOthers(Value root, FlowAnalysis &flow) {
  const FlowGraph &graph = flow.getGraph();
  SetVector<NodeId> derived =
      graph.findDerived(graph.lookup(root), [](const Edge &) { return true; });
  return llvm::any_of(derived, [&](NodeId id) {
    if (graph.getNode(id).boundary != kNone) {
      const Boundary &boundary = graph.getBoundary(id);
      if (graph.isExit(boundary) && boundary.function->hasUnknownCallers)
        return true;
    }
    return flow.mayMeet(id, use::AnyFree | use::PrivateGlobal);
  });
}

static void warnOfLeak(Value root, StringRef reason, Operation *cause) {
  InFlightDiagnostic warning = emitWarning(root.getLoc())
                               << "this buffer is not freed, because "
                               << reason;
  warning.attachNote(cause->getLoc()) << "the cause is here";
}

bool constmemref::canManage(Value root, const Aliases &aliases,
                            const BufferGraph &graph, FlowAnalysis &flow) {
  if (aliases.kinds & use::Free ||
      root.getDefiningOp()->hasAttr(
          bufferization::BufferizationDialect::kManualDeallocation))
    return false;

  if (root.getDefiningOp<memref::ReallocOp>() &&
      !(aliases.kinds & (use::Return | use::Keep)))
    warnOfLeak(root, "the program frees some reallocated buffers itself",
               root.getDefiningOp());

  if (Operation *store = aliases.findUser(use::Keep)) {
    if (mayBeFreedByOthers(root, flow))
      return false;
    if (flow.mayMeet(root, use::Escape | use::ConstEscape | use::Disclosed)) {
      warnOfLeak(root, "it goes where it cannot be followed", store);
      return false;
    }
    if (flow.mayMeet(root, use::Exit) ||
        !staysInBlock(root, graph.getOrder(), flow.getGraph())) {
      warnOfLeak(root, "it is stored in memory that outlives its block", store);
      return false;
    }
  }
  for (BufferUse use : aliases.uses) {
    if (outlivesMemRefs(use, graph.getOrder())) {
      warnOfLeak(root,
                 "a view, a pointer or a task may use it after its "
                 "block has ended",
                 use.getOwner());
      return false;
    }
  }
  return true;
}

/// Returns the references that may share memory with one that a
/// `memref.realloc` takes or gives.
static SetVector<NodeId> findReallocated(Operation *module,
                                         const FlowGraph &graph) {
  SetVector<NodeId> sources;
  module->walk([&](memref::ReallocOp op) {
    if (NodeId source = graph.lookup(op.getSource()); source != kNone)
      sources.insert(source);
    sources.insert(graph.lookup(op.getResult()));
  });
  for (size_t i = 0; i < sources.size(); ++i)
    graph.forEachIn(sources[i],
                    [&](Edge edge, uint32_t) { sources.insert(edge.from); });
  return graph.findDerived(sources.getArrayRef(),
                           [](const Edge &) { return true; });
}

bool constmemref::canExpandReallocs(Operation *module) {
  if (!module->walk([](memref::ReallocOp) { return WalkResult::interrupt(); })
           .wasInterrupted())
    return false;
  FlowAnalysis flow(module);
  const FlowGraph &graph = flow.getGraph();
  SetVector<NodeId> reallocated = findReallocated(module, graph);

  // What comes from where the graph cannot see may be one of them.
  SmallVector<NodeId> untraced;
  for (NodeId id : llvm::seq(graph.size()))
    if (graph.getOwnOrigin(id) & ~origin::Fresh)
      untraced.push_back(id);
  SetVector<NodeId> mayBeAny =
      graph.findDerived(untraced, [](const Edge &) { return true; });

  return llvm::none_of(graph.getSinks(), [&](const Sink &sink) {
    return sink.kind & use::AnyFree && !isa<memref::ReallocOp>(sink.op) &&
           (reallocated.contains(sink.node) || mayBeAny.contains(sink.node));
  });
}
