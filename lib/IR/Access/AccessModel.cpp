//===- AccessModel.cpp - What any op does to an operand -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/AccessModel.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/Access/DataFlow.h"
#include "IR/Access/Views.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

//===----------------------------------------------------------------------===//
// const.effects and const.allow
//===----------------------------------------------------------------------===//

const AccessModel::Scope &AccessModel::getScopeAround(Operation *op) {
  // Most functions have no attribute, and so need no record of their own.
  if (Operation *parent = op->getParentOp();
      parent && parent->getRawDictionaryAttrs().empty())
    op = parent;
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
            parent->getDiscardableAttr(ConstDialect::kEffectsAttrName));
        own && isEffectTable(own, parent)) {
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

Description AccessModel::lookupEffects(Operation *op) {
  if (Attribute own = op->getDiscardableAttr(ConstDialect::kEffectsAttrName);
      own && !isEffectTable(own, op))
    if (std::optional<Description> description = matchEntry(own, op))
      return *description;
  for (DictionaryAttr table : llvm::reverse(getScopeAround(op).effects)) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    Attribute entry = function ? table.get(("@" + function.getName()).str())
                               : table.get(op->getName().getStringRef());
    if (std::optional<Description> description = matchEntry(entry, op))
      return *description;
  }
  return {};
}

bool AccessModel::isDescribedAsChanging(AnyFunction function, unsigned index) {
  Description description = lookupEffects(function);
  return description.describesOperands() &&
         (description.getEffects(index) & ~(effect::Read | effect::View));
}

//===----------------------------------------------------------------------===//
// Upstream's interfaces
//===----------------------------------------------------------------------===//

AccessModel::OpCache &AccessModel::getCache(Operation *op) {
  constexpr unsigned kWide = 16;
  if (op->getNumOperands() + op->getNumResults() > kWide)
    return wideOps[op];
  if (std::exchange(latestOp, op) != op)
    latestCache = {};
  return latestCache;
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
  if (!op->getNumRegions() && !op->getNumSuccessors() &&
      !op->hasTrait<OpTrait::IsTerminator>())
    return false;
  auto &edges = getCache(op).edges;
  if (!edges)
    edges = findForwardedOperands(op);
  if (auto it = edges->find(&operand); it != edges->end())
    llvm::append_range(access.aliases, it->second);
  return !access.aliases.empty();
}

