//===- Canonicalize.cpp - Folders and canonicalization patterns -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The affine passes take a memref and a const view of it for different buffers,
// and would reorder a write to one with a read of the other. So reads of the
// view are sent to the memref itself:
//
//   %c = const.cast %m
//   %x = const.load %c[%i]      =>      %x = memref.load %m[%i]
//
// Any other use keeps the view, since it may be a violation that the checker
// has yet to report. A call must keep it too. There, a cast right before the
// call declares the read.
//
// These rewrites do not protect every program; `--const-without-types` does.
// They are for hosts that do not call `wrapStockPasses`.
//
//===----------------------------------------------------------------------===//

#include "IR/Canonicalize.h"

#include "IR/AccessModel.h"
#include "IR/Views.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::constmemref;

OpFoldResult CastOp::fold(FoldAdaptor) {
  if (getSource().getType() == getType())
    return getSource() == getResult() ? Value() : getSource();

  Value original = findEarlierSource(*this, isCast);
  if (!original)
    return {};
  if (original.getType() == getType())
    return original;
  getSourceMutable().assign(original);
  return getResult();
}

/// The other direction does not fold: it would turn a snapshot into a live
/// view.
OpFoldResult ToTensorOp::fold(FoldAdaptor) {
  auto view = getSource().getDefiningOp<FromTensorOp>();
  if (view && view.getTensor().getType() == getType())
    return view.getTensor();
  return {};
}

/// Returns the plain memref that `view` is one cast of, or null. The folder
/// shortens a longer chain first.
static Value findDirectSource(Value view) {
  auto cast = view.getDefiningOp<CastOp>();
  if (!cast || !isa<BaseMemRefType>(cast.getSource().getType()))
    return {};
  return findMutableSource(view);
}

/// Returns the ops that free the allocation behind `memref`, through any view.
static SmallVector<Operation *> findFrees(Value memref, AccessModel &model) {
  // Each cast asks anew, so the search is bounded.
  constexpr unsigned kMaxSteps = 4096;
  unsigned steps = 0;
  memref = skipViews(memref, [&](Operation *op) {
    return ++steps < kMaxSteps / 2 && op->getNumOperands() &&
           isa<BaseMemRefType>(op->getOperand(0).getType()) &&
           model.getSoleView(op->getOpOperand(0),
                             model.get(op->getOpOperand(0)));
  });

  SmallVector<Operation *> frees;
  SmallVector<Value> pending = {memref};
  while (!pending.empty()) {
    for (OpOperand &use : pending.pop_back_val().getUses()) {
      if (++steps > kMaxSteps)
        return frees;
      OperandAccess access = model.get(use);
      if (access.frees)
        frees.push_back(use.getOwner());
      Value view = model.getSoleView(use, access);
      if (view && isa<BaseMemRefType>(view.getType()))
        pending.push_back(view);
    }
  }
  return frees;
}

/// Returns whether one of `frees` surely runs before `op`. Rule C8 reports such
/// a use, but only while it goes through the const view.
static bool isAfterAny(ArrayRef<Operation *> frees, Operation *op,
                       DominanceInfo &dominance) {
  return llvm::any_of(frees, [&](Operation *free) {
    return dominance.properlyDominates(free, op);
  });
}

/// Returns whether `use`, and every use of a view made from it, only reads. A
/// waived write counts as a read here. If it stayed on the view while the reads
/// moved, the affine passes would see no dependence between them.
static bool onlyReads(OpOperand &use, ArrayRef<Operation *> frees,
                      AccessModel &model, DominanceInfo &dominance) {
  SmallVector<OpOperand *> pending = {&use};
  while (!pending.empty()) {
    OpOperand &next = *pending.pop_back_val();
    OperandAccess access = model.get(next);
    Value view = model.getSoleView(next, access);
    if (view && isa<BaseMemRefType>(view.getType())) {
      llvm::append_range(pending, llvm::make_pointer_range(view.getUses()));
      access.aliases.clear();
    }
    if (model.isWaived(next.getOwner()))
      access.writes = false;
    if (!access.onlyReads() || isAfterAny(frees, next.getOwner(), dominance))
      return false;
  }
  return true;
}

bool constmemref::redirectReads(BorrowOp borrow, RewriterBase &rewriter) {
  Value source = findDirectSource(borrow.getSource());
  auto global = borrow.getSource().getDefiningOp<GetGlobalOp>();
  // Only the affine passes gain from seeing a global as `memref.get_global`.
  if (!source &&
      !(global && llvm::any_of(borrow->getUsers(), [](Operation *user) {
          return isa_and_nonnull<affine::AffineDialect>(user->getDialect());
        })))
    return false;

  AccessModel model;
  DominanceInfo dominance;
  SmallVector<Operation *> frees;
  if (source)
    frees = findFrees(source, model);
  SmallVector<OpOperand *> reads;
  for (OpOperand &use : borrow->getUses())
    if (onlyReads(use, frees, model, dominance))
      reads.push_back(&use);
  if (reads.empty())
    return false;

  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(borrow);
  if (global)
    source = memref::GetGlobalOp::create(rewriter, global.getLoc(),
                                         borrow.getType(), global.getName());
  else if (source.getType() != borrow.getType())
    source = memref::CastOp::create(rewriter, borrow.getLoc(), borrow.getType(),
                                    source);
  for (OpOperand *use : reads)
    rewriter.modifyOpInPlace(use->getOwner(), [&] { use->set(source); });
  return true;
}

