//===- Hide.cpp - From typed IR to the erased program ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Does what `--const-erase` does, and leaves markers and tags (see Records.h):
//
//   @f(%c: !const.memref<f32>)     @f(%c: memref<f32> {const.readonly, marker})
//     %m = const.borrow %c     =>
//     %x = const.load %c[]           %x = memref.load %c[]    loc(tag)
//
// A few ops are *pinned*: they keep their const types, and get adapters.
//
//   - The two tensor ops have no stock form.
//   - A host's op may take nothing but const.
//   - Without its borrow, a use that is an error would become legal.
//   - An unsafe cast that nothing uses has no user to be recorded at.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Queries.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/Access/Conditions.h"
#include "IR/Access/Views.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "Shield/Hiding/Adapters.h"
#include "Shield/Hiding/KeepPromises.h"
#include "Shield/Hiding/Steps.h"
#include "Transforms/Erase/OpErasure.h"
#include "Transforms/StockDeallocation.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
class Hider {
public:
  Hider(ProgramAnalysis &analysis, ConstResults results, Records &records)
      : analysis(analysis), model(analysis.getModel()), results(results),
        records(records), adapters(records) {}

  void run(ArrayRef<Finding> errors);

private:
  Type hide(Type type);

  // These only ask the analysis, and change no more than locations.
  void planError(const Finding &error);
  void planOutsideSymbol(Operation *op);
  void planOp(Operation *op);
  void planUnsafeCast(UnsafeCastOp cast);
  void planDistantUnsafeUses();
  void planDrop(Operation *drop);
  std::optional<Marker> planParameter(const Function &function, unsigned index);

  void hideSignature(FunctionOpInterface function);
  void hideGlobal(memref::GlobalOp global);
  void pin(Operation *op);
  void keepResults(Operation *op);
  void replaceConstOp(Operation *op);

  ProgramAnalysis &analysis;
  AccessModel &model;
  ConstResults results;
  Records &records;
  Adapters adapters;
  TypeEraser eraser;
  PathConditions paths;

  DenseSet<Operation *> opsWithError;
  DenseMap<std::pair<Operation *, unsigned>, Marker> markers;
  /// The values whose type has const in it.
  SmallVector<Value> values;
  /// The ops that erasure replaces, and the other ops that have such a value.
  SmallVector<Operation *> constOps, typedOps;
  SmallVector<memref::GlobalOp> globals;
  /// The result and the record of each unsafe cast.
  SmallVector<std::pair<Value, const UnsafeCastRecord *>> unsafeCasts;
  /// For an op that drops const, the uses that lead to an error.
  DenseMap<Operation *, SmallVector<OpOperand *>> pinnedUses;
};
} // namespace

/// Returns `type` itself if it is invalid without const.
Type Hider::hide(Type type) {
  if (!holdsConst(type))
    return type;
  auto function = dyn_cast<FunctionType>(type);
  if (!function) {
    Type erased = eraser.erase(type);
    return erased ? erased : type;
  }
  auto hideResult = [&](Type result) {
    bool isKept = results == ConstResults::Kept && isa<ConstMemRefType>(result);
    return isKept ? result : hide(result);
  };
  return function.clone(llvm::map_to_vector(function.getInputs(),
                                            [&](Type t) { return hide(t); }),
                        llvm::map_to_vector(function.getResults(), hideResult));
}

//===----------------------------------------------------------------------===//
// Planning
//===----------------------------------------------------------------------===//

/// Records the cast at each of its users. A pass may fold a view into the op
/// that uses it, so the users of views count too.
void Hider::planUnsafeCast(UnsafeCastOp cast) {
  const UnsafeCastRecord &record = records.addUnsafeCast(cast);
  unsafeCasts.emplace_back(cast, &record);
  SetVector<Value> views;
  views.insert(cast);
  for (size_t next = 0; next < views.size(); ++next) {
    for (OpOperand &use : views[next].getUses()) {
      OperandAccess access = model.get(use);
      records.getOrCreate(use.getOwner())
          .unsafeUses.push_back(
              {&record, use.getOperandNumber(), mayChange(access)});
      Value view = model.getSoleView(use, access);
      if (view && isa<BaseMemRefType>(view.getType()))
        views.insert(view);
    }
  }
}

