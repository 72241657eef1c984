//===- LegalizeReads.cpp - Read a local buffer without a cast -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function that has a buffer as a plain memref needs no const view to read
// it:
//
//   %c = const.cast %m
//   %x = const.load %c[%i]      =>      %x = memref.load %m[%i]
//
// Any use other than a read keeps the view, since it may be a violation that
// the checker has yet to report.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/ConstOps.h"
#include "IR/AccessModel.h"
#include "IR/Views.h"
#include "Transforms/Legalize.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::constmemref;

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

/// Returns whether `use`, and every use of a view made from it, only reads.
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
    if (!access.onlyReads() || isAfterAny(frees, next.getOwner(), dominance))
      return false;
  }
  return true;
}

void constmemref::redirectReads(BorrowOp borrow) {
  Value source = findDirectSource(borrow.getSource());
  if (!source)
    return;
  AccessModel model;
  DominanceInfo dominance;
  SmallVector<Operation *> frees = findFrees(source, model);
  SmallVector<OpOperand *> reads;
  for (OpOperand &use : borrow->getUses())
    if (onlyReads(use, frees, model, dominance))
      reads.push_back(&use);
  if (reads.empty())
    return;

  OpBuilder builder(borrow);
  if (source.getType() != borrow.getType())
    source = memref::CastOp::create(builder, borrow.getLoc(), borrow.getType(),
                                    source);
  for (OpOperand *use : reads)
    use->set(source);
}

void constmemref::redirectLoads(CastOp cast) {
  Value source = findDirectSource(cast);
  SmallVector<Operation *> loads(
      llvm::make_filter_range(cast->getUsers(), llvm::IsaPred<LoadOp>));
  if (loads.empty() || !source || !isa<MemRefType>(source.getType()))
    return;
  AccessModel model;
  DominanceInfo dominance;
  SmallVector<Operation *> frees = findFrees(source, model);
  llvm::erase_if(
      loads, [&](Operation *op) { return isAfterAny(frees, op, dominance); });

  for (Operation *load : loads) {
    IRRewriter rewriter(load);
    rewriter.replaceOpWithNewOp<memref::LoadOp>(
        load, source, load->getOperands().drop_front());
  }
}
