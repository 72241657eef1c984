//===- Reads.cpp - Read a local buffer without a cast ---------------------===//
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
#include "IR/Access/AccessModel.h"
#include "IR/Access/Views.h"
#include "Transforms/Legalize/Legalize.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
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

/// Returns whether `use`, and every use of a view made from it, only reads.
static bool onlyReads(OpOperand &use,
                      const DenseSet<Operation *> &usesAfterFree,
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
    if (!access.onlyReads() || usesAfterFree.contains(next.getOwner()))
      return false;
  }
  return true;
}

void constmemref::redirectReads(BorrowOp borrow,
                                const DenseSet<Operation *> &usesAfterFree) {
  Value source = findDirectSource(borrow.getSource());
  if (!source)
    return;
  AccessModel model;
  SmallVector<OpOperand *> reads;
  for (OpOperand &use : borrow->getUses())
    if (onlyReads(use, usesAfterFree, model))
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

void constmemref::redirectLoads(CastOp cast,
                                const DenseSet<Operation *> &usesAfterFree) {
  Value source = findDirectSource(cast);
  SmallVector<Operation *> loads(
      llvm::make_filter_range(cast->getUsers(), llvm::IsaPred<LoadOp>));
  if (loads.empty() || !source || !isa<MemRefType>(source.getType()))
    return;
  llvm::erase_if(loads,
                 [&](Operation *op) { return usesAfterFree.contains(op); });

  for (Operation *load : loads) {
    IRRewriter rewriter(load);
    rewriter.replaceOpWithNewOp<memref::LoadOp>(
        load, source, load->getOperands().drop_front());
  }
}
