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
#include "IR/Conditions.h"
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

/// Returns the ops that free the allocation behind `memref`, through any view.
static SmallVector<Operation *> findFrees(Value memref, AccessModel &model) {
  // Each cast asks anew, so the search is bounded.
  constexpr unsigned kMaxSteps = 4096;
  unsigned steps = 0;
  for (; steps < kMaxSteps / 2; ++steps) {
    Operation *op = memref.getDefiningOp();
    if (!op || !op->getNumOperands() ||
        !isa<BaseMemRefType>(op->getOperand(0).getType()) ||
        model.getSoleView(op->getOpOperand(0),
                          model.get(op->getOpOperand(0))) != memref)
      break;
    memref = op->getOperand(0);
  }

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

/// Returns whether `block` is reached only by a straight path from `earlier`.
static bool followsBlock(Block *block, Block *earlier) {
  for (unsigned step = 0; block && block != earlier && step < kMaxBlocksToFree;
       ++step)
    block = block->getSinglePredecessor();
  return block == earlier;
}

/// Returns whether `op` may be found to run after one of `frees`, against C8.
static bool isAfterAny(ArrayRef<Operation *> frees, Operation *op) {
  return llvm::any_of(frees, [&](Operation *free) {
    Operation *ancestor = free->getParentRegion()->findAncestorOpInRegion(*op);
    if (!ancestor)
      return false;
    Block *block = ancestor->getBlock();
    if (block == free->getBlock())
      return free->isBeforeInBlock(ancestor);
    return followsBlock(block, free->getBlock());
  });
}

/// Returns whether `use`, and every use of a view made from it, only reads. A
/// waived write counts too: left behind, it would go by another name than the
/// reads.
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
    if (model.isWaived(next.getOwner()))
      access.writes = false;
    if (!access.onlyReads() || isAfterAny(frees, next.getOwner()))
      return false;
  }
  return true;
}

bool constmemref::redirectReads(BorrowOp borrow, RewriterBase &rewriter) {
  Value source = findPlainSource(borrow.getSource());
  auto global = borrow.getSource().getDefiningOp<GetGlobalOp>();
  // Only the affine passes gain from seeing a global as `memref.get_global`.
  if (!source &&
      !(global && llvm::any_of(borrow->getUsers(), [](Operation *user) {
          return user->getName().getDialectNamespace() == "affine";
        })))
    return false;

  AccessModel model;
  SmallVector<Operation *> frees;
  if (source)
    frees = findFrees(source, model);
  SmallVector<OpOperand *> reads;
  for (OpOperand &use : borrow->getUses())
    if (onlyReads(use, frees, model))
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
  Value source = findPlainSource(cast);
  SmallVector<Operation *> loads(
      llvm::make_filter_range(cast->getUsers(), llvm::IsaPred<LoadOp>));
  if (loads.empty() || !source || !isa<MemRefType>(source.getType()))
    return false;
  AccessModel model;
  SmallVector<Operation *> frees = findFrees(source, model);
  llvm::erase_if(loads, [&](Operation *op) { return isAfterAny(frees, op); });

  OpBuilder::InsertionGuard guard(rewriter);
  for (Operation *load : loads) {
    rewriter.setInsertionPoint(load);
    rewriter.replaceOpWithNewOp<memref::LoadOp>(
        load, source, load->getOperands().drop_front());
  }
  return !loads.empty();
}

LogicalResult LoadOp::canonicalize(LoadOp op, PatternRewriter &rewriter) {
  auto view = op.getSource().getDefiningOp<FromTensorOp>();
  if (!view)
    return failure();
  rewriter.replaceOpWithNewOp<tensor::ExtractOp>(op, view.getTensor(),
                                                 op.getIndices());
  return success();
}

/// Returns whether an op in an affine loop may write `memref` itself. The
/// answer is yes if it has more than `maxUsers` users.
static bool mayBeWrittenByAffineLoop(Value memref, size_t maxUsers = SIZE_MAX) {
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

/// If an affine loop may write the source of `cast`, puts a copy of the cast
/// right before each op that reads through it.
static bool moveNextToReaders(CastOp cast, RewriterBase &rewriter) {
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
