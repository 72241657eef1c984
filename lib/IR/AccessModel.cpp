//===- AccessModel.cpp - What any op does to an operand -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/AccessModel.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "IR/DataFlow.h"
#include "IR/References.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

//===----------------------------------------------------------------------===//
// const.effects and const.allow
//===----------------------------------------------------------------------===//

const AccessModel::Scope &AccessModel::getScopeAround(Operation *op) {
  if (auto it = scopes.find(op->getParentOp()); it != scopes.end())
    return it->second;
  Scope scope;
  SmallVector<Operation *> unseen;
  for (Operation *parent = op->getParentOp(); parent;
       parent = parent->getParentOp()) {
    if (auto it = scopes.find(parent); it != scopes.end()) {
      scope = it->second;
      break;
    }
    unseen.push_back(parent);
  }
  for (Operation *parent : llvm::reverse(unseen)) {
    scope.waived |= !!parent->getDiscardableAttr(ConstDialect::kAllowAttrName);
    if (auto own = dyn_cast_or_null<DictionaryAttr>(
            parent->getDiscardableAttr(ConstDialect::kEffectsAttrName))) {
      scope.effects.push_back(own);
    }
    scopes[parent] = scope;
  }
  return scopes[op->getParentOp()];
}

bool AccessModel::isWaived(Operation *op) {
  return op->getDiscardableAttr(ConstDialect::kAllowAttrName) ||
         getScopeAround(op).waived;
}

ArrayAttr AccessModel::lookupEffects(Operation *op) {
  for (DictionaryAttr effects : llvm::reverse(getScopeAround(op).effects)) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (auto list =
            function
                ? effects.getAs<ArrayAttr>(("@" + function.getName()).str())
                : effects.getAs<ArrayAttr>(op->getName().getStringRef()))
      return list;
  }
  return {};
}

/// Returns the effects that `list` gives to operand `index`. The IR verifier
/// asks before it has checked the list, so a malformed one counts as unknown.
static Effects getListedEffects(ArrayAttr list, size_t index) {
  if (list.empty())
    return effect::Unknown;
  auto word = dyn_cast<StringAttr>(list[std::min(index, list.size() - 1)]);
  return parseEffect(word ? word.getValue() : "").value_or(effect::Unknown);
}

bool AccessModel::isDescribedAsChanging(FunctionOpInterface function,
                                        unsigned index) {
  ArrayAttr list = lookupEffects(function);
  return list &&
         (getListedEffects(list, index) & ~(effect::Read | effect::View));
}

//===----------------------------------------------------------------------===//
// Upstream's interfaces
//===----------------------------------------------------------------------===//

void AccessModel::switchCacheTo(Operation *op) {
  if (std::exchange(cachedOp, op) == op)
    return;
  cachedEffects.reset();
  cachedEdges.reset();
}

/// Some loops leave out the edges that a constant trip count rules out.
/// Lowering loses that knowledge, so a verdict must not rest on it.
static void addLoopEdges(Operation *op, RegionBranchSuccessorMapping &edges) {
  bool isExit = op->hasTrait<OpTrait::IsTerminator>();
  auto loop = dyn_cast<LoopLikeOpInterface>(isExit ? op->getParentOp() : op);
  if (!loop || loop->getNumRegions() != 1)
    return;
  MutableArrayRef<OpOperand> sources =
      isExit ? loop.getYieldedValuesMutable().value_or(
                   MutableArrayRef<OpOperand>())
             : loop.getInitsMutable();
  for (auto [source, argument, result] :
       llvm::zip(sources, loop.getRegionIterArgs(), loop->getResults()))
    edges[&source] = {argument, result};
}

static RegionBranchSuccessorMapping getRegionEdges(Operation *op) {
  RegionBranchSuccessorMapping edges;
  if (auto branch = dyn_cast<RegionBranchOpInterface>(op))
    branch.getSuccessorOperandInputMapping(edges, RegionBranchPoint::parent());
  else if (auto exit = dyn_cast<RegionBranchTerminatorOpInterface>(op))
    if (auto parent = dyn_cast<RegionBranchOpInterface>(op->getParentOp()))
      parent.getSuccessorOperandInputMapping(edges, RegionBranchPoint(exit));
  addLoopEdges(op, edges);
  return edges;
}