/// Records a cast at each op that its result may reach in any other way, and
/// that may change it. A pass may remove what stands between the two.
void Hider::planDistantUnsafeUses() {
  forEachChangingUser(
      analysis.getFlow(), llvm::to_vector(llvm::make_first_range(unsafeCasts)),
      [&](Operation *op, size_t index) {
        records.getOrCreate(op).distantUnsafeCast = unsafeCasts[index].second;
      });
}

/// Finds the uses of a borrow, or of a cast like one, that may lead to one of
/// the program's errors. Without the borrow they might be legal.
void Hider::planDrop(Operation *drop) {
  for (Value result : drop->getResults()) {
    bool mayBeMisused = analysis.getFlow().mayMeet(
        result, use::Change | use::Return | use::StoreForCaller);
    for (OpOperand &use : result.getUses())
      if (opsWithError.contains(use.getOwner()) ||
          (mayBeMisused && !model.get(use).onlyReads()))
        pinnedUses[drop].push_back(&use);
  }
}

void Hider::planError(const Finding &error) {
  const CallGraph &callGraph = analysis.getCallGraph();
  OpRecord &record = records.getOrCreate(error.op);
  record.hadError = true;
  if (!isInDoubt(error, callGraph.getRoot())) {
    opsWithError.insert(error.op);
    if (const Function *function = callGraph.getEnclosing(error.op))
      records.getOrCreate(function->op).hadError = true;
    return;
  }
  // The program may well be correct, so no borrow is pinned for this error: the
  // pass must see the op use the memref itself.
  record.borrowedOperands.clear();
  for (OpOperand &use : error.op->getOpOperands())
    if (isa<BaseMemRefType>(use.get().getType()) &&
        analysis.getFlow().findReadOnlySource(use.get(),
                                              ReadOnlyKind::Declared))
      record.borrowedOperands.push_back(use.getOperandNumber());
}

void Hider::planOutsideSymbol(Operation *op) {
  if (auto constant = dyn_cast<func::ConstantOp>(op)) {
    records.outsideTypes[constant.getValueAttr()] = constant.getType();
  } else if (auto get = dyn_cast<memref::GetGlobalOp>(op)) {
    records.outsideTypes[get.getNameAttr()] = get.getType();
  } else if (const CallSite *site = analysis.getCallGraph().lookupCall(op);
             site && !site->target) {
    OperandRange arguments(site->arguments.data(), site->arguments.size());
    // The result of a launch is only a token.
    records.outsideTypes[getCalleeName(op)] = FunctionType::get(
        op->getContext(), arguments.getTypes(),
        isa<CallOpInterface>(op) ? TypeRange(op->getResultTypes())
                                 : TypeRange());
  }
}

void Hider::planOp(Operation *op) {
  if (!llvm::all_of(op->getOperandTypes(), isData) &&
      paths.getAt(op->getBlock()).isImpossible())
    records.getOrCreate(op).neverRuns = true;

  size_t numValues = values.size();
  auto addIfTyped = [&](Value value) {
    if (holdsConst(value.getType()))
      values.push_back(value);
  };
  llvm::for_each(op->getResults(), addIfTyped);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::for_each(block.getArguments(), addIfTyped);

  if (auto global = dyn_cast<memref::GlobalOp>(op)) {
    globals.push_back(global);
  } else if (!isa<FunctionOpInterface>(op) &&
             (values.size() != numValues ||
              llvm::any_of(op->getOperandTypes(), holdsConst))) {
    bool isDrop = isa<BorrowOp>(op) ||
                  (isQualifierCast(op, eraser) && op->getNumResults() == 1 &&
                   !holdsInnerConst(op->getOperand(0).getType()) &&
                   !holdsInnerConst(op->getResult(0).getType()));
    if (!isDrop)
      records.getOrCreate(op);
    if (analysis.getCallGraph().getRoot()->getParentOp())
      planOutsideSymbol(op);
    if (isDrop && !opsWithError.empty())
      planDrop(op);
    if (auto cast = dyn_cast<UnsafeCastOp>(op))
      planUnsafeCast(cast);
    bool isReplaced =
        isDrop || isa<CastOp, CloneOp, GetGlobalOp, LoadOp, UnsafeCastOp>(op);
    (isReplaced ? constOps : typedOps).push_back(op);
  }

  for (Region &region : op->getRegions())
    for (Operation &nested : region.getOps())
      planOp(&nested);
}

/// Returns the `const.allow` that covers `op`, if any.
static StringAttr findWaiver(Operation *op) {
  for (; op; op = op->getParentOp())
    if (auto why = dyn_cast_if_present<StringAttr>(
            op->getDiscardableAttr(ConstDialect::kAllowAttrName)))
      return why;
  return {};
}

