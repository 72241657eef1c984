//===- FlowGraphBuilder.cpp - From ops to nodes, edges and sinks ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/FlowGraph.h"

#include "Analysis/AddressTables.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/References.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// The op, and the operand if there is one, that an edge or sink stems from.
struct Site {
  Site(OpOperand &use) : op(use.getOwner()), operand(use.getOperandNumber()) {}
  Site(Operation *op) : op(op), operand(kNone) {}

  Operation *op;
  uint32_t operand;
};
} // namespace

/// One walk visits every operand that is a buffer. Any other value, such as an
/// address in an integer, has its uses visited once an edge reaches it.
class FlowGraph::Builder {
public:
  Builder(FlowGraph &graph, AccessModel &model)
      : graph(graph), program(graph.program), model(model) {}

  void build();

private:
  NodeId addNodes(Type type, Value value);
  NodeId getNode(Value value);
  NodeId getParameter(const Function &function, unsigned index);
  NodeId getResult(const Function &function, unsigned index);
  void addPorts(NodeId node, const Function &function, unsigned index,
                bool isResult);
  void addOrigin(NodeId node, OriginKind kind);
  void addSink(NodeId node, Site site, Sink::Kind kind,
               Sink::Cause cause = Sink::None);
  void loseContents(NodeId node, Site site, Sink::Cause cause);
  void link(NodeId from, NodeId to, Edge::Kind kind, Site site,
            bool isOwned = false);

  bool isOnlyCompared(Value table) {
    auto [it, inserted] = addressTables.try_emplace(table);
    if (inserted)
      it->second = constmemref::isOnlyCompared(table, program);
    return it->second;
  }

  void visitFunction(const Function &function);
  void visitResults(Operation *op);
  void visitGlobal(Operation *op, memref::GlobalOp global);
  void visitCall(const CallSite &site);
  void visitArgument(const CallSite &site, OpOperand &use);
  void visitUse(OpOperand &use);
  void visitUnknownUse(OpOperand &use);
  void apply(OpOperand &use, const OperandAccess &access, Sink::Cause cause);
  void readContents(OpOperand &use, const OperandAccess &access);
  void distrustConst();

  FlowGraph &graph;
  const Program &program;
  AccessModel &model;
  DenseMap<std::pair<const Function *, unsigned>, NodeId> results;
  DenseMap<Operation *, NodeId> globals;
  DenseMap<Value, bool> addressTables;
  SmallVector<Value> unvisited;
  SmallVector<NodeId> containers;
};

static bool isContainer(Type type) {
  Type memref = findMemRef(type);
  return memref && findElementMemRef(memref);
}

//===----------------------------------------------------------------------===//
// Nodes, edges and sinks
//===----------------------------------------------------------------------===//

NodeId FlowGraph::Builder::addNodes(Type type, Value value) {
  NodeId first = graph.size();
  Type memref = findMemRef(type);
  do {
    Node node{};
    node.value = value;
    node.level = graph.size() - first;
    node.isConst = isa_and_nonnull<ConstMemRefType>(memref);
    memref = memref ? findElementMemRef(memref) : Type();
    node.hasContents = !!memref;
    graph.nodes.push_back(node);
    if (node.isConst && value)
      addOrigin(graph.size() - 1, program.getOwnerOfArgument(value)
                                      ? OriginKind::Argument
                                      : OriginKind::Declared);
  } while (memref);
  return first;
}

NodeId FlowGraph::Builder::getNode(Value value) {
  auto [it, inserted] = graph.ids.try_emplace(value, graph.size());
  if (!inserted)
    return it->second;
  NodeId node = addNodes(value.getType(), value);
  if (!isBuffer(value.getType()))
    unvisited.push_back(value);
  if (graph.nodes[node].hasContents)
    containers.push_back(node);
  return node;
}

void FlowGraph::Builder::addPorts(NodeId node, const Function &function,
                                  unsigned index, bool isResult) {
  do {
    graph.nodes[node].port = graph.ports.size();
    graph.ports.push_back({&function, node, index, isResult});
  } while (graph.nodes[node++].hasContents);
}

NodeId FlowGraph::Builder::getParameter(const Function &function,
                                        unsigned index) {
  NodeId node = getNode(function.op.getArgument(index));
  if (graph.nodes[node].port == kNone)
    addPorts(node, function, index, /*isResult=*/false);
  return node;
}

