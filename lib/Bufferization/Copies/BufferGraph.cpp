//===- BufferGraph.cpp - Who shares memory in one function ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Copies/BufferGraph.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Visits the ops in `root`, and stops at each that has the trait `Border`.
template <template <typename> class Border>
static void walkUpTo(Operation *root, function_ref<void(Operation *)> visit) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == root)
      return WalkResult::advance();
    visit(op);
    return op->hasTrait<Border>() ? WalkResult::skip() : WalkResult::advance();
  });
}

void constmemref::walkScope(Operation *scope,
                            function_ref<void(Operation *)> visit) {
  walkUpTo<OpTrait::IsIsolatedFromAbove>(scope, visit);
}

void constmemref::walkModule(Operation *module,
                             function_ref<void(Operation *)> visit) {
  walkUpTo<OpTrait::SymbolTable>(module, visit);
}

bool constmemref::mayBeWrittenEarlier(OpOperand &use) {
  auto op = dyn_cast<bufferization::MaterializeInDestinationOp>(use.getOwner());
  return op && op.getRestrict() && &use == &op.getDestMutable();
}

void BufferGraph::takeOver(Value source, Value copy) {
  ++version;
  nodes[source].derived.emplace_back(copy, nullptr);
}

void BufferGraph::share(Value source, Value copy) {
  takeOver(source, copy);
  Node &node = nodes[copy];
  node.sources.push_back(source);
  // To One-Shot a tensor still has a buffer of its own.
  node.origin &=
      isa<TensorType>(copy.getType()) ? origin::Tensor : origin::None;
}

void BufferGraph::dropFree(Operation *user) {
  ++version;
  llvm::erase_if(nodes[user->getOperand(0)].uses,
                 [&](BufferUse use) { return use.getOwner() == user; });
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

Operation *Aliases::findUser(UseKinds wanted) const {
  if (!(kinds & wanted))
    return nullptr;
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

Aliases BufferGraph::follow(ArrayRef<Value> roots) const {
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
    aliases.values.insert_range(llvm::make_first_range(it->second.derived));
  }
  return aliases;
}

Aliases BufferGraph::follow(OpOperand &operand) const {
  Aliases aliases = follow(getDirectlyDerived(operand));
  for (BufferUse use : getUses(operand.get())) {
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

ArrayRef<Value> BufferGraph::getDirectSources(Value value) const {
  const auto *it = nodes.find(value);
  return it == nodes.end() ? ArrayRef<Value>() : it->second.sources;
}

SmallVector<Value> BufferGraph::getDirectlyDerived(Value value) const {
  const auto *it = nodes.find(value);
  if (it == nodes.end())
    return {};
  return llvm::to_vector(llvm::make_first_range(it->second.derived));
}

SmallVector<Value> BufferGraph::getDirectlyDerived(OpOperand &operand) const {
  SmallVector<Value> derived;
  if (const auto *it = nodes.find(operand.get()); it != nodes.end())
    for (auto [value, through] : it->second.derived)
      if (through == &operand)
        derived.push_back(value);
  return derived;
}

ArrayRef<BufferUse> BufferGraph::getUses(Value value) const {
  const auto *it = nodes.find(value);
  return it == nodes.end() ? ArrayRef<BufferUse>() : it->second.uses;
}

llvm::EquivalenceClasses<Value>
BufferGraph::findClasses(function_ref<bool(Value)> isFollowed) const {
  llvm::EquivalenceClasses<Value> classes;
  for (const auto &[value, node] : nodes) {
    classes.insert(value);
    for (Value source : node.sources)
      if (!isFollowed || isFollowed(source))
        classes.unionSets(source, value);
  }
  return classes;
}

SetVector<Value> BufferGraph::findAllSources(ArrayRef<Value> values) const {
  SetVector<Value> sources(llvm::from_range, values);
  for (size_t i = 0; i < sources.size(); ++i)
    sources.insert_range(getDirectSources(sources[i]));
  return sources;
}

BufferOrigins BufferGraph::findOrigins(Value value) const {
  BufferOrigins origins;
  for (Value source : findAllSources(value)) {
    if (OriginKinds kinds = getOriginKinds(source)) {
      origins.roots.push_back(source);
      origins.kinds |= kinds;
    }
  }
  return origins;
}

DenseMap<Value, BufferUse>
BufferGraph::findLaterUses(function_ref<bool(BufferUse)> matches) const {
  DenseMap<Value, BufferUse> found;
  SmallVector<Value> pending;
  for (const auto &[value, node] : nodes)
    for (BufferUse use : node.uses)
      if (matches(use) && found.try_emplace(value, use).second)
        pending.push_back(value);
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    if (value.getDefiningOp<bufferization::CloneOp>())
      continue;
    BufferUse use = found.at(value);
    for (Value source : getDirectSources(value))
      if (found.try_emplace(source, use).second)
        pending.push_back(source);
  }
  return found;
}

DenseMap<Value, Value>
BufferGraph::findSourcesAmong(function_ref<bool(Value)> matches) const {
  DenseMap<Value, Value> found;
  SmallVector<Value> pending;
  for (Value value : llvm::make_filter_range(getValues(), matches)) {
    found[value] = value;
    pending.push_back(value);
  }
  while (!pending.empty()) {
    Value value = pending.pop_back_val(), source = found.at(value);
    for (Value derived : getDirectlyDerived(value))
      if (found.try_emplace(derived, source).second)
        pending.push_back(derived);
  }
  return found;
}

bool BufferGraph::isDeclaredReadOnly(Value value) const {
  if (getOriginKinds(value) & origin::AnyArgument)
    return constmemref::isDeclaredReadOnly(
        cast<AnyFunction>(scope), cast<BlockArgument>(value).getArgNumber());
  return isa<ConstMemRefType>(value.getType());
}

bool BufferGraph::isBorrowed(Value value) const {
  return llvm::any_of(findAllSources(value),
                      [&](Value source) { return isDeclaredReadOnly(source); });
}