/// Adds the values that a select or branch passes `operand` on to. Returns
/// false if upstream reports none.
bool AccessModel::addControlFlow(OpOperand &operand, OperandAccess &access) {
  Operation *op = operand.getOwner();
  if (auto select = dyn_cast<SelectLikeOpInterface>(op)) {
    if (operand.get() != select.getCondition())
      access.aliases.push_back(op->getResult(0));
    return true;
  }
  if (op->getNumSuccessors()) {
    auto branch = dyn_cast<BranchOpInterface>(op);
    if (!branch)
      return false;
    if (auto arg = branch.getSuccessorBlockArgument(operand.getOperandNumber()))
      access.aliases.push_back(*arg);
    return !access.aliases.empty();
  }
  if (!op->getNumRegions() && !op->hasTrait<OpTrait::IsTerminator>())
    return false;
  switchCacheTo(op);
  if (!cachedEdges)
    cachedEdges = getRegionEdges(op);
  if (auto it = cachedEdges->find(&operand); it != cachedEdges->end())
    llvm::append_range(access.aliases, it->second);
  return !access.aliases.empty();
}

static Effects toEffects(const MemoryEffects::EffectInstance &instance) {
  if (isa<MemoryEffects::Read>(instance.getEffect()))
    return effect::Read;
  if (isa<MemoryEffects::Write>(instance.getEffect()))
    return effect::Write;
  if (isa<MemoryEffects::Free>(instance.getEffect()))
    return effect::Free;
  return effect::None;
}

/// Returns the effects that an op declares on `operand`. Those that name no
/// value apply to an operand that has none of its own.
static Effects
findDeclaredEffects(OpOperand &operand,
                    ArrayRef<MemoryEffects::EffectInstance> instances) {
  Effects own = effect::None, unattributed = effect::None;
  for (const MemoryEffects::EffectInstance &instance : instances) {
    if (instance.getEffectValue<OpOperand *>() == &operand)
      own |= toEffects(instance);
    else if (!instance.getValue() && !instance.getSymbolRef() &&
             isa<SideEffects::DefaultResource>(instance.getResource()))
      unattributed |= toEffects(instance);
  }
  return own ? own : unattributed;
}

