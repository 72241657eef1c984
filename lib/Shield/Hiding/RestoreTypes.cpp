//===- RestoreTypes.cpp - Const types after a pipeline --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The pipeline has made new ops, so the types are not just put back. Instead:
//
//   1. Each signature and global takes its const from its markers.
//   2. So do the values that those define, and the values of each op that has
//      come through unchanged. Const inside a type, as in a memref of const
//      memrefs, then spreads from them to views, merges and loads.
//   3. A value that is const gets a borrow for all its users.
//   4. An operand that must be const gets a cast.
//
// Most of the borrows and casts cancel out later, as they do in the legalizer.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/ConstOps.h"
#include "IR/Access/ControlFlow.h"
#include "IR/Access/Views.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "Shield/Hiding/Adapters.h"
#include "Shield/Hiding/Steps.h"
#include "Transforms/Erase/TypeErasure.h"
#include "Transforms/StockDeallocation.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
class TypeRestorer {
public:
  TypeRestorer(Operation *root, Records &records)
      : records(records), adapters(records), callGraph(root, model, symbols) {}

  ArgumentMarkers run();

private:
  Type withConstOf(Type original, Type type);
  void want(Value value, Type type);
  void want(ValueRange values, TypeRange types);

  void restoreSignature(FunctionOpInterface function);
  void restoreGlobal(memref::GlobalOp global);
  const OpRecord *findUnchanged(Operation *op);
  FunctionType findSignature(const CallSite &site);
  void wantDefinedValues(Operation *op);
  void spread(OpOperand &use, Type type);
  void convert(MutableArrayRef<OpOperand> uses, ArrayRef<Type> types);
  void convertOperands(Operation *op);
  void matchInnerConst(Operation *op);
  void eraseTypesIfRefused(Operation *op);

  Records &records;
  Adapters adapters;
  TypeEraser eraser;
  AccessModel model;
  SymbolTableCollection symbols;
  CallGraph callGraph;
  ArgumentMarkers markers;
  /// The new type of each value that gets one.
  llvm::MapVector<Value, Type> wanted;
};
} // namespace

/// Returns `type` with const where `original` has it. The pipeline may have
/// changed shapes, layouts and more; where the two no longer correspond, const
/// is lost.
Type TypeRestorer::withConstOf(Type original, Type type) {
  if (!holdsConst(original))
    return type;
  if (eraser.erase(original) == type)
    return original;
  auto originalMemRef = dyn_cast<BaseMemRefType>(dropConst(original));
  if (auto memref = dyn_cast<BaseMemRefType>(type); memref && originalMemRef) {
    Type result = memref.cloneWith(
        std::nullopt,
        withConstOf(originalMemRef.getElementType(), memref.getElementType()));
    return isa<ConstMemRefType>(original) ? addConst(result) : result;
  }
  if (original.getTypeID() != type.getTypeID())
    return type;
  auto withConstOfEach = [&](ArrayRef<Type> originals, ArrayRef<Type> types) {
    SmallVector<Type> result(types);
    if (originals.size() == types.size())
      for (auto [one, each] : llvm::zip(originals, result))
        each = withConstOf(one, each);
    return result;
  };
  if (auto function = dyn_cast<FunctionType>(type)) {
    auto originalFunction = cast<FunctionType>(original);
    return function.clone(
        withConstOfEach(originalFunction.getInputs(), function.getInputs()),
        withConstOfEach(originalFunction.getResults(), function.getResults()));
  }
  // A type that wraps others, such as `!async.value`.
  SmallVector<Attribute> attrs;
  SmallVector<Type> originals, types;
  original.walkImmediateSubElements(
      [](Attribute) {}, [&](Type inner) { originals.push_back(inner); });
  type.walkImmediateSubElements([&](Attribute attr) { attrs.push_back(attr); },
                                [&](Type inner) { types.push_back(inner); });
  SmallVector<Type> typed = withConstOfEach(originals, types);
  return typed == types ? type : type.replaceImmediateSubElements(attrs, typed);
}