std::optional<Marker> Hider::planParameter(const Function &function,
                                           unsigned index) {
  Type type = function.op.getArgumentTypes()[index];
  Marker marker;
  if (hide(type) != type)
    marker.type = type;
  marker.hadReadOnlyAttr =
      !!function.op.getArgAttr(index, ConstDialect::kReadonlyAttrName);
  if (function.isDefined && isDeclaredReadOnly(function.op, index)) {
    FlowAnalysis &flow = analysis.getFlow();
    Value argument = function.op.getArgument(index);
    std::optional<FoundUse> misuse = flow.findReasonToBeMutable(argument);
    marker.wasProvedReadOnly = flow.isProvenReadOnly(function.op, index);
    if (misuse && (misuse->kind & (use::Write | use::UnsafeCast)))
      marker.waiver = findWaiver(misuse->op);
  }
  if (!marker.type && !marker.hadReadOnlyAttr && !marker.wasProvedReadOnly &&
      !marker.waiver && !isDeclaredExclusive(function.op, index))
    return std::nullopt;
  marker.outer = function.op.getArgAttr(index, kMarkerAttrName);
  return marker;
}

//===----------------------------------------------------------------------===//
// Hiding
//===----------------------------------------------------------------------===//

void Hider::hideSignature(FunctionOpInterface function) {
  MLIRContext *context = function.getContext();
  auto typed = FunctionType::get(context, function.getArgumentTypes(),
                                 function.getResultTypes());
  auto hidden = cast<FunctionType>(hide(typed));

  SmallVector<DictionaryAttr> attrs;
  function.getAllArgAttrs(attrs);
  bool isMarked = false;
  for (auto [index, dictionary] : llvm::enumerate(attrs)) {
    auto it = markers.find({function, index});
    if (it == markers.end())
      continue;
    NamedAttrList list(dictionary);
    list.set(kMarkerAttrName, records.addMarker(it->second, context));
    if (isa<ConstMemRefType>(typed.getInput(index)))
      list.set(ConstDialect::kReadonlyAttrName, UnitAttr::get(context));
    dictionary = list.getDictionary(context);
    isMarked = true;
  }
  if (isMarked)
    function.setAllArgAttrs(attrs);
  for (auto [index, type] : llvm::enumerate(typed.getResults())) {
    Marker marker(type);
    marker.hadReadOnlyAttr =
        !!function.getResultAttr(index, ConstDialect::kReadonlyAttrName);
    if (type != hidden.getResult(index) || marker.hadReadOnlyAttr)
      function.setResultAttr(index, kMarkerAttrName,
                             records.addMarker(marker, context));
  }
  // A const result is never the function's own memory, by rule C8.
  if (llvm::any_of(hidden.getResults(), llvm::IsaPred<ConstMemRefType>))
    function->setAttr(kViewsHandledAttrName, UnitAttr::get(context));
  if (hidden != typed)
    function.setType(
        function.cloneTypeWith(hidden.getInputs(), hidden.getResults()));
}

void Hider::hideGlobal(memref::GlobalOp global) {
  Type type = global.getType();
  if (hide(type) == type)
    return;
  global->setAttr(kMarkerAttrName,
                  records.addMarker(Marker(type), type.getContext()));
  global.setType(cast<MemRefType>(hide(type)));
}

/// Gives `op`, whose types are hidden, the types of its record again.
void Hider::pin(Operation *op) {
  const OpRecord &record = records.getOrCreate(op);
  for (auto [use, type] : llvm::zip(op->getOpOperands(), record.operandTypes))
    adapters.convertOperand(use, type);
  for (auto [value, type] :
       llvm::zip(getDefinedValues(op), record.definedTypes))
    adapters.retypeValue(value, type, value.getType());
}

/// Marks the casts that `keepCallResult` makes.
static constexpr StringLiteral kKeptResultAttrName =
    "const_scaffold.kept_result";

/// Gives a call's `result` its const `type` again, while its users go on seeing
/// a plain memref. An opaque cast stands between them. A borrow would not do:
/// MLIR 21 looks through it, and takes the result for the call's operand.
static void keepCallResult(OpResult result, Type type, Location loc) {
  OpBuilder builder(result.getContext());
  builder.setInsertionPointAfterValue(result);
  auto cast = UnrealizedConversionCastOp::create(builder, loc, result.getType(),
                                                 result);
  cast->setAttr(kKeptResultAttrName, builder.getUnitAttr());
  result.replaceAllUsesExcept(cast.getResult(0), cast);
  result.setType(type);
}