/// Returns the access that upstream's effect and view interfaces describe.
OperandAccess AccessModel::getDeclared(OpOperand &operand) {
  Operation *op = operand.getOwner();
  Type type = operand.get().getType();
  auto declares = dyn_cast<MemoryEffectOpInterface>(op);
  switchCacheTo(op);
  if (!cachedEffects) {
    cachedEffects.emplace();
    if (declares)
      declares.getEffects(*cachedEffects);
  }
  bool pure = declares && cachedEffects->empty() && !op->getNumRegions();
  bool changesMemory = llvm::any_of(*cachedEffects, [](const auto &instance) {
    return toEffects(instance) & (effect::Write | effect::Free);
  });

  Effects effects = findDeclaredEffects(operand, *cachedEffects);
  if (isData(type)) {
    // Some ops, such as those of `xegpu`, take an integer as their address.
    bool indexesBuffer = llvm::any_of(op->getOperandTypes(), isBuffer);
    if (declares && isSubscript(operand))
      return {};
    if (pure || indexesBuffer || !effects)
      return getAccessThroughAddress(operand, pure, changesMemory || !declares);
  }
  if (pure && op->getNumResults() && !findMemRef(type))
    return expandEffects(operand, effect::View);

  if (auto dps = dyn_cast<DestinationStyleOpInterface>(op)) {
    if (dps.isDpsInit(&operand))
      effects |= effect::Write;
    // Linalg declares no read of an input that its body ignores.
    else if (op->getName().getDialectNamespace() == "linalg")
      effects |= effect::Read;
  }

  auto view = dyn_cast<ViewLikeOpInterface>(op);
  if (view && view.getViewSource() == operand.get()) {
    OperandAccess access = expandEffects(operand, effects);
    access.aliases.push_back(view.getViewDest());
    return access;
  }
  // An op with no results that only reads would be dead code. Downstream ops
  // mark their outputs that way, so it is not believed.
  if (!effects ||
      (effects == effect::Read && !op->getNumResults() && !changesMemory))
    return expandEffects(operand, effect::Unknown);

  // A buffer that the op defines and does not allocate may be this one.
  OperandAccess access = expandEffects(operand, effects);
  for (OpResult result : op->getResults())
    if (isBuffer(result.getType()) &&
        !hasEffect<MemoryEffects::Allocate>(op, result) &&
        !(effects & effect::Free) && !isPointer(type))
      access.aliases.push_back(result);
  for (Region &region : op->getRegions())
    for (BlockArgument argument : region.getArguments())
      if (isBuffer(argument.getType()))
        access.aliases.push_back(argument);
  // A value of the element type was loaded. It is other memory, and const does
  // not reach it.
  if (auto memref = dyn_cast<BaseMemRefType>(dropConst(type)))
    llvm::erase_if(access.aliases, [&](Value alias) {
      return alias.getType() == memref.getElementType();
    });
  return access;
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

const OpEntry &AccessModel::getEntry(Operation *op) {
  auto [it, inserted] = entries.try_emplace(op->getName());
  if (inserted)
    it->second = &OpTable::lookup(op->getName());
  return *it->second;
}

/// Returns the access through `operand` where `const.effects` has no entry.
OperandAccess AccessModel::getFromEntry(const OpEntry &entry,
                                        OpOperand &operand) {
  if (entry.decide)
    return entry.decide(operand);
  Type type = operand.get().getType();
  OperandAccess access;
  if (entry.describesAccess()) {
    Effects effects = entry.getEffects(operand);
    if (effects & effect::Forward)
      return addControlFlow(operand, access) ? access
                                             : expandEffects(operand, effects);
    if (isBuffer(type))
      return expandEffects(operand, effects);
  }
  if (auto described = dyn_cast<OperandAccessOpInterface>(operand.getOwner()))
    return described.getOperandAccess(operand);
  if (addControlFlow(operand, access))
    return access;
  return isa<TensorType>(type) && !isPointer(type)
             ? getAccessThroughTensor(operand)
             : getDeclared(operand);
}

OperandAccess AccessModel::get(OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (ArrayAttr list = lookupEffects(op))
    return expandEffects(operand,
                         getListedEffects(list, operand.getOperandNumber()));
  const OpEntry &entry = getEntry(op);
  OperandAccess access = getFromEntry(entry, operand);
  access.usesAddress |= (entry.roles & role::UsesAddresses) != 0;
  return access;
}

bool AccessModel::knowsAllInputs(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (argument && !argument.getOwner()->isEntryBlock())
    return llvm::all_of(
        argument.getOwner()->getUses(), [&](BlockOperand &edge) {
          auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
          return branch && !branch.getSuccessorOperands(edge.getOperandNumber())
                                .isOperandProduced(argument.getArgNumber());
        });

  auto isKnown = [&](Operation *op) {
    return getEntry(op).describesAccess() || isDescribed(op);
  };
  Operation *op =
      argument ? argument.getOwner()->getParentOp() : value.getDefiningOp();
  if (!op->getNumRegions())
    return (isKnown(op) || isa<ViewLikeOpInterface>(op) ||
            isMemoryEffectFree(op)) &&
           llvm::none_of(op->getOperandTypes(), isHandle);
  if (!isa<RegionBranchOpInterface>(op) && !isKnown(op))
    return false;
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (!block.empty() && block.hasNoSuccessors() &&
          block.back().getNumOperands() &&
          !isa<RegionBranchTerminatorOpInterface>(block.back()) &&
          !isKnown(&block.back()))
        return false;
  return true;
}

/// Returns what the attributes of a declaration say about a mutable parameter.
static Effects getPromisedEffects(FunctionOpInterface callee, unsigned index) {
  if (std::optional<bool> writable = isAccessWritable(callee, index))
    return *writable ? effect::Update : effect::Read;
  if (callee.getArgAttr(index, "llvm.readonly") ||
      callee.getArgAttr(index, "llvm.readnone") ||
      isRunnerUtilsReader(callee.getName()))
    return effect::Read;
  return effect::Escape;
}

OperandAccess AccessModel::getForExternalCall(OpOperand &operand,
                                              FunctionOpInterface callee,
                                              unsigned index) {
  Type type = operand.get().getType();
  // One-Shot copies a tensor that is not writable before a callee writes it.
  if (isa<TensorType>(type) && !isPointer(type))
    return expandEffects(operand, effect::Read);

  bool declared = callee && index < callee.getNumArguments();
  Effects effects = effect::Escape;
  bool anyResultAliases = false;
  if (ArrayAttr list = callee ? lookupEffects(callee) : ArrayAttr()) {
    effects = getListedEffects(list, index);
  } else if (isa<ConstMemRefType>(type) ||
             (declared && isDeclaredReadOnly(callee, index))) {
    effects = effect::Read;
  } else if (declared) {
    effects = getPromisedEffects(callee, index);
    anyResultAliases = effects != effect::Escape;
  }

  // A const result is never a new buffer, so it may be any argument.
  OperandAccess access = expandEffects(operand, effects);
  for (Value result : operand.getOwner()->getResults())
    if ((isa_and_nonnull<ConstMemRefType>(findMemRef(result.getType())) ||
         (anyResultAliases && isBuffer(result.getType()))) &&
        !llvm::is_contained(access.aliases, result))
      access.aliases.push_back(result);
  return access;
}

Value AccessModel::getSoleView(OpOperand &operand,
                               const OperandAccess &access) {
  Operation *op = operand.getOwner();
  if (access.aliases.size() != 1 || access.aliasesAreOwned ||
      access.aliases.front().getDefiningOp() != op || op->getNumRegions())
    return {};
  Value view = access.aliases.front();
  for (OpOperand &other : op->getOpOperands())
    if (&other != &operand && isBuffer(other.get().getType()) &&
        llvm::is_contained(get(other).aliases, view))
      return {};
  return view;
}
