//===- BufferGraph.cpp - Who shares memory in one function ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/BufferGraph.h"

#include "Bufferization/ExecutionOrder.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/AccessTable.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

void constmemref::walkScope(Operation *scope,
                            function_ref<void(Operation *)> visit) {
  scope->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == scope)
      return WalkResult::advance();
    visit(op);
    return op->hasTrait<OpTrait::IsIsolatedFromAbove>() ? WalkResult::skip()
                                                        : WalkResult::advance();
  });
}

//===----------------------------------------------------------------------===//
// Building
//===----------------------------------------------------------------------===//

class BufferGraph::Builder {
public:
  Builder(BufferGraph &graph, CallSummaries &calls,
          const bufferization::AnalysisState *tensors)
      : graph(graph), calls(calls), tensors(tensors) {}

  void build();

private:
  using Derived = SmallVectorImpl<Value>;

  void addValues(ValueRange values);
  void addEffectsBeyondOperands(Operation *op);
  bool mayBeExternal(CallOpInterface call);
  UseKinds describe(OpOperand &operand, Derived &derived);
  UseKinds describeTensor(OpOperand &operand, Derived &derived);
  UseKinds describeArgument(CallOpInterface call, OpOperand &operand,
                            unsigned index, Derived &derived);
  OriginKinds findOrigin(Value value, bool hasSources);
  OriginKinds findOriginOfResult(CallOpInterface call, OpResult result);

  BufferGraph &graph;
  CallSummaries &calls;
  const bufferization::AnalysisState *tensors;
  AccessModel model;
};

static UseKinds toUseKinds(const OperandAccess &access) {
  UseKinds kinds = 0;
  if (access.reads)
    kinds |= use::Read;
  if (access.writes)
    kinds |= use::Write;
  if (access.frees)
    kinds |= use::Free;
  if (access.unknown)
    kinds |= use::Unknown;
  else if (access.escapes || access.storedIn)
    kinds |= use::Keep | use::Write;
  return kinds;
}

static void addBuffers(ValueRange values, SmallVectorImpl<Value> &buffers) {
  llvm::copy_if(values, std::back_inserter(buffers),
                [](Value value) { return isBuffer(value.getType()); });
}

bool BufferGraph::Builder::mayBeExternal(CallOpInterface call) {
  return !calls.getCallee(call) || calls.lookup(call).empty();
}

UseKinds BufferGraph::Builder::describeArgument(CallOpInterface call,
                                                OpOperand &operand,
                                                unsigned index,
                                                Derived &derived) {
  UseKinds kinds = use::Read;
  for (const CallSummary *summary : calls.lookup(call)) {
    if (index >= summary->parameters.size() ||
        !isBuffer(operand.get().getType()))
      return use::Unknown;
    kinds |= summary->parameters[index].kinds;
    for (unsigned result : summary->parameters[index].results)
      if (result < call->getNumResults())
        derived.push_back(call->getResult(result));
  }
  if (!mayBeExternal(call))
    return kinds;

  FunctionOpInterface callee = calls.getCallee(call);
  OperandAccess access = model.getForExternalCall(operand, callee, index);
  llvm::append_range(derived, access.aliases);
  if (!access.escapes ||
      (callee && (!callee.isExternal() || model.isDescribed(callee))))
    return kinds | toUseKinds(access);
  // As in upstream's convention for buffers, the callee does not take it over.
  addBuffers(call->getResults(), derived);
  return kinds | use::Write | use::Lend;
}

UseKinds BufferGraph::Builder::describeTensor(OpOperand &operand,
                                              Derived &derived) {
  // What is not in place is copied first.
  if (!tensors->isInPlace(operand))
    return use::Read;
  llvm::append_range(derived, model.get(operand).aliases);
  for (bufferization::AliasingValue alias : tensors->getAliasingValues(operand))
    derived.push_back(alias.value);
  UseKinds kinds = 0;
  if (tensors->bufferizesToMemoryRead(operand))
    kinds |= use::Read;
  if (tensors->bufferizesToMemoryWrite(operand))
    kinds |= use::Write;
  if (graph.tensorFrees.contains(operand.getOwner()))
    kinds |= use::Free;
  return kinds;
}

UseKinds BufferGraph::Builder::describe(OpOperand &operand, Derived &derived) {
  Operation *op = operand.getOwner();
  if (op->getParentOp() == graph.scope && !op->getNumSuccessors() &&
      op->hasTrait<OpTrait::IsTerminator>())
    return use::Read | use::Return;
  if (tensors && isa<TensorType>(operand.get().getType()))
    return describeTensor(operand, derived);
  if (auto call = dyn_cast<CallOpInterface>(op)) {
    OperandRange arguments = call.getArgOperands();
    if (!arguments.empty() && !model.isDescribed(op)) {
      unsigned index =
          operand.getOperandNumber() - arguments.getBeginOperandIndex();
      if (index < arguments.size())
        return describeArgument(call, operand, index, derived);
    }
  }
  OperandAccess access = model.get(operand);
  llvm::append_range(derived, access.aliases);
  if (auto toTensor = dyn_cast<bufferization::ToTensorOp>(op))
    derived.push_back(toTensor);
  return toUseKinds(access);
}

