//===- BufferGraphBuilder.cpp - From ops to a BufferGraph -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One walk makes a node of each buffer, and, once the tensors are placed, of
// each tensor. Each use is then described by whoever knows it:
//
//   a call             the callee's `CallSummary`
//   a tensor operand   whoever has placed the tensors
//   any other          the core's `AccessModel`
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Copies/BufferGraph.h"

#include "IR/References.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::constmemref;

class BufferGraph::Builder {
public:
  Builder(BufferGraph &graph, const CallSummaries &calls,
          DescribeTensor tensors)
      : graph(graph), calls(calls), callGraph(calls.getCallGraph()),
        tensors(tensors) {}

  void build();

private:
  using Derived = SmallVectorImpl<Value>;

  void addValues(ValueRange values);
  void addEffectsBeyondOperands(Operation *op);
  UseKinds describe(OpOperand &operand, Derived &derived);
  UseKinds describeTensor(OpOperand &operand, Derived &derived);
  UseKinds describeArgument(const CallSite &site, OpOperand &operand,
                            unsigned index, Derived &derived);
  UseKinds describeExternalCall(OpOperand &operand, unsigned index,
                                const Function *callee, Derived &derived);
  OriginKinds findOrigin(Value value, bool hasSources);

  BufferGraph &graph;
  const CallSummaries &calls;
  const CallGraph &callGraph;
  DescribeTensor tensors;
  AccessModel model;
};

/// Merges the kinds that make no difference to a copy; see `BufferUse`.
static UseKinds simplify(UseKinds kinds) {
  auto merge = [&](UseKinds group, UseKinds into) {
    if (kinds & group)
      kinds = (kinds & ~group) | into;
  };
  merge(use::AnyFree, use::Free);
  merge(use::Retained, use::Keep | use::Write);
  merge(use::ExternalCall | use::UnknownCall, use::ExternalCall | use::Write);
  merge(use::TrustedCall | use::TrustedUnknownCall, use::TrustedCall);
  // A tensor does not show when its memory is read or written.
  merge(use::TrustedOp | use::ShowAsTensor, use::UnknownOp);
  return kinds;
}

/// `callee` is null if the function itself is unknown.
UseKinds BufferGraph::Builder::describeExternalCall(OpOperand &operand,
                                                    unsigned index,
                                                    const Function *callee,
                                                    Derived &derived) {
  OperandAccess access =
      model.getForExternalCall(operand, callee ? callee->op : nullptr, index);
  llvm::append_range(derived, access.aliases);
  if (!access.escapes)
    return classifyUse(operand, access) | use::TrustedCall;
  if (callee && model.isDescribed(callee->op))
    return classifyUse(operand, access);
  // As in upstream's convention for buffers, the callee does not take it over.
  // It may return it.
  llvm::copy_if(operand.getOwner()->getResults(), std::back_inserter(derived),
                [](Value result) { return isBuffer(result.getType()); });
  return use::ExternalCall;
}

UseKinds BufferGraph::Builder::describeArgument(const CallSite &site,
                                                OpOperand &operand,
                                                unsigned index,
                                                Derived &derived) {
  UseKinds kinds = use::Read;
  for (const CallSummary *summary : calls.lookup(site)) {
    if (index >= summary->parameters.size() ||
        !isBuffer(operand.get().getType()))
      return use::UnknownOp;
    kinds |= summary->parameters[index].kinds;
    for (unsigned result : summary->parameters[index].results)
      if (result < site.op->getNumResults())
        derived.push_back(site.op->getResult(result));
  }
  for (const Function *callee : site.callees)
    if (callee->mayRunUnseenBody)
      kinds |= describeExternalCall(operand, index, callee, derived);
  if (site.mayCallUnknown)
    kinds |= describeExternalCall(operand, index, nullptr, derived);
  // A function beside the root has a body that we may not read.
  if (site.mayCallUnknown && !site.target && (kinds & use::ExternalCall))
    kinds |= use::Keep;
  return kinds;
}

UseKinds BufferGraph::Builder::describeTensor(OpOperand &operand,
                                              Derived &derived) {
  TensorAccess access = tensors(operand);
  if (!access.isInPlace)
    return access.kinds;
  llvm::append_range(derived, access.derived);
  // One-Shot knows better than the core's default which results of a
  // computation share a buffer. It leaves out memrefs, and parts of control
  // flow.
  Operation *op = operand.getOwner();
  if (!isa<bufferization::BufferizableOpInterface>(op) ||
      isa<bufferization::ToBufferOp, RegionBranchOpInterface>(op) ||
      op->hasTrait<OpTrait::IsTerminator>())
    llvm::append_range(derived, model.get(operand).aliases);

  return graph.tensorFrees.contains(op) ? access.kinds | use::Free
                                        : access.kinds;
}