/// The first wish for a value stands.
void TypeRestorer::want(Value value, Type type) {
  if (Type typed = withConstOf(type, value.getType()); typed != value.getType())
    wanted.try_emplace(value, typed);
}

void TypeRestorer::want(ValueRange values, TypeRange types) {
  for (auto [value, type] : llvm::zip(values, types))
    want(value, type);
}

//===----------------------------------------------------------------------===//
// Signatures and globals
//===----------------------------------------------------------------------===//

void TypeRestorer::restoreSignature(FunctionOpInterface function) {
  // Takes the marker out of `attrs`, and its const into `type`.
  auto restore = [&](DictionaryAttr &attrs, Type &type) {
    NamedAttrList list(attrs);
    const Marker *marker = records.takeMarker(list);
    if (!marker)
      return marker;
    if (marker->type)
      type = withConstOf(marker->type, type);
    bool isLowered = !isa<BaseMemRefType, ConstMemRefType, TensorType>(type);
    if (isLowered || (isa<ConstMemRefType>(type) && !marker->hadReadOnlyAttr))
      list.erase(ConstDialect::kReadonlyAttrName);
    if (isLowered) {
      dropClaim(list, ConstDialect::kImmutableAttrName);
      dropClaim(list, ConstDialect::kExclusiveAttrName);
    }
    attrs = list.getDictionary(function.getContext());
    return marker;
  };

  function->removeDiscardableAttr(kViewsHandledAttrName);
  SmallVector<Type> inputs(function.getArgumentTypes()),
      results(function.getResultTypes());
  if (function.getArgAttrsAttr()) {
    SmallVector<DictionaryAttr> attrs;
    function.getAllArgAttrs(attrs);
    for (auto [index, type] : llvm::enumerate(inputs)) {
      const Marker *marker = restore(attrs[index], type);
      if (!marker || function.isExternal())
        continue;
      markers[function.getArgument(index)] = *marker;
      want(function.getArgument(index), type);
    }
    function.setAllArgAttrs(attrs);
  }
  if (function.getResAttrsAttr()) {
    SmallVector<DictionaryAttr> attrs;
    function.getAllResultAttrs(attrs);
    for (auto [dictionary, type] : llvm::zip(attrs, results))
      restore(dictionary, type);
    function.setAllResultAttrs(attrs);
  }
  if (ArrayRef(inputs) != function.getArgumentTypes() ||
      ArrayRef(results) != function.getResultTypes())
    function.setType(function.cloneTypeWith(inputs, results));
}

