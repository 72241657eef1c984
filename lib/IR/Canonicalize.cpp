//===- Canonicalize.cpp - Folders and canonicalization patterns -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The affine passes take `%m` and a const view of it for different buffers, so
// reads of the view are sent to `%m`. Any other use keeps the view, since it
// may be a violation that the checker has yet to report. A call must keep it
// too, so there a cast right before the call stands in for its read.
//
//===----------------------------------------------------------------------===//

#include "IR/Canonicalize.h"

#include "IR/AccessModel.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::constmemref;

OpFoldResult CastOp::fold(FoldAdaptor) {
  if (getSource().getType() == getType())
    return getSource() == getResult() ? Value() : getSource();

  Operation *producer = getSource().getDefiningOp();
  if (!isa_and_nonnull<CastOp, BorrowOp, memref::CastOp>(producer))
    return {};
  Value original = producer->getOperand(0);
  if (original == getResult() || !isCastable(original.getType(), getType()))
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

/// Returns the plain memref that `view` is a cast of, with equal elements.
static Value findPlainSource(Value view) {
  auto cast = view.getDefiningOp<CastOp>();
  if (!cast)
    return {};
  auto type = dyn_cast<BaseMemRefType>(cast.getSource().getType());
  if (!type ||
      type.getElementType() != cast.getType().getMemRefType().getElementType())
    return {};
  return cast.getSource();
}

/// Returns the ops that free `memref`, or the allocation that it is a view of.
static SmallVector<Operation *> findFrees(Value memref) {
  SmallVector<Operation *> frees;
  SmallPtrSet<Operation *, 4> seen;
  while (true) {
    for (Operation *user : memref.getUsers())
      if (isa<memref::DeallocOp, memref::ReallocOp>(user))
        frees.push_back(user);
    auto view = memref.getDefiningOp<ViewLikeOpInterface>();
    if (!view || view.getViewDest() != memref || !seen.insert(view).second)
      return frees;
    memref = view.getViewSource();
  }
}

/// Returns whether `op` surely runs after one of `frees`, which breaks C8.
static bool isAfterAny(ArrayRef<Operation *> frees, Operation *op) {
  return llvm::any_of(frees, [&](Operation *free) {
    Operation *ancestor = free->getBlock()->findAncestorOpInBlock(*op);
    return ancestor && free->isBeforeInBlock(ancestor);
  });
}

/// Returns whether `use`, and every use of a view made from it, only reads.
static bool onlyReads(OpOperand &use, ArrayRef<Operation *> frees,
                      AccessModel &model) {
  SmallVector<OpOperand *> pending = {&use};
  while (!pending.empty()) {
    OpOperand &next = *pending.pop_back_val();
    OperandAccess access = model.get(next);
    Value view = model.getSoleView(next, access);
    if (view && isa<BaseMemRefType>(view.getType())) {
      llvm::append_range(pending, llvm::make_pointer_range(view.getUses()));
      access.aliases.clear();
    }
    if (!access.onlyReads() || isAfterAny(frees, next.getOwner()))
      return false;
  }
  return true;
}

bool constmemref::redirectReads(BorrowOp borrow, RewriterBase &rewriter) {
  Value source = findPlainSource(borrow.getSource());
  auto global = borrow.getSource().getDefiningOp<GetGlobalOp>();
  if (!source && !global)
    return false;

  AccessModel model;
  SmallVector<Operation *> frees;
  if (source)
    frees = findFrees(source);
  SmallVector<OpOperand *> reads;
  for (OpOperand &use : borrow->getUses()) {
    // Only the affine passes gain from seeing a global as `memref.get_global`.
    bool wanted =
        source || use.getOwner()->getName().getDialectNamespace() == "affine";
    if (wanted && onlyReads(use, frees, model))
      reads.push_back(&use);
  }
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

bool constmemref::redirectRead(LoadOp load, RewriterBase &rewriter) {
  Value source = findPlainSource(load.getSource());
  if (!source || !isa<MemRefType>(source.getType()) ||
      isAfterAny(findFrees(source), load))
    return false;
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(load);
  rewriter.replaceOpWithNewOp<memref::LoadOp>(load, source, load.getIndices());
  return true;
}

LogicalResult LoadOp::canonicalize(LoadOp op, PatternRewriter &rewriter) {
  auto view = op.getSource().getDefiningOp<FromTensorOp>();
  if (!view)
    return success(redirectRead(op, rewriter));
  rewriter.replaceOpWithNewOp<tensor::ExtractOp>(op, view.getTensor(),
                                                 op.getIndices());
  return success();
}

bool constmemref::mayBeWrittenByAffineLoop(Value memref, size_t maxUsers) {
  for (Operation *user : memref.getUsers()) {
    if (maxUsers-- == 0)
      return true;
    if (isa<CastOp, memref::LoadOp, memref::DimOp>(user) ||
        user->getName().getStringRef() == "affine.load")
      continue;
    for (Operation *op = user; (op = op->getParentOp());)
      if (op->getName().getStringRef() == "affine.for")
        return true;
  }
  return false;
}

void CastOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  // Passes ask often, so the search is bounded.
  constexpr size_t kMaxUsers = 1024;
  if (isa<MemRefType>(getSource().getType()) &&
      mayBeWrittenByAffineLoop(getSource(), kMaxUsers))
    effects.emplace_back(MemoryEffects::Read::get(), &getSourceMutable());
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

LogicalResult CastOp::canonicalize(CastOp op, PatternRewriter &rewriter) {
  return success(moveNextToReaders(op, rewriter));
}
