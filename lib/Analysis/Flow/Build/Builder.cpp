//===- Builder.cpp - From ops to nodes, edges and sinks -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Build/Builder.h"

#include "Analysis/Flow/Build/AddressTables.h"
#include "Analysis/Flow/Build/Steps.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::constmemref;

//===----------------------------------------------------------------------===//
// Nodes, edges and sinks
//===----------------------------------------------------------------------===//

/// Adds the node of a value of `type`, and then one for each level of contents.
NodeId GraphBuilder::addNodes(Type type, Value value) {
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
      addSource(graph.size() - 1, callGraph.getOwnerOfArgument(value)
                                      ? ReadOnlyKind::Argument
                                      : ReadOnlyKind::Declared);
  } while (memref);
  return first;
}

NodeId GraphBuilder::getNode(Value value) {
  auto [it, inserted] =
      graph.ids.try_emplace(value.getAsOpaquePointer(), graph.size());
  if (!inserted)
    return it->second;
  NodeId node = addNodes(value.getType(), value);
  if (!isBuffer(value.getType()))
    unvisited.push_back(value);
  if (graph.nodes[node].hasContents)
    containers.push_back(node);
  return node;
}

void GraphBuilder::addBoundaries(NodeId node, const Function &function,
                                 unsigned index, bool isResult) {
  do {
    graph.nodes[node].boundary = graph.boundaries.size();
    graph.boundaries.push_back({&function, node, index, isResult});
  } while (graph.nodes[node++].hasContents);
}

NodeId GraphBuilder::getParameter(const Function &function, unsigned index) {
  NodeId node = getNode(function.op.getArgument(index));
  if (graph.nodes[node].boundary == kNone)
    addBoundaries(node, function, index, /*isResult=*/false);
  return node;
}

NodeId GraphBuilder::getResult(const Function &function, unsigned index) {
  auto [it, inserted] =
      graph.results.try_emplace({&function, index}, graph.size());
  if (!inserted)
    return it->second;
  NodeId node = addNodes(function.op.getResultTypes()[index], Value());
  graph.nodes[node].isConst |= isPlainReadOnlyResult(function.op, index);
  addBoundaries(node, function, index, /*isResult=*/true);
  for (const CallSite *site : function.callSites)
    if (index < site->op->getNumResults())
      link(node, getNode(site->op->getResult(index)), Edge::Return, site->op);
  return node;
}

void GraphBuilder::addSource(NodeId node, ReadOnlyKind kind) {
  if (!graph.nodes[node].isReadOnlySource)
    graph.readOnlySources.push_back({node, kind});
  graph.nodes[node].isReadOnlySource = true;
}

void GraphBuilder::addSink(NodeId node, Site site, UseKinds kind) {
  graph.addSink(node, kind, site.op, site.operand);
}

void GraphBuilder::addEscape(NodeId node, Site site, UseKinds kind) {
  assert((kind & use::Escape) && "not an escape");
  // An unknown op is trusted not to write or keep a const-typed operand. Any
  // other escape of one is recorded, since C7 and C8 must know that the view
  // may outlive the call.
  if (graph.nodes[node].isConst)
    kind = kind == use::UnknownOp ? use::TrustedOp : use::ConstEscape;
  addSink(node, site, kind);
}

/// Records that the references in the container `node` go out of sight.
void GraphBuilder::loseContents(NodeId node, Site site, UseKinds kind) {
  // An op or callee that takes a container as an operand is trusted not to keep
  // the const memrefs in it.
  while (graph.nodes[node++].hasContents)
    if (!graph.nodes[node].isConst || site.operand == kNone)
      addEscape(node, site, kind);
}