void constmemref::borrowKeptResults(Operation *root) {
  IRRewriter rewriter(root->getContext());
  root->walk([&](UnrealizedConversionCastOp cast) {
    if (!cast->hasAttr(kKeptResultAttrName))
      return;
    rewriter.setInsertionPoint(cast);
    if (cast.use_empty())
      rewriter.eraseOp(cast);
    else
      rewriter.replaceOpWithNewOp<BorrowOp>(cast, cast.getType(0),
                                            cast.getOperand(0));
  });
}

/// Makes a call or a return agree with a signature that has const results.
void Hider::keepResults(Operation *op) {
  const OpRecord &record = records.getOrCreate(op);
  if (isa<CallOpInterface>(op)) {
    for (auto [result, type] : llvm::zip(op->getResults(), record.definedTypes))
      if (isa<ConstMemRefType>(type))
        keepCallResult(result, type, records.getUntaggedLoc(op));
  } else if (const Function *function =
                 analysis.getCallGraph().getReturnedFrom(op)) {
    for (auto [use, type] :
         llvm::zip(op->getOpOperands(), function->getTypesReturnedBy(op)))
      if (isa<ConstMemRefType>(type))
        adapters.convertOperand(use, type);
  }
}

void Hider::replaceConstOp(Operation *op) {
  if (isa<UnsafeCastOp>(op) && op->use_empty())
    return pin(op);
  if (succeeded(replaceWithStockOp(op)))
    return;
  // It is a view of itself, in a block that never runs. Any value will do.
  OpBuilder builder(op);
  op->replaceAllUsesWith(UnrealizedConversionCastOp::create(
      builder, op->getLoc(), op->getResultTypes(), ValueRange()));
  op->erase();
}

void Hider::run(ArrayRef<Finding> errors) {
  const CallGraph &callGraph = analysis.getCallGraph();
  for (const Finding &error : errors)
    planError(error);
  recordWaivers(callGraph.getRoot(), records);
  for (const Function &function : callGraph.getFunctions())
    for (unsigned index = 0; index < function.op.getNumArguments(); ++index)
      if (std::optional<Marker> marker = planParameter(function, index))
        markers[{function.op, index}] = *marker;
  for (Region &region : callGraph.getRoot()->getRegions()) {
    for (Block &block : region)
      for (Value argument : block.getArguments())
        if (holdsConst(argument.getType()))
          values.push_back(argument);
    for (Operation &op : region.getOps())
      planOp(&op);
  }
  if (!unsafeCasts.empty()) {
    planDistantUnsafeUses();
    records.programHadFinding = !checkAllRules(analysis).empty();
  }

  // A copy of the drop, with its types, serves the uses that are pinned.
  SmallVector<Operation *> pinned;
  for (Operation *op : constOps) {
    auto it = pinnedUses.find(op);
    if (it == pinnedUses.end())
      continue;
    for (OpOperand *use : it->second) {
      Operation *copy = OpBuilder(use->getOwner()).clone(*op);
      use->set(copy->getResult(0));
      records.getOrCreate(copy);
      values.push_back(copy->getResult(0));
      pinned.push_back(copy);
    }
  }

  for (const Function &function : callGraph.getFunctions())
    if (FunctionOpInterface op = function.op.getInterface())
      hideSignature(op);
  for (memref::GlobalOp global : globals)
    hideGlobal(global);
  for (Value value : values)
    value.setType(hide(value.getType()));
  // First to last, so that each use moves once along a chain of views.
  for (Operation *op : constOps)
    replaceConstOp(op);

  for (Operation *op : pinned)
    pin(op);
  for (Operation *op : typedOps) {
    // Calls, returns and merges take whatever type their other side has.
    if (isa<CallOpInterface>(op) || callGraph.getReturnedFrom(op)) {
      if (results == ConstResults::Kept)
        keepResults(op);
    } else if (!forwardsAnyType(op) && !acceptsItsTypes(op)) {
      pin(op);
    }
  }
}

void constmemref::hideConst(ProgramAnalysis &analysis, ArrayRef<Finding> errors,
                            ConstResults results, Records &records) {
  Hider(analysis, results, records).run(errors);
}