OriginKinds BufferGraph::Builder::findOriginOfResult(CallOpInterface call,
                                                     OpResult result) {
  OriginKinds kinds = 0;
  for (const CallSummary *summary : calls.lookup(call))
    kinds |= result.getResultNumber() < summary->results.size()
                 ? summary->results[result.getResultNumber()]
                 : origin::Unknown;
  if (mayBeExternal(call))
    kinds |= isa<BaseMemRefType>(result.getType()) ? origin::External
                                                   : origin::Unknown;
  return kinds;
}

OriginKinds BufferGraph::Builder::findOrigin(Value value, bool hasSources) {
  if (isa<TensorType>(value.getType()))
    return origin::Tensor;
  OriginKinds otherwise = hasSources ? OriginKinds() : origin::Unknown;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Block *block = argument.getOwner();
    auto function = dyn_cast<FunctionOpInterface>(block->getParentOp());
    if (!function || !block->isEntryBlock() ||
        argument.getArgNumber() >= function.getNumArguments())
      return otherwise;
    return isDeclaredImmutable(function, argument.getArgNumber())
               ? origin::ImmutableArgument
               : origin::Argument;
  }

  Operation *op = value.getDefiningOp();
  if (isa<memref::AllocOp, memref::ReallocOp, CloneOp>(op))
    return origin::Heap;
  if (isa<memref::AllocaOp>(op))
    return origin::Stack;
  if (isa<FromTensorOp>(op))
    return origin::Tensor;
  if (isa<memref::GetGlobalOp, GetGlobalOp>(op)) {
    auto global =
        calls.getSymbolTables().lookupNearestSymbolFrom<memref::GlobalOp>(
            op, op->getAttrOfType<FlatSymbolRefAttr>("name"));
    return global && global.getConstant() ? origin::Constant : origin::Unknown;
  }
  if (auto call = dyn_cast<CallOpInterface>(op))
    return findOriginOfResult(call, cast<OpResult>(value));
  if (auto effects = dyn_cast<MemoryEffectOpInterface>(op))
    if (auto effect = effects.getEffectOnValue<MemoryEffects::Allocate>(value))
      return isa<SideEffects::AutomaticAllocationScopeResource>(
                 effect->getResource())
                 ? origin::Stack
                 : origin::External;
  return otherwise;
}

void BufferGraph::Builder::addEffectsBeyondOperands(Operation *op) {
  if (isa<bufferization::DeallocTensorOp>(op))
    graph.tensorFrees.insert(op);
  bool callsOut = false, changesShared = false;
  if (auto call = dyn_cast<CallOpInterface>(op)) {
    FunctionOpInterface callee = calls.getCallee(call);
    callsOut = mayBeExternal(call) &&
               !(callee && isRunnerUtilsReader(callee.getName()));
    for (const CallSummary *summary : calls.lookup(call)) {
      callsOut |= summary->callsOut;
      changesShared |= summary->changesShared;
      if (summary->freesTensors)
        graph.tensorFrees.insert(op);
      for (auto [first, second] : summary->overlappingResults)
        if (std::max(first, second) < op->getNumResults() &&
            isBuffer(op->getResult(first).getType()) &&
            isBuffer(op->getResult(second).getType()))
          graph.share(op->getResult(first), op->getResult(second));
    }
  } else if (auto effects = dyn_cast<MemoryEffectOpInterface>(op)) {
    // These two declare a write only to stay alive and in order.
    if (llvm::is_contained({"vector.print", "cf.assert"},
                           op->getName().getStringRef()))
      return;
    SmallVector<MemoryEffects::EffectInstance> instances;
    effects.getEffects(instances);
    changesShared = llvm::any_of(instances, [](const auto &instance) {
      return !instance.getValue() &&
             isa<MemoryEffects::Write, MemoryEffects::Free>(
                 instance.getEffect());
    });
  } else {
    callsOut = !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
               !op->hasTrait<OpTrait::IsTerminator>() &&
               !isa<bufferization::BufferizableOpInterface>(op);
  }
  if (callsOut)
    graph.callsOut.push_back(op);
  if (callsOut || changesShared)
    graph.blindWrites.push_back(op);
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
  DenseSet<Operation *> asynchronous;
  addArguments(graph.scope);
  walkScope(graph.scope, [&](Operation *op) {
    addArguments(op);
    addValues(op->getResults());
    addEffectsBeyondOperands(op);
    if (isAsynchronous(op) || asynchronous.contains(op->getParentOp()))
      asynchronous.insert(op);
  });

  // Addresses and handles join the nodes as they are found.
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    Value value = graph.nodes.begin()[i].first;
    for (OpOperand &operand : value.getUses()) {
      SmallVector<Value> derived;
      UseKinds kinds = describe(operand, derived);
      if (asynchronous.contains(operand.getOwner()))
        kinds |= use::Unknown;
      if (kinds || !derived.empty())
        graph.nodes[value].uses.push_back({&operand, kinds});
      for (Value alias : derived) {
        graph.nodes[value].derived.emplace_back(alias, &operand);
        graph.nodes[alias].sources.push_back(value);
      }
    }
  }
  for (auto &[value, node] : graph.nodes)
    node.origin = findOrigin(value, !node.sources.empty());
}