NodeId FlowGraph::Builder::getResult(const Function &function, unsigned index) {
  auto [it, inserted] = results.try_emplace({&function, index}, graph.size());
  if (!inserted)
    return it->second;
  NodeId node = addNodes(function.op.getResultTypes()[index], Value());
  addPorts(node, function, index, /*isResult=*/true);
  for (const CallSite *site : function.callSites)
    if (index < site->op->getNumResults())
      link(node, getNode(site->op->getResult(index)), Edge::Return, site->op);
  return node;
}

void FlowGraph::Builder::addOrigin(NodeId node, OriginKind kind) {
  if (!graph.nodes[node].isOrigin)
    graph.origins.push_back({node, kind});
  graph.nodes[node].isOrigin = true;
}

void FlowGraph::Builder::addSink(NodeId node, Site site, Sink::Kind kind,
                                 Sink::Cause cause) {
  // Const may go anywhere. It only matters where it is known to be kept.
  if (kind == Sink::Lost && graph.nodes[node].isConst) {
    if (cause == Sink::UnknownOp)
      return;
    kind = Sink::Kept;
  }
  graph.sinks.push_back(
      {site.op, node, site.operand, kind, cause, model.isWaived(site.op)});
}

void FlowGraph::Builder::loseContents(NodeId node, Site site,
                                      Sink::Cause cause) {
  // An op or callee that takes a container is trusted to keep no const from it.
  while (graph.nodes[node++].hasContents)
    if (!graph.nodes[node].isConst || site.operand == kNone)
      addSink(node, site, Sink::Lost, cause);
}

void FlowGraph::Builder::link(NodeId from, NodeId to, Edge::Kind kind,
                              Site site, bool isOwned) {
  graph.addEdge(from, to, kind, site.op, site.operand, isOwned);
  kind = kind == Edge::Store ? Edge::Alias : kind;
  Edge::Kind back = kind == Edge::Pass     ? Edge::Return
                    : kind == Edge::Return ? Edge::Pass
                                           : kind;
  while (graph.nodes[from].hasContents && graph.nodes[to].hasContents) {
    graph.addEdge(++from, ++to, kind, site.op, site.operand, false);
    // Const is added to contents only under a const container, through which
    // nothing can be stored.
    if (graph.nodes[from].isConst || !graph.nodes[to].isConst ||
        !isa<CastOp>(site.op))
      graph.addEdge(to, from, back, site.op, site.operand, false);
  }
  // One side sees as plain bytes what the other sees as references.
  loseContents(from, site, Sink::UnseenContainer);
  loseContents(to, site, Sink::UnseenContainer);
}

//===----------------------------------------------------------------------===//
// Uses
//===----------------------------------------------------------------------===//

/// Passes the references in a container to wherever its reader may put them.
void FlowGraph::Builder::readContents(OpOperand &use,
                                      const OperandAccess &access) {
  Operation *op = use.getOwner();
  NodeId container = getNode(use.get());
  Type element = getElementTypeOrSelf(dropConst(use.get().getType()));
  bool followed = access.writes;
  auto moveTo = [&](Value value) {
    if (value.getType() == element)
      link(container + 1, getNode(value), Edge::Alias, use);
    else if (isContainer(value.getType()))
      link(container + 1, getNode(value) + 1, Edge::Alias, use);
    else
      return;
    followed = true;
  };
  llvm::for_each(op->getResults(), moveTo);
  for (Region &region : op->getRegions())
    llvm::for_each(region.getArguments(), moveTo);
  for (OpOperand &other : op->getOpOperands())
    if (&other != &use && isContainer(other.get().getType()) &&
        model.get(other).writes)
      moveTo(other.get());
  if (!followed)
    loseContents(container, use, Sink::UnseenContainer);
}

void FlowGraph::Builder::apply(OpOperand &use, const OperandAccess &access,
                               Sink::Cause cause) {
  NodeId node = getNode(use.get());
  if (access.writes)
    addSink(node, use, Sink::Write);
  if (access.frees)
    addSink(node, use, Sink::Free);
  if (access.escapes) {
    addSink(node, use, Sink::Lost, cause);
    loseContents(node, use, cause);
  }
  if (access.storedIn && isContainer(access.storedIn.getType()))
    link(node, getNode(access.storedIn) + 1, Edge::Store, use);
  else if (access.storedIn && !isOnlyCompared(access.storedIn))
    addSink(node, use, Sink::Lost, Sink::UnseenContainer);
  for (Value alias : access.aliases) {
    Edge::Kind kind = Edge::Alias;
    if (Type type = alias.getType(); !findMemRef(type)) {
      // A truth value cannot hold an address.
      if (getElementTypeOrSelf(type).isInteger(1))
        continue;
      if (findMemRef(use.get().getType()) && !isa<TensorType>(type))
        kind = Edge::Address;
    }
    link(node, getNode(alias), kind, use, access.aliasesAreOwned);
    // Through its address, a container's const elements are raw pointers.
    if (kind == Edge::Address && graph.nodes[node].hasContents &&
        graph.nodes[node + 1].isConst)
      graph.sinks.push_back({use.getOwner(), node + 1, use.getOperandNumber(),
                             Sink::Lost, Sink::UnseenContainer,
                             model.isWaived(use.getOwner())});
  }
}

