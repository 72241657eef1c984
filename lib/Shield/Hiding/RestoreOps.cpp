//===- RestoreOps.cpp - Const ops after a pipeline ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A tag says what an op was. A stock op that stands for a const op becomes that
// op again:
//
//   %m = memref.alloc()      loc(tag of a clone)
//   memref.copy %s, %m       loc(the same tag)     =>     %m = const.clone %s
//
// If the pipeline has made something else of it, such as a stack allocation,
// it stays as it is. That is what the erased program would have had.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/Builders.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/Access/Views.h"
#include "IR/References.h"
#include "Shield/Hiding/KeepPromises.h"
#include "Shield/Hiding/Steps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns whether `op` stems from a const op of the kind `ConstOp`.
template <typename ConstOp>
static bool stemsFrom(Operation *op, const Records &records) {
  const OpRecord *record = records.lookup(op);
  return record && record->name.getTypeID() == TypeID::get<ConstOp>();
}

static Value castToConst(OpBuilder &builder, Value memref, Location loc) {
  if (auto borrow = memref.getDefiningOp<BorrowOp>())
    return borrow.getSource();
  return coerce(builder, loc, memref, addConst(memref.getType()));
}

static void replaceOp(Operation *op, Operation *replacement, Value result) {
  replacement->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

//===----------------------------------------------------------------------===//
// Borrows and unsafe casts
//===----------------------------------------------------------------------===//

static void restoreBorrows(Operation *op, const OpRecord &record) {
  if (!record.matches(op))
    return;
  OpBuilder builder(op);
  for (unsigned index : record.borrowedOperands) {
    Value memref = op->getOperand(index);
    if (isa<BaseMemRefType>(memref.getType()) &&
        !memref.getDefiningOp<BorrowOp>())
      op->setOperand(
          index,
          BorrowOp::create(builder, memref.getLoc(),
                           CastOp::create(builder, memref.getLoc(), memref)));
  }
}

namespace {
class UnsafeCasts {
public:
  explicit UnsafeCasts(const Records &records) : records(records) {}

  /// Sends the operands of `op` through the unsafe casts that they had.
  void restore(Operation *op, const OpRecord &record, bool isOwnRecord);

  /// Brings back, at one of its readers, each cast that no op has needed. If it
  /// is not waived, it is still an error.
  void restoreUnneeded();

private:
  void restore(OpOperand &use, const UnsafeCastRecord &cast);
  bool mayHideError(Value operand) const;

  const Records &records;
  DenseMap<std::pair<const UnsafeCastRecord *, Value>, Value> built;
  DenseSet<const UnsafeCastRecord *> restored;
  /// The operands of lowered ops that may stem from a cast, and are only read.
  SmallVector<std::pair<OpOperand *, const UnsafeCastRecord *>> readers;
};
} // namespace

/// Returns whether `op` is a view, and does not cross from const as ours do.
static bool isPlainView(Operation *op) {
  return isa<ViewLikeOpInterface>(op) && op->getNumOperands() &&
         isa<BaseMemRefType>(op->getOperand(0).getType());
}

/// Returns whether an unsafe cast on `operand` could hide an error of the
/// input. After a lowering we can only guess which operand had the cast, and a
/// cast on the wrong one would waive what is done to that. A borrow without a
/// tag is safe to guess: had it led to an error, `Hider::planDrop` would have
/// tagged it.
bool UnsafeCasts::mayHideError(Value operand) const {
  auto borrow = skipViews(operand, isPlainView).getDefiningOp<BorrowOp>();
  bool isUntaggedBorrow = borrow && !records.lookup(borrow);
  return records.programHadFinding && !isUntaggedBorrow;
}

void UnsafeCasts::restore(OpOperand &use, const UnsafeCastRecord &cast) {
  Value source = use.get();
  if (!isa<BaseMemRefType>(source.getType()) ||
      skipViews(source, isPlainView).getDefiningOp<UnsafeCastOp>())
    return;
  Value &result = built[{&cast, source}];
  if (!result)
    result = cast.rebuild(source);
  restored.insert(&cast);
  use.set(result);
}

void UnsafeCasts::restore(Operation *op, const OpRecord &record,
                          bool isOwnRecord) {
  for (const UnsafeUse &unsafe : record.unsafeUses) {
    if (isOwnRecord && record.matches(op)) {
      restore(op->getOpOperand(unsafe.operand), *unsafe.cast);
      continue;
    }
    // The op was lowered, or is from an inlined callee, so which of its
    // operands stems from the cast is not known. It matters only for one that
    // is changed. Each of those with the right elements gets the cast, which
    // may be too many, unless that could hide an error.
    Type element = getElementTypeOrSelf(record.operandTypes[unsafe.operand]);
    for (OpOperand &use : op->getOpOperands()) {
      if (!isa<BaseMemRefType>(use.get().getType()) ||
          (isData(element) && getElementTypeOrSelf(use.get()) != element) ||
          mayHideError(use.get()))
        continue;
      if (unsafe.mayChange && mayChange(AccessModel().get(use)))
        restore(use, *unsafe.cast);
      else
        readers.emplace_back(&use, unsafe.cast);
    }
  }
}

void UnsafeCasts::restoreUnneeded() {
  for (auto [use, cast] : readers)
    if (!restored.contains(cast))
      restore(*use, *cast);
}

//===----------------------------------------------------------------------===//
// Loads, clones and snapshots
//===----------------------------------------------------------------------===//

static void restoreLoad(memref::LoadOp load) {
  OpBuilder builder(load);
  auto typed = LoadOp::create(
      builder, load.getLoc(), load.getType(),
      castToConst(builder, load.getMemRef(), load.getLoc()), load.getIndices());
  replaceOp(load, typed, typed);
}

static void restoreClone(memref::CopyOp copy, const Records &records) {
  auto alloc = copy.getTarget().getDefiningOp<memref::AllocOp>();
  if (!alloc || !stemsFrom<CloneOp>(alloc, records) || alloc.getAlignment() ||
      !alloc.getType().getLayout().isIdentity() ||
      copy.getSource() == alloc.getResult())
    return;
  // The allocation moves down to the copy.
  Block *block = copy->getBlock();
  if (block != alloc->getBlock() ||
      llvm::any_of(alloc->getUsers(), [&](Operation *user) {
        user = block->findAncestorOpInBlock(*user);
        return user && user->isBeforeInBlock(copy);
      }))
    return;

  // An unranked source was cast to a rank.
  Value source = copy.getSource();
  if (auto cast = source.getDefiningOp<memref::CastOp>();
      cast && stemsFrom<CloneOp>(cast, records))
    source = cast.getSource();
  OpBuilder builder(copy);
  auto clone = CloneOp::create(builder, copy.getLoc(), alloc.getType(),
                               castToConst(builder, source, copy.getLoc()));
  copy.erase();
  replaceOp(alloc, clone, clone);
}

/// The pipeline saw the `const.cast` as the read, so it may have put a write
/// between that and the snapshot. This moves the snapshot up to the cast.
static void moveToItsCast(ToTensorOp snapshot) {
  auto cast = snapshot.getSource().getDefiningOp<CastOp>();
  if (cast && cast->getBlock() == snapshot->getBlock() &&
      isa<BaseMemRefType>(cast.getSource().getType()))
    snapshot->moveAfter(cast);
}

void constmemref::restoreOps(Operation *root, const Records &records) {
  restoreWaivers(root, records);
  SmallVector<Operation *> tagged;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!records.lookupAll(op).empty())
      tagged.push_back(op);
  });

  UnsafeCasts unsafeCasts(records);
  SmallVector<memref::CopyOp> copies;
  // The ops that work out the sizes of a clone's allocation.
  SmallVector<Operation *> sizeOps;
  for (Operation *op : tagged) {
    const OpRecord *own = records.lookup(op);
    if (own)
      restoreBorrows(op, *own);
    for (const OpRecord *record : records.lookupAll(op))
      unsafeCasts.restore(op, *record, record == own);
  }
  unsafeCasts.restoreUnneeded();

  for (Operation *op : tagged) {
    const OpRecord *own = records.lookup(op);
    if (isa<memref::LoadOp>(op) && stemsFrom<LoadOp>(op, records)) {
      restoreLoad(cast<memref::LoadOp>(op));
    } else if (isa<memref::CopyOp>(op) && stemsFrom<CloneOp>(op, records)) {
      copies.push_back(cast<memref::CopyOp>(op));
    } else if (isa<arith::ConstantOp, memref::CastOp, memref::DimOp>(op) &&
               stemsFrom<CloneOp>(op, records)) {
      sizeOps.push_back(op);
    } else if (auto snapshot = dyn_cast<ToTensorOp>(op)) {
      moveToItsCast(snapshot);
    } else if (own && own->isBridge && isa<UnrealizedConversionCastOp>(op) &&
               llvm::equal(op->getOperandTypes(), op->getResultTypes())) {
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
    }
  }
  // Last, since a clone erases ops that may still be in the list.
  for (memref::CopyOp copy : copies)
    restoreClone(copy, records);
  for (Operation *op : llvm::reverse(sizeOps))
    if (op->use_empty())
      op->erase();
}

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

SmallVector<Operation *> constmemref::findViews(FlowAnalysis &flow,
                                                const Records &records) {
  // The pipeline may have merged such an op with a plain twin, whose result is
  // written.
  SmallVector<Operation *> views;
  flow.getCallGraph().getRoot()->walk([&](Operation *op) {
    if (((isa<memref::GetGlobalOp>(op) &&
          stemsFrom<GetGlobalOp>(op, records)) ||
         (isa<memref::CastOp>(op) && stemsFrom<CastOp>(op, records))) &&
        (llvm::all_of(op->getUsers(), llvm::IsaPred<CastOp>) ||
         !flow.findReasonToBeMutable(op->getResult(0))))
      views.push_back(op);
  });
  return views;
}

void constmemref::restoreViews(ArrayRef<Operation *> views) {
  for (Operation *op : views) {
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    Type type = addConst(op->getResult(0).getType());
    Operation *view;
    if (auto get = dyn_cast<memref::GetGlobalOp>(op))
      view = GetGlobalOp::create(builder, type, get.getNameAttr());
    else
      view = CastOp::create(builder, type, op->getOperand(0));
    replaceOp(op, view, BorrowOp::create(builder, view->getResult(0)));
  }
}