bool AccessModel::isForwardedTo(OpOperand &operand, Value value) {
  OperandAccess access;
  return operand.get().getType() == value.getType() &&
         addControlFlow(operand, access) &&
         llvm::is_contained(access.aliases, value);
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

const AccessModel::DeclaredEffects &
AccessModel::getDeclaredEffects(Operation *op) {
  std::optional<DeclaredEffects> &cached = getCache(op).effects;
  if (cached)
    return *cached;
  SmallVector<MemoryEffects::EffectInstance> instances;
  auto declares = dyn_cast<MemoryEffectOpInterface>(op);
  if (declares)
    declares.getEffects(instances);

  DeclaredEffects &declared = cached.emplace();
  declared.own.resize(op->getNumOperands(), effect::None);
  declared.isPure = declares && instances.empty() && !op->getNumRegions();
  declared.takesBuffer = llvm::any_of(op->getOperandTypes(), isBuffer);
  for (const MemoryEffects::EffectInstance &instance : instances) {
    Effects effects = toEffects(instance);
    declared.changesMemory |= !!(effects & (effect::Write | effect::Free));
    auto *operand = instance.getEffectValue<OpOperand *>();
    if (operand && operand->getOwner() == op)
      declared.own[operand->getOperandNumber()] |= effects;
    else if (!instance.getValue() && !instance.getSymbolRef() &&
             isa<SideEffects::DefaultResource>(instance.getResource()))
      declared.unattributed |= effects;
  }
  return declared;
}

/// Returns the access that upstream's effect and view interfaces describe.
OperandAccess AccessModel::getDeclared(OpOperand &operand) {
  Operation *op = operand.getOwner();
  Type type = operand.get().getType();
  bool declares = isa<MemoryEffectOpInterface>(op);
  const DeclaredEffects &declared = getDeclaredEffects(op);
  bool pure = declared.isPure, changesMemory = declared.changesMemory;

  // An effect that names no value applies to an operand with none of its own.
  Effects effects = declared.own[operand.getOperandNumber()];
  if (!effects)
    effects = declared.unattributed;
  if (isData(type)) {
    // Some ops, such as those of `xegpu`, take an integer as their address.
    if (declares && isSubscript(operand))
      return {};
    if (pure || declared.takesBuffer || !effects)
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
    access.aliases.push_back(getViewDest(view));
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
  if (Description description = lookupEffects(op);
      description.describesOperands())
    return expandEffects(operand, description.getEffects(operand));
  const OpEntry &entry = getEntry(op);
  OperandAccess access = getFromEntry(entry, operand);
  access.usesAddress |= (entry.roles & role::UsesAddresses) != role::None;
  return access;
}

bool AccessModel::knowsAllInputs(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (argument && !argument.getOwner()->isEntryBlock())
    return llvm::all_of(
        argument.getOwner()->getUses(), [&](BlockOperand &edge) {
          auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
          return forwardsUnchanged(edge.getOwner()) ||
                 (branch &&
                  !branch.getSuccessorOperands(edge.getOperandNumber())
                       .isOperandProduced(argument.getArgNumber()));
        });
  Operation *op =
      argument ? argument.getOwner()->getParentOp() : value.getDefiningOp();
  std::optional<bool> &known = getCache(op).knowsAllInputs;
  if (!known)
    known = knowsAllInputsOf(op);
  return *known;
}

/// Answers for the results of `op`, and for the arguments of its regions.
bool AccessModel::knowsAllInputsOf(Operation *op) {
  auto isKnown = [&](Operation *any) {
    return getEntry(any).describesAccess() || isDescribed(any);
  };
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
static Effects getPromisedEffects(AnyFunction callee, unsigned index) {
  if (std::optional<bool> writable = isAccessWritable(callee, index))
    return *writable ? effect::Update : effect::Read;
  // With `llvm.readonly` alone, the callee may store the pointer where it is
  // then written through, as `strtol` does.
  bool onlyReads = hasLLVMReadOnly(callee, index) &&
                   callee.getArgAttr(index, "llvm.nocapture");
  return onlyReads || isRunnerUtilsReader(callee.getName()) ? effect::Read
                                                            : effect::Escape;
}

std::pair<OperandAccess, Results>
AccessModel::describeExternalCall(OpOperand &operand, AnyFunction callee,
                                  unsigned index) {
  Type type = operand.get().getType();
  // One-Shot copies a tensor that is not writable before a callee writes it.
  if (isa<TensorType>(type) && !isPointer(type))
    return {expandEffects(operand, effect::Read), Results::None};

  bool declared = callee && index < callee.getNumArguments();
  Effects effects = effect::Escape;
  bool anyResultAliases = false;
  if (Description description = callee ? lookupEffects(callee) : Description();
      description.describesOperands()) {
    effects = description.getEffects(index);
  } else if (isa<ConstMemRefType>(type) ||
             (declared && isDeclaredReadOnly(callee, index))) {
    effects = effect::Read;
  } else if (declared) {
    effects = getPromisedEffects(callee, index);
    anyResultAliases = effects != effect::Escape;
  }

  // A const result is never a new buffer, so it may be any argument.
  anyResultAliases |= callee && hasPlainReadOnlyResult(callee);
  return {expandEffects(operand, effects),
          anyResultAliases ? Results::Buffers : Results::Const};
}

SmallVector<Value> constmemref::selectResults(Operation *call, Results kind) {
  SmallVector<Value> results;
  for (Value result : call->getResults())
    if (kind == Results::Buffers
            ? isBuffer(result.getType())
            : kind == Results::Const && isa_and_nonnull<ConstMemRefType>(
                                            findMemRef(result.getType())))
      results.push_back(result);
  return results;
}

OperandAccess AccessModel::getForExternalCall(OpOperand &operand,
                                              AnyFunction callee,
                                              unsigned index) {
  auto [access, results] = describeExternalCall(operand, callee, index);
  SmallPtrSet<Value, 2> listed(llvm::from_range, access.aliases);
  for (Value result : selectResults(operand.getOwner(), results))
    if (!listed.contains(result))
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