LogicalResult BorrowOp::canonicalize(BorrowOp op, PatternRewriter &rewriter) {
  return success(redirectReads(op, rewriter));
}

/// Replaces each `const.load` from `cast` with a load from its plain source.
static bool redirectLoads(CastOp cast, RewriterBase &rewriter) {
  Value source = findDirectSource(cast);
  SmallVector<Operation *> loads(
      llvm::make_filter_range(cast->getUsers(), llvm::IsaPred<LoadOp>));
  if (loads.empty() || !source || !isa<MemRefType>(source.getType()))
    return false;
  AccessModel model;
  DominanceInfo dominance;
  SmallVector<Operation *> frees = findFrees(source, model);
  llvm::erase_if(
      loads, [&](Operation *op) { return isAfterAny(frees, op, dominance); });

  OpBuilder::InsertionGuard guard(rewriter);
  for (Operation *load : loads) {
    rewriter.setInsertionPoint(load);
    rewriter.replaceOpWithNewOp<memref::LoadOp>(
        load, source, load->getOperands().drop_front());
  }
  return !loads.empty();
}

OpFoldResult LoadOp::fold(FoldAdaptor adaptor) {
  Operation *get = skipViews(getSource(), isCast).getDefiningOp();
  FlatSymbolRefAttr name = getGlobalName(get);
  auto global =
      name ? SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(get, name)
           : nullptr;
  auto elements = dyn_cast_if_present<DenseElementsAttr>(
      global ? global.getConstantInitValue() : nullptr);
  // The values of a global with another layout are in the order of its memory.
  if (!elements || !getType().isIntOrIndexOrFloat() ||
      elements.getElementType() != getType() ||
      !global.getType().getLayout().isIdentity())
    return {};
  if (elements.isSplat())
    return elements.getSplatValue<Attribute>();

  SmallVector<uint64_t> indices;
  for (Attribute index : adaptor.getIndices()) {
    auto constant = dyn_cast_if_present<IntegerAttr>(index);
    if (!constant)
      return {};
    indices.push_back(constant.getInt());
  }
  if (!ElementsAttr::isValidIndex(elements.getType(), indices))
    return {};
  return elements.getValues<Attribute>()[indices];
}

LogicalResult LoadOp::canonicalize(LoadOp op, PatternRewriter &rewriter) {
  auto view = op.getSource().getDefiningOp<FromTensorOp>();
  if (!view)
    return failure();
  rewriter.replaceOpWithNewOp<tensor::ExtractOp>(op, view.getTensor(),
                                                 op.getIndices());
  return success();
}

/// Returns whether an op in an affine loop may write `memref` itself.
static bool mayBeWrittenByAffineLoop(Value memref) {
  return llvm::any_of(memref.getUsers(), [](Operation *user) {
    return !isa<CastOp, memref::LoadOp, memref::DimOp, affine::AffineLoadOp>(
               user) &&
           user->getParentOfType<affine::AffineForOp>();
  });
}

/// Returns whether nothing but casts stands between `cast` and `user`.
static bool isNextTo(CastOp cast, Operation *user) {
  Operation *op = user->getPrevNode();
  while (op != cast && isa_and_nonnull<CastOp>(op))
    op = op->getPrevNode();
  return op == cast;
}

bool constmemref::moveNextToReaders(CastOp cast, RewriterBase &rewriter) {
  SmallVector<OpOperand *> distant;
  for (OpOperand &use : cast->getUses()) {
    Operation *user = use.getOwner();
    if (!user->getNumRegions() && !isMemoryEffectFree(user) &&
        !isNextTo(cast, user))
      distant.push_back(&use);
  }
  if (distant.empty() || !isa<MemRefType>(cast.getSource().getType()) ||
      !mayBeWrittenByAffineLoop(cast.getSource()))
    return false;

  OpBuilder::InsertionGuard guard(rewriter);
  for (OpOperand *use : distant) {
    Operation *user = use->getOwner();
    if (use->get() != cast)
      continue;
    rewriter.setInsertionPoint(user);
    Value copy = rewriter.clone(*cast)->getResult(0);
    rewriter.modifyOpInPlace(user,
                             [&] { user->replaceUsesOfWith(cast, copy); });
  }
  return true;
}

bool constmemref::exposeReads(CastOp cast, RewriterBase &rewriter) {
  bool redirected = redirectLoads(cast, rewriter);
  return moveNextToReaders(cast, rewriter) || redirected;
}

LogicalResult CastOp::canonicalize(CastOp op, PatternRewriter &rewriter) {
  return success(exposeReads(op, rewriter));
}