BufferGraph::BufferGraph(Operation *scope, CallSummaries &calls,
                         const bufferization::AnalysisState *tensors)
    : scope(scope) {
  Builder(*this, calls, tensors).build();
}

void BufferGraph::share(Value source, Value copy) {
  nodes[source].derived.emplace_back(copy, nullptr);
  Node &node = nodes[copy];
  node.sources.push_back(source);
  // To One-Shot a tensor still has a buffer of its own.
  node.origin &=
      isa<TensorType>(copy.getType()) ? origin::Tensor : OriginKinds();
}

void BufferGraph::dropFree(Operation *user) {
  llvm::erase_if(nodes[user->getOperand(0)].uses,
                 [&](BufferUse use) { return use.getOwner() == user; });
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

Operation *Aliases::findUser(UseKinds wanted) const {
  for (BufferUse use : uses)
    if (use.kinds & wanted)
      return use.getOwner();
  return nullptr;
}

Operation *Aliases::findExit(Region &region) const {
  for (BufferUse use : uses) {
    Operation *user = use.getOwner();
    if (user->getParentRegion() == &region &&
        user->mightHaveTrait<OpTrait::IsTerminator>())
      return user;
  }
  return nullptr;
}

Aliases BufferGraph::follow(ArrayRef<Value> roots, bool intoClones) const {
  Aliases aliases;
  aliases.values.insert_range(roots);
  for (size_t i = 0; i < aliases.values.size(); ++i) {
    const auto *it = nodes.find(aliases.values[i]);
    if (it == nodes.end())
      continue;
    for (BufferUse use : it->second.uses) {
      aliases.uses.push_back(use);
      aliases.kinds |= use.kinds;
    }
    for (auto [value, through] : it->second.derived)
      if (intoClones || !value.getDefiningOp<bufferization::CloneOp>())
        aliases.values.insert(value);
  }
  return aliases;
}

Aliases BufferGraph::follow(OpOperand &operand) const {
  const auto *it = nodes.find(operand.get());
  if (it == nodes.end())
    return {};
  SmallVector<Value> roots;
  for (auto [value, through] : it->second.derived)
    if (through == &operand)
      roots.push_back(value);
  Aliases aliases = follow(roots);
  for (BufferUse use : it->second.uses) {
    if (use.operand == &operand) {
      aliases.uses.push_back(use);
      aliases.kinds |= use.kinds;
    }
  }
  return aliases;
}

OriginKinds BufferGraph::getOriginKinds(Value value) const {
  const auto *it = nodes.find(value);
  return it == nodes.end() ? origin::Unknown : it->second.origin;
}

ArrayRef<Value> BufferGraph::getSources(Value value) const {
  const auto *it = nodes.find(value);
  return it == nodes.end() ? ArrayRef<Value>() : it->second.sources;
}

SetVector<Value> BufferGraph::findSources(Value value) const {
  SetVector<Value> sources;
  sources.insert(value);
  for (size_t i = 0; i < sources.size(); ++i)
    sources.insert_range(getSources(sources[i]));
  return sources;
}

Origins BufferGraph::findOrigins(Value value) const {
  Origins origins;
  for (Value source : findSources(value)) {
    if (OriginKinds kinds = getOriginKinds(source)) {
      origins.roots.push_back(source);
      origins.kinds |= kinds;
    }
  }
  return origins;
}

bool BufferGraph::isBorrowed(Value value) const {
  return llvm::any_of(findSources(value), [&](Value source) {
    if (getOriginKinds(source) & (origin::Argument | origin::ImmutableArgument))
      return isDeclaredReadOnly(cast<FunctionOpInterface>(scope),
                                cast<BlockArgument>(source).getArgNumber());
    return isa<ConstMemRefType>(source.getType());
  });
}