/// Adds an edge, and the edges in both directions between the contents.
void GraphBuilder::link(NodeId from, NodeId to, Edge::Kind kind, Site site,
                        Edge::Flags flags) {
  graph.addEdge(from, to, kind, site.op, site.operand, flags);
  kind = kind == Edge::Store ? Edge::Alias : kind;
  Edge::Kind back = kind == Edge::Pass     ? Edge::Return
                    : kind == Edge::Return ? Edge::Pass
                                           : kind;
  while (graph.nodes[from].hasContents && graph.nodes[to].hasContents) {
    graph.addEdge(++from, ++to, kind, site.op, site.operand);
    // Where `const.cast` adds const to the contents, the container is const
    // too. Nothing can be stored through it, so nothing flows back.
    if (graph.nodes[from].isConst || !graph.nodes[to].isConst ||
        !isa<CastOp>(site.op))
      graph.addEdge(to, from, back, site.op, site.operand);
  }
  // If one side has more levels, the other sees those references as bytes.
  loseContents(from, site, use::UnseenMemory);
  loseContents(to, site, use::UnseenMemory);
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

/// Passes the references in a container to wherever its reader may put them.
void GraphBuilder::readContents(OpOperand &use, const OperandAccess &access) {
  Operation *op = use.getOwner();
  NodeId container = getNode(use.get());
  Type element = getElementTypeOrSelf(dropConst(use.get().getType()));
  bool isFollowed = access.writes;
  auto moveTo = [&](Value value) {
    if (value.getType() == element)
      link(container + 1, getNode(value), Edge::Alias, use);
    else if (isContainer(value.getType()))
      link(container + 1, getNode(value) + 1, Edge::Alias, use);
    else
      return;
    isFollowed = true;
  };
  llvm::for_each(op->getResults(), moveTo);
  for (Region &region : op->getRegions())
    llvm::for_each(region.getArguments(), moveTo);
  for (OpOperand &other : op->getOpOperands())
    if (&other != &use && isContainer(other.get().getType()) &&
        model.get(other).writes)
      moveTo(other.get());
  if (!isFollowed)
    loseContents(container, use, use::UnseenMemory);
}

bool GraphBuilder::isOnlyCompared(Value table) {
  auto [it, inserted] = addressTables.try_emplace(table);
  if (inserted)
    it->second = constmemref::isOnlyCompared(table, callGraph);
  return it->second;
}

/// Returns whether `type` is a truth value, or a mask with few lanes.
static bool isTooSmallForAddress(Type type) {
  auto mask = dyn_cast<VectorType>(type);
  return getElementTypeOrSelf(type).isInteger(1) &&
         (!mask || mask.getNumElements() < kMinAddressBits);
}

/// Adds the sinks and edges of `access`. An escape is of `escapeKind`.
void GraphBuilder::apply(OpOperand &use, const OperandAccess &access,
                         UseKinds escapeKind) {
  NodeId node = getNode(use.get());
  UseKinds kinds = classifyUse(use, access);
  for (UseKinds kind : {use::Write, use::Free, use::Address, use::ShowAsTensor})
    if (kinds & kind)
      addSink(node, use, kind);
  if (access.escapes) {
    addEscape(node, use, escapeKind);
    loseContents(node, use, escapeKind);
  }
  if (access.storedIn && isContainer(access.storedIn.getType())) {
    link(node, getNode(access.storedIn) + 1, Edge::Store, use);
    addSink(node, use, use::Store);
  } else if (access.storedIn && !isOnlyCompared(access.storedIn)) {
    addEscape(node, use, use::UnseenMemory);
  }

  for (Value alias : access.aliases)
    linkAlias(use, alias,
              access.aliasesAreOwned ? Edge::MayCopy : Edge::NoFlags);
}

void GraphBuilder::linkAlias(OpOperand &use, Value alias, Edge::Flags flags) {
  Edge::Kind kind = Edge::Alias;
  if (Type type = alias.getType(); !findMemRef(type)) {
    if (isTooSmallForAddress(type))
      return;
    if (findMemRef(use.get().getType()) && !isa<TensorType>(type))
      kind = Edge::Address;
  }
  NodeId from = getNode(use.get()), to = getNode(alias);
  link(from, to, kind, use, flags);
  if (graph.nodes[from].hasContents || graph.nodes[to].hasContents)
    visitReinterpretation(use, alias);
}

/// Lets `use`, an argument of a call, come back as each result of that kind.
void GraphBuilder::linkToResults(OpOperand &use, Results kind,
                                 Edge::Flags flags) {
  Operation *call = use.getOwner();
  if (kind == Results::None)
    return;
  auto [it, isNew] = resultHubs.try_emplace({call, kind});
  ResultHub &results = it->second;
  if (isNew) {
    SmallVector<Value> values = selectResults(call, kind);
    bool isWide = values.size() > kMaxDirectEdges;
    for (Value value : values) {
      // A hub has no contents.
      NodeId node = getNode(value);
      if (!isWide || graph.nodes[node].hasContents) {
        results.direct.push_back(node);
        continue;
      }
      if (results.hub == kNone)
        results.hub = graph.addHub(node);
      graph.addEdge(results.hub, node, Edge::Alias, call, kNone);
    }
  }

  NodeId from = getNode(use.get());
  for (NodeId to : results.direct) {
    if (flags)
      graph.addEdge(from, to, Edge::Alias, call, use.getOperandNumber(), flags);
    else
      linkAlias(use, graph.nodes[to].value, flags);
  }
  if (results.hub == kNone)
    return;
  graph.addEdge(from, results.hub, Edge::Alias, call, use.getOperandNumber(),
                flags);
  loseContents(from, use, use::UnseenMemory);
}

/// Visits an argument of a call that may run a body which we cannot see.
/// `callee` is null if the function itself is unknown.
void GraphBuilder::visitExternalCall(OpOperand &use, unsigned index,
                                     const Function *callee) {
  auto [access, results] =
      model.describeExternalCall(use, callee ? callee->op : nullptr, index);
  UseKinds escapeKind = !callee                         ? use::UnknownCall
                        : model.isDescribed(callee->op) ? use::Keep
                                                        : use::ExternalCall;
  apply(use, access, escapeKind);
  linkToResults(use, results, Edge::NoFlags);
  if (!access.escapes) {
    NodeId node = getNode(use.get());
    loseContents(node, use, escapeKind);
    addSink(node, use, callee ? use::TrustedCall : use::TrustedUnknownCall);
    return;
  }
  // The callee may also hand the argument back. If that is read-only, the
  // escape has been reported, and a second finding would add nothing.
  if (escapeKind != use::Keep)
    linkToResults(use, Results::Buffers, Edge::EndsReadOnly);
}

void GraphBuilder::visitArgument(const CallSite &site, OpOperand &use,
                                 unsigned index) {
  for (const Function *callee : site.callees) {
    bool hasParameter =
        callee->isDefined && index < callee->op.getNumArguments();
    if (hasParameter)
      link(getNode(use.get()), getParameter(*callee, index), Edge::Pass, use);
    if (!hasParameter || callee->mayRunUnseenBody)
      visitExternalCall(use, index, callee);
  }
  if (site.mayCallUnknown)
    visitExternalCall(use, index, nullptr);
}

/// Visits an operand that is no argument of a call.
void GraphBuilder::visitUse(OpOperand &use) {
  Operation *op = use.getOwner();
  if (const Function *function = callGraph.getReturnedFrom(op)) {
    // The first result of an `async.func` may be a token with no operand.
    unsigned index = function->op.getNumResults() - op->getNumOperands() +
                     use.getOperandNumber();
    NodeId node = getNode(use.get());
    return link(node, getResult(*function, index), Edge::Alias, use);
  }
  if (isa<UnsafeCastOp>(op)) {
    NodeId node = getNode(use.get());
    addSink(node, use, use::UnsafeCast);
    loseContents(node, use, use::UnseenMemory);
    return link(node, getNode(op->getResult(0)), Edge::Alias, use,
                Edge::EndsReadOnly);
  }

  OperandAccess access = model.get(use);
  if (access.unknown)
    linkThroughUnknownOp(use);
  if (access.reads && isContainer(use.get().getType()))
    readContents(use, access);
  if (!access.onlyReads() || access.usesAddress)
    apply(use, access, access.unknown ? use::UnknownOp : use::Keep);
}

/// `site` is the record of the operand's op, if that is a call.
void GraphBuilder::visitOperand(OpOperand &use, const CallSite *site) {
  if (auto index = site ? site->getArgumentIndex(use) : std::nullopt)
    visitArgument(*site, use, *index);
  else
    visitUse(use);
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

void GraphBuilder::visitFunction(const Function &function) {
  if (!function.isDefined)
    return;
  for (auto [index, type] : llvm::enumerate(function.op.getArgumentTypes())) {
    if (function.op.getArgAttr(index, ConstDialect::kReadonlyAttrName))
      addSource(getParameter(function, index), ReadOnlyKind::Argument);
    else if (isBuffer(type))
      getParameter(function, index);
  }
}

/// Visits `op`, which gets `global`.
void GraphBuilder::visitGlobal(Operation *op, Operation *global) {
  NodeId node = getNode(op->getResult(0));
  if (cast<memref::GlobalOp>(global).getConstant())
    addSource(node, ReadOnlyKind::Stock);
  if (!graph.nodes[node].hasContents)
    return;
  if (callGraph.isExposedGlobal(global))
    return loseContents(node, op, use::UnseenMemory);
  loseContents(node, op, use::PrivateGlobal);
  auto [it, inserted] = globals.try_emplace(global, graph.size());
  if (inserted)
    addNodes(cast<memref::GlobalOp>(global).getType(), Value());
  link(it->second, node, Edge::Global, op);
}

/// Returns why `result` is read-only though its type does not say so, if it is.
static std::optional<ReadOnlyKind> findReadOnlyKind(OpResult result,
                                                    const CallGraph &callGraph,
                                                    AccessModel &model) {
  Operation *op = result.getOwner();
  unsigned index = result.getResultNumber();
  const CallSite *site = callGraph.lookupCall(op);
  if (model.isDescribedAsReadOnly(op, index) ||
      (site && callGraph.mayReturnReadOnly(*site, index)) ||
      (site && llvm::any_of(site->callees, [&](const Function *callee) {
         return callee->mayRunUnseenBody &&
                model.isDescribedAsReadOnly(callee->op, index);
       })))
    return ReadOnlyKind::Declared;
  if (auto toBuffer = dyn_cast<bufferization::ToBufferOp>(op))
    return toBuffer.getReadOnly() ? ReadOnlyKind::Stock
                                  : ReadOnlyKind::TensorBuffer;
  if (model.hasRole(op, role::GivesTensorStorage))
    return ReadOnlyKind::TensorBuffer;
  auto described = dyn_cast<ReadOnlyResultOpInterface>(op);
  if (op->hasTrait<OpTrait::constmemref::ReadOnlyResults>() ||
      (described && described.isReadOnlyResult(result)))
    return ReadOnlyKind::Declared;
  return std::nullopt;
}

void GraphBuilder::visitResults(Operation *op) {
  if (Operation *global = callGraph.getGlobal(op))
    visitGlobal(op, global);
  for (OpResult result : op->getResults()) {
    if (!findMemRef(result.getType()))
      continue;
    NodeId node = getNode(result);
    if (graph.nodes[node].isConst)
      continue;
    if (std::optional<ReadOnlyKind> kind =
            findReadOnlyKind(result, callGraph, model))
      addSource(node, *kind);
  }
}

void GraphBuilder::build() {
  // The call graph lists its functions and calls in the order of this walk.
  auto function = callGraph.getFunctions().begin();
  auto nextSite = callGraph.getCallSites().begin();
  callGraph.getRoot()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (function != callGraph.getFunctions().end() && function->op == op)
      return visitFunction(*function++);
    const CallSite *site = nullptr;
    if (nextSite != callGraph.getCallSites().end() && nextSite->op == op)
      site = &*nextSite++;
    bool isCast = isa<UnrealizedConversionCastOp>(op);
    for (OpOperand &use : op->getOpOperands()) {
      Type type = use.get().getType();
      if (isa<MemRefType, ConstMemRefType>(type) && !isCast) {
        visitOperand(use, site);
      } else if (isCast || !isData(type)) {
        if (isBuffer(type))
          visitOperand(use, site);
        if (!site)
          findUnfollowedDrops(use);
      }
    }
    visitResults(op);
  });

  while (!unvisited.empty())
    for (OpOperand &use : unvisited.pop_back_val().getUses())
      if (callGraph.getRoot()->isAncestor(use.getOwner()))
        visitOperand(use, callGraph.lookupCall(use.getOwner()));

  // Whoever made a container of unknown origin can read what we put into it.
  for (NodeId node : containers) {
    Value value = graph.nodes[node].value;
    Operation *op = value.getDefiningOp();
    if (graph.getOwnOrigin(node) & origin::Untraced)
      loseContents(node, op ? op : value.getParentBlock()->getParentOp(),
                   use::UnseenMemory);
  }
  loseConstInRawMemory();
  distrustConst();
}

void constmemref::addNodesAndEdges(FlowGraph &graph) {
  GraphBuilder(graph).build();
}