void TypeRestorer::restoreGlobal(memref::GlobalOp global) {
  NamedAttrList attrs(global->getDiscardableAttrDictionary());
  const Marker *marker = records.takeMarker(attrs);
  if (!marker)
    return;
  global->setDiscardableAttrs(attrs);
  global.setType(cast<MemRefType>(withConstOf(marker->type, global.getType())));
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

/// Returns the record of `op` if it is still the op that was recorded, and can
/// simply get its recorded types back. A merge cannot: its types must be those
/// of its inputs, which the pass may have replaced.
const OpRecord *TypeRestorer::findUnchanged(Operation *op) {
  const OpRecord *record = records.lookup(op);
  if (!record || !record->matches(op) || record->isBridge ||
      forwardsAnyType(op) || isa<FunctionOpInterface>(op) ||
      getDefinedValues(op).size() != record->definedTypes.size())
    return nullptr;
  // Nor can a load, store or view of a container. Its types follow from that of
  // the container, which the pass may have made anew.
  if (op->isRegistered() && !isa<CallOpInterface>(op) &&
      !model.isDescribed(op) &&
      llvm::any_of(op->getOperandTypes(), isContainer))
    return nullptr;
  return record;
}

/// Returns the type of the function that a direct call names, or null if that
/// is not known.
FunctionType TypeRestorer::findSignature(const CallSite &site) {
  if (site.target)
    return {};
  if (site.callees.empty())
    return dyn_cast_if_present<FunctionType>(
        records.outsideTypes.lookup(getCalleeName(site.op)));
  AnyFunction callee = site.callees.front()->op;
  return FunctionType::get(callee.getContext(), callee.getArgumentTypes(),
                           callee.getResultTypes());
}

void TypeRestorer::wantDefinedValues(Operation *op) {
  if (const CallSite *site = callGraph.lookupCall(op)) {
    if (FunctionType signature = findSignature(*site))
      return want(op->getResults(), signature.getResults());
    // `spread` comes to an indirect call by way of its function value.
    if (site->target)
      return;
  }
  auto constant = dyn_cast<func::ConstantOp>(op);
  FlatSymbolRefAttr symbol =
      constant ? constant.getValueAttr() : getGlobalName(op);
  if (Type outside = symbol ? records.outsideTypes.lookup(symbol) : Type())
    return want(op->getResult(0), outside);
  if (Operation *global = callGraph.getGlobal(op))
    return want(op->getResult(0), cast<memref::GlobalOp>(global).getType());
  if (constant)
    if (const Function *function = callGraph.lookup(
            symbols.lookupNearestSymbolFrom(op, constant.getValueAttr())))
      return want(constant, function->op.getFunctionType());
  if (const OpRecord *record = findUnchanged(op))
    return want(getDefinedValues(op), record->definedTypes);
  // An allocation may have become another kind of allocation.
  const OpRecord *record = records.lookup(op);
  if (record && op->getNumResults() == 1 && record->definedTypes.size() == 1 &&
      hasEffect<MemoryEffects::Allocate>(op))
    want(op->getResult(0), dropConst(record->definedTypes.front()));
}

/// Passes the const inside `type`, the new type of `use`, on to what the op
/// makes of that operand.
void TypeRestorer::spread(OpOperand &use, Type type) {
  Operation *op = use.getOwner();
  if (const CallSite *site = callGraph.lookupCall(op)) {
    if (auto signature = dyn_cast<FunctionType>(type);
        signature && site->target == use.get())
      want(op->getResults(), signature.getResults());
    return;
  }
  OperandAccess access = model.get(use);
  for (Value alias : access.aliases)
    want(alias, type);
  auto container = dyn_cast<BaseMemRefType>(type);
  if (!container || !access.reads)
    return;
  for (Value loaded : getDefinedValues(op))
    if (loaded.getType() == eraser.erase(container.getElementType()))
      want(loaded, container.getElementType());
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

/// A half-lowered call may no longer agree with its callee, const aside.
void TypeRestorer::convert(MutableArrayRef<OpOperand> uses,
                           ArrayRef<Type> types) {
  for (auto [use, type] : llvm::zip(uses, types)) {
    Type now = use.get().getType();
    if (!(holdsConst(type) || holdsConst(now)) ||
        eraser.erase(type) != eraser.erase(now))
      continue;
    // A pass makes these up for the paths on which a value is not used.
    if (auto poison = use.get().getDefiningOp<ub::PoisonOp>()) {
      OpBuilder builder(poison);
      use.set(ub::PoisonOp::create(builder, poison.getLoc(), type));
    }
    adapters.convertOperand(use, type);
  }
}

void TypeRestorer::convertOperands(Operation *op) {
  if (const CallSite *site = callGraph.lookupCall(op)) {
    // The borrows have not touched function values.
    FunctionType signature =
        site->target ? dyn_cast<FunctionType>(site->target.getType())
                     : findSignature(*site);
    if (signature)
      return convert(site->arguments, signature.getInputs());
  }
  if (const Function *function = callGraph.getReturnedFrom(op)) {
    ArrayRef<Type> results = function->getTypesReturnedBy(op);
    for (auto [use, type] : llvm::zip(op->getOpOperands(), results)) {
      // An `async.func` returns a memref as an `!async.value` of it.
      Type memref = findMemRef(type);
      bool isWrapped = memref && isa<BaseMemRefType>(use.get().getType());
      convert(use, isWrapped ? memref : type);
    }
    return;
  }

  const OpRecord *record = findUnchanged(op);
  for (OpOperand &use : op->getOpOperands()) {
    Type type = use.get().getType();
    if (isData(type))
      continue;
    if (record)
      type = withConstOf(record->operandTypes[use.getOperandNumber()], type);
    adapters.convertOperand(use, type);
  }
  if (forwardsAnyType(op) ||
      llvm::any_of(op->getOperandTypes(), holdsInnerConst))
    matchInnerConst(op);
}

/// A stored memref must have the element type of its container, and an operand
/// of a merge the type of the value that it flows to.
void TypeRestorer::matchInnerConst(Operation *op) {
  // The member has cached its answers before the types changed.
  AccessModel fresh;
  SmallVector<std::pair<OpOperand *, Type>> conversions;
  for (OpOperand &use : op->getOpOperands()) {
    Type type = dropConst(use.get().getType());
    bool isMemRef = isa<BaseMemRefType>(type);
    if (forwardsAnyType(op)) {
      if (isMemRef ? isContainer(type) : !isData(type))
        for (Value alias : fresh.get(use).aliases)
          conversions.emplace_back(&use, alias.getType());
    } else if (Value container = isMemRef ? fresh.get(use).storedIn : Value();
               container && isContainer(container.getType())) {
      conversions.emplace_back(
          &use, findElementMemRef(findMemRef(container.getType())));
    }
  }
  for (auto [use, type] : conversions)
    convert(*use, type);
}

/// A new op may need two containers to have one element type, as `memref.copy`
/// does, where only one of them has become const.
void TypeRestorer::eraseTypesIfRefused(Operation *op) {
  if (llvm::none_of(op->getOperandTypes(), holdsInnerConst) ||
      forwardsAnyType(op) || callGraph.lookupCall(op) ||
      callGraph.getReturnedFrom(op) ||
      isa_and_nonnull<ConstDialect>(op->getDialect()) || acceptsItsTypes(op))
    return;
  for (OpOperand &use : op->getOpOperands())
    if (Type erased = eraser.erase(use.get().getType()))
      adapters.convertOperand(use, erased);
  for (Value value : getDefinedValues(op))
    if (Type erased = eraser.erase(value.getType()))
      adapters.retypeValue(value, erased, value.getType());
}

ArgumentMarkers TypeRestorer::run() {
  for (const Function &function : callGraph.getFunctions())
    if (FunctionOpInterface op = function.op.getInterface())
      restoreSignature(op);
  SmallVector<Operation *> ops;
  callGraph.getRoot()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto global = dyn_cast<memref::GlobalOp>(op))
      restoreGlobal(global);
    else if (!llvm::all_of(op->getOperandTypes(), isData) ||
             !llvm::all_of(op->getResultTypes(), isData) || op->getNumRegions())
      ops.push_back(op);
  });

  for (Operation *op : ops)
    wantDefinedValues(op);
  for (size_t next = 0; next < wanted.size(); ++next) {
    auto [value, type] = *(wanted.begin() + next);
    if (holdsInnerConst(type))
      for (OpOperand &use : value.getUses())
        spread(use, dropConst(type));
  }

  // In reverse, so that the borrows of arguments come in their order.
  for (auto [value, type] : llvm::reverse(wanted))
    adapters.retypeValue(value, type, dropConst(type));
  for (Operation *op : ops)
    convertOperands(op);
  for (Operation *op : ops)
    eraseTypesIfRefused(op);
  return std::move(markers);
}

ArgumentMarkers constmemref::restoreTypes(Operation *root, Records &records) {
  return TypeRestorer(root, records).run();
}
