//===- Minimize.cpp - Removing the spare casts ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Retyping leaves a borrow in each function and a cast at each call. Most of
// them cancel out, also across control flow:
//
//   %m = const.borrow %c
//   %n = const.borrow %d
//   %e = arith.select %p, %m, %n     =>     %e = arith.select %p, %c, %d
//   func.call @f(const.cast %e)             func.call @f(%e)
//
//===----------------------------------------------------------------------===//

#include "Transforms/Legalize/Legalize.h"

#include "Analysis/Flow/Queries.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/Access/Views.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::constmemref;

//===----------------------------------------------------------------------===//
// Const through control flow
//===----------------------------------------------------------------------===//

void constmemref::retypeMerges(FlowAnalysis &flow) {
  for (const MergeGroup &group : findMergesOfBorrows(flow)) {
    for (Value value : group.values)
      value.setType(addConst(value.getType()));
    // An operand that feeds two values is listed twice.
    for (OpOperand *use : group.borrows)
      if (auto borrow = use->get().getDefiningOp<BorrowOp>())
        use->set(borrow.getSource());
  }
}

//===----------------------------------------------------------------------===//
// Casts and borrows
//===----------------------------------------------------------------------===//

/// Looks through the casts and borrows before `cast`. Unlike the folder it
/// leaves `memref.cast` alone, so that erasure gives back the original program.
static bool foldCast(CastOp cast) {
  bool changed = false;
  if (Value earlier = findEarlierSource(cast, isConstCast)) {
    // In a cycle of casts there would always be an earlier source.
    Operation *first = skipViews(earlier, isConstCast).getDefiningOp();
    if (first && isConstCast(first))
      return false;
    cast.getSourceMutable().assign(earlier);
    changed = true;
  }
  if (cast.getSource().getType() == cast.getType() &&
      cast.getSource() != cast) {
    cast.replaceAllUsesWith(cast.getSource());
    changed = true;
  }
  return changed;
}

void constmemref::foldCasts(Operation *root) {
  SetVector<Operation *> bypassed;
  root->walk([&](CastOp cast) {
    Operation *producer = cast.getSource().getDefiningOp();
    if (!foldCast(cast))
      return;
    if (producer && isConstCast(producer))
      bypassed.insert(producer);
    bypassed.insert(cast);
  });
  for (Operation *op : llvm::reverse(bypassed))
    if (op->use_empty())
      op->erase();
}

/// Folds, merges and erases casts and borrows. Returns those that remain.
static std::vector<Operation *> simplifyCasts(Operation *root) {
  std::vector<Operation *> ops;
  root->walk([&](Operation *op) {
    if (isa<CastOp, BorrowOp>(op))
      ops.push_back(op);
  });

  for (bool changed = true; std::exchange(changed, false);) {
    // The result type tells a cast from a borrow.
    DenseMap<std::pair<Value, Type>, Operation *> first;
    for (Operation *op : ops) {
      if (auto cast = dyn_cast<CastOp>(op))
        changed |= foldCast(cast);
      if (op->use_empty() || !op->getAttrs().empty())
        continue;
      Value source = op->getOperand(0);
      auto [it, isFirst] =
          first.try_emplace({source, op->getResult(0).getType()}, op);
      if (isFirst)
        continue;
      // Right after their source, one op can serve for both.
      if (Operation *producer = source.getDefiningOp())
        it->second->moveAfter(producer);
      else
        it->second->moveBefore(&source.getParentBlock()->front());
      op->replaceAllUsesWith(it->second);
      changed = true;
    }
    for (Operation *&op : llvm::reverse(ops))
      if (op->use_empty())
        std::exchange(op, nullptr)->erase();
    llvm::erase(ops, nullptr);
  }
  return ops;
}

void constmemref::removeSpareCasts(Operation *root) { simplifyCasts(root); }

void constmemref::minimizeCasts(Operation *root,
                                const DenseSet<Operation *> &usesAfterFree) {
  std::vector<Operation *> ops = simplifyCasts(root);
  // Each borrow now has a source of its own, which keeps this linear.
  for (Operation *op : ops)
    if (auto borrow = dyn_cast<BorrowOp>(op))
      redirectReads(borrow, usesAfterFree);
    else
      redirectLoads(cast<CastOp>(op), usesAfterFree);
  for (Operation *op : llvm::reverse(ops))
    if (op->use_empty())
      op->erase();
}