/// Returns what the op of `operand` does with it, and adds to `derived` the
/// values that it passes it on to.
UseKinds BufferGraph::Builder::describe(OpOperand &operand, Derived &derived) {
  Operation *op = operand.getOwner();
  if (op->getParentOp() == graph.scope && !op->getNumSuccessors() &&
      op->hasTrait<OpTrait::IsTerminator>())
    return use::Read | use::Return;
  if (tensors && isa<TensorType>(operand.get().getType()))
    return describeTensor(operand, derived);
  if (const CallSite *site = callGraph.lookupCall(op))
    if (std::optional<unsigned> index = site->getArgumentIndex(operand))
      return describeArgument(*site, operand, *index, derived);

  OperandAccess access = model.get(operand);
  llvm::append_range(derived, access.aliases);
  UseKinds kinds = classifyUse(operand, access);
  // Once the tensors are placed, the graph follows a tensor like a memref.
  if (tensors)
    return kinds & ~use::ShowAsTensor;
  return mayBeWrittenEarlier(operand) ? kinds | use::UnknownOp : kinds;
}

OriginKinds BufferGraph::Builder::findOrigin(Value value, bool hasSources) {
  if (isa<TensorType>(value.getType()))
    return origin::Tensor;
  OriginKinds kinds = findOwnOrigin(value, hasSources, callGraph, model);
  auto result = dyn_cast<OpResult>(value);
  if (const CallSite *site =
          result ? callGraph.lookupCall(result.getOwner()) : nullptr)
    for (const CallSummary *summary : calls.lookup(*site))
      kinds |= result.getResultNumber() < summary->results.size()
                   ? summary->results[result.getResultNumber()]
                   : origin::Unknown;
  return kinds;
}

/// Returns whether `op` may update a tensor in place. Until the tensors are
/// placed, nobody knows whose memory that is.
static bool mayUpdateTensor(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>) &&
         (llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>) ||
          isa<CallOpInterface, bufferization::DeallocTensorOp>(op));
}

void BufferGraph::Builder::addEffectsBeyondOperands(Operation *op) {
  if (isa<bufferization::DeallocTensorOp>(op))
    graph.tensorFrees.insert(op);
  const CallSite *site = callGraph.lookupCall(op);
  bool runsUnseenCode = site ? calls.getChanges().mayRunUnseenCode(*site)
                             : model.mayMakeHiddenChange(op);
  if (runsUnseenCode)
    graph.unseenCode.push_back(op);
  if (runsUnseenCode || (!tensors && mayUpdateTensor(op)) ||
      (site && calls.getChanges().getHidden(*site) != Origins::kEmpty))
    graph.hiddenChanges.push_back(op);
  if (!site)
    return;

  // Code that we cannot see may return one new buffer twice.
  Value first;
  for (Value result : op->getResults()) {
    if (!site->mayRunUnseenBody() || !isa<BaseMemRefType>(result.getType()))
      continue;
    if (first) {
      graph.share(first, result);
      graph.share(result, first);
    } else {
      first = result;
    }
  }
  for (const CallSummary *summary : calls.lookup(*site)) {
    if (summary->freesTensors)
      graph.tensorFrees.insert(op);
    if (summary->hasUntracedBuffer)
      graph.untracedUsers.push_back(op);
    for (auto [first, second] : summary->overlappingResults)
      if (std::max(first, second) < op->getNumResults())
        graph.share(op->getResult(first), op->getResult(second));
  }
}

void BufferGraph::Builder::addValues(ValueRange values) {
  for (Value value : values)
    if (isBuffer(value.getType()) ||
        (tensors && isa<TensorType>(value.getType())))
      graph.nodes[value];
}

void BufferGraph::Builder::build() {
  auto addArguments = [&](Operation *op) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        addValues(block.getArguments());
  };
  addArguments(graph.scope);
  walkScope(graph.scope, [&](Operation *op) {
    addArguments(op);
    addValues(op->getResults());
    addEffectsBeyondOperands(op);
  });

  // Addresses and handles join the nodes as they are found.
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    Value value = graph.nodes.begin()[i].first;
    for (OpOperand &operand : value.getUses()) {
      SmallVector<Value> derived;
      UseKinds kinds = simplify(describe(operand, derived));
      if (calls.getOrder().isAsynchronous(operand.getOwner()))
        kinds |= use::UnknownOp;
      if (kinds || !derived.empty())
        graph.nodes[value].uses.push_back({&operand, kinds});
      for (Value alias : derived) {
        graph.nodes[value].derived.emplace_back(alias, &operand);
        graph.nodes[alias].sources.push_back(value);
      }
    }
  }
  SmallVector<Value> untraced;
  for (auto &[value, node] : graph.nodes) {
    node.origin = findOrigin(value, !node.sources.empty());
    if ((node.origin & origin::Untraced) && isBuffer(value.getType()))
      untraced.push_back(value);
  }
  for (BufferUse use : graph.follow(untraced).uses)
    if (use.kinds & (use::Read | use::Write | use::Free | use::UnknownOp))
      graph.untracedUsers.push_back(use.getOwner());
}

BufferGraph::BufferGraph(Operation *scope, const CallSummaries &calls,
                         DescribeTensor tensors)
    : scope(scope), calls(calls) {
  Builder(*this, calls, tensors).build();
}