void FlowGraph::Builder::visitArgument(const CallSite &site, OpOperand &use) {
  unsigned index = &use - site.arguments.begin();
  auto visitExternal = [&](FunctionOpInterface callee, Sink::Cause cause) {
    OperandAccess access = model.getForExternalCall(use, callee, index);
    apply(use, access, cause);
    if (!access.escapes)
      loseContents(getNode(use.get()), use, cause);
  };
  for (const Function *callee : site.callees) {
    if (callee->isDefined && index < callee->op.getNumArguments())
      link(getNode(use.get()), getParameter(*callee, index), Edge::Pass, use);
    else
      visitExternal(callee->op, Sink::ExternalCallee);
  }
  if (site.mayCallUnknown)
    visitExternal(nullptr, Sink::UnknownCallee);
}

static bool isArgumentOf(const CallSite &site, OpOperand &use) {
  return &use >= site.arguments.begin() && &use < site.arguments.end();
}

/// Const may go to an unknown op, but may not come back from it as mutable.
void FlowGraph::Builder::visitUnknownUse(OpOperand &use) {
  Operation *op = use.getOwner();
  SmallVector<Value> defined(op->getResults());
  for (Region &region : op->getRegions())
    llvm::append_range(defined, region.getArguments());
  for (Block *successor : op->getSuccessors())
    llvm::append_range(defined, successor->getArguments());

  NodeId node = getNode(use.get());
  if (!op->getNextNode() && !op->getNumSuccessors() &&
      op->mightHaveTrait<OpTrait::IsTerminator>()) {
    llvm::append_range(defined, op->getParentOp()->getResults());
    if (const Function *function = program.lookup(op->getParentOp()))
      for (auto [index, type] : llvm::enumerate(function->op.getResultTypes()))
        if (isBuffer(type))
          link(node, getResult(*function, index), Edge::Alias, use);
  }
  for (Value value : defined) {
    if (!isBuffer(value.getType()))
      continue;
    NodeId alias = getNode(value);
    graph.nodes[alias].isOpaque = true;
    link(node, alias, Edge::Unknown, use);
  }
}

void FlowGraph::Builder::visitUse(OpOperand &use) {
  Operation *op = use.getOwner();
  if (const Function *function = program.getReturnedFrom(op)) {
    // The first result of an `async.func` may be a token with no operand.
    unsigned index = function->op.getNumResults() - op->getNumOperands() +
                     use.getOperandNumber();
    NodeId node = getNode(use.get());
    return link(node, getResult(*function, index), Edge::Alias, use);
  }
  if (isa<UnsafeCastOp>(op)) {
    addSink(getNode(use.get()), use, Sink::UnsafeCast);
    return loseContents(getNode(use.get()), use, Sink::UnseenContainer);
  }

  OperandAccess access = model.get(use);
  if (access.unknown && isa<ConstMemRefType>(use.get().getType()))
    visitUnknownUse(use);
  if (access.reads && isContainer(use.get().getType()))
    readContents(use, access);
  if (!access.onlyReads())
    apply(use, access, access.unknown ? Sink::UnknownOp : Sink::EscapingOp);
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

void FlowGraph::Builder::visitFunction(const Function &function) {
  if (!function.isDefined)
    return;
  for (auto [index, type] : llvm::enumerate(function.op.getArgumentTypes())) {
    if (function.op.getArgAttr(index, ConstDialect::kReadonlyAttrName))
      addOrigin(getParameter(function, index), OriginKind::Argument);
    else if (isBuffer(type))
      getParameter(function, index);
  }
}

void FlowGraph::Builder::visitGlobal(Operation *op, memref::GlobalOp global) {
  NodeId node = getNode(op->getResult(0));
  if (global.getConstant())
    addOrigin(node, OriginKind::Stock);
  if (!graph.nodes[node].hasContents)
    return;
  if (program.isExposedGlobal(global))
    return loseContents(node, op, Sink::UnseenContainer);
  loseContents(node, op, Sink::PrivateGlobal);
  auto [it, inserted] = globals.try_emplace(global, graph.size());
  if (inserted)
    addNodes(global.getType(), Value());
  link(it->second, node, Edge::Global, op);
}

void FlowGraph::Builder::visitResults(Operation *op) {
  if (Operation *global = program.getGlobal(op))
    return visitGlobal(op, cast<memref::GlobalOp>(global));
  if (auto toBuffer = dyn_cast<bufferization::ToBufferOp>(op)) {
    NodeId node = getNode(toBuffer.getBuffer());
    graph.nodes[node].isOpaque = true;
    return addOrigin(node, toBuffer.getReadOnly() ? OriginKind::Stock
                                                  : OriginKind::TensorBuffer);
  }
  for (Value result : op->getResults()) {
    if (!findMemRef(result.getType()))
      continue;
    NodeId node = getNode(result);
    if (op->hasTrait<OpTrait::constmemref::ReadOnlyResults>())
      addOrigin(node, OriginKind::Declared);
  }
}

void FlowGraph::Builder::visitCall(const CallSite &site) {
  for (OpOperand &use : site.op->getOpOperands()) {
    if (!isBuffer(use.get().getType()))
      continue;
    if (isArgumentOf(site, use))
      visitArgument(site, use);
    else
      visitUse(use);
  }
  bool isExternal = site.mayCallUnknown || site.callees.empty() ||
                    llvm::any_of(site.callees, [](const Function *callee) {
                      return !callee->isDefined;
                    });
  for (Value result : site.op->getResults()) {
    if (isExternal && isBuffer(result.getType())) {
      NodeId node = getNode(result);
      graph.nodes[node].isOpaque = true;
    }
  }
}

/// A const reference may go out of sight, because nobody can write through it.
/// In a program that does so under a waiver, it may come back to that very
/// write: as the argument of an indirect call, or from memory that has another
/// name.
void FlowGraph::Builder::distrustConst() {
  if (llvm::none_of(graph.sinks, [](const Sink &sink) {
        return sink.kind == Sink::UnsafeCast ||
               (sink.isWaived && sink.kind == Sink::Write);
      }))
    return;
  auto lose = [&](NodeId node, Operation *op, uint32_t operand,
                  Sink::Cause cause) {
    if (node != kNone && graph.nodes[node].isConst)
      graph.sinks.push_back(
          {op, node, operand, Sink::Lost, cause, /*isWaived=*/true});
  };
  for (const Edge &edge : graph.edges)
    if (edge.kind == Edge::Store)
      lose(edge.from, edge.op, edge.operand, Sink::UnseenContainer);
  for (const CallSite &site : program.getCallSites())
    if (site.mayCallUnknown)
      for (OpOperand &use : site.arguments)
        lose(graph.lookup(use.get()), site.op, use.getOperandNumber(),
             Sink::UnknownCallee);
}

void FlowGraph::Builder::build() {
  // The program lists its functions and calls in the order of this walk.
  auto function = program.getFunctions().begin();
  auto site = program.getCallSites().begin();
  program.getRoot()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (function != program.getFunctions().end() && function->op == op) {
      visitFunction(*function++);
    } else if (site != program.getCallSites().end() && site->op == op) {
      visitCall(*site++);
    } else {
      for (OpOperand &use : op->getOpOperands())
        if (isBuffer(use.get().getType()))
          visitUse(use);
    }
    visitResults(op);
  });

  while (!unvisited.empty()) {
    for (OpOperand &use : unvisited.pop_back_val().getUses()) {
      Operation *op = use.getOwner();
      if (program.isCall(op) && isArgumentOf(program.getCallSite(op), use))
        visitArgument(program.getCallSite(op), use);
      else
        visitUse(use);
    }
  }

  distrustConst();
  for (NodeId node : containers) {
    Value value = graph.nodes[node].value;
    Operation *op = value.getDefiningOp();
    if (graph.getSource(node) == Source::Opaque)
      loseContents(node, op ? op : value.getParentBlock()->getParentOp(),
                   Sink::UnseenContainer);
  }
}

FlowGraph::FlowGraph(const Program &program, AccessModel &model)
    : program(program) {
  Builder(*this, model).build();
  resolveGuardedFrees(model);
  addSummaries();
  addGlobalSummaries();
}
