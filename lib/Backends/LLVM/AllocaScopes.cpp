//===- AllocaScopes.cpp - --const-expand-alloca-scopes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A `memref.alloca_scope` must have one block, so the loops in it cannot become
// branches. `--convert-scf-to-openmp` puts one around each loop body.
//
//   memref.alloca_scope { body }   =>   stacksave; body; stackrestore
//
// A loop ends the scope of its allocations too, but the stock lowering forgets
// that, and `--convert-vector-to-scf` allocates in the innermost loop. So those
// allocations move out of their loops.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTEXPANDALLOCASCOPESPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;

static void expand(memref::AllocaScopeOp scope) {
  IRRewriter rewriter(scope);
  Block &body = scope.getBodyRegion().front();
  Operation *exit = body.getTerminator();
  // The lowering of many ops allocates. LLVM removes the two where none does.
  Value saved = LLVM::StackSaveOp::create(
      rewriter, scope.getLoc(), LLVM::LLVMPointerType::get(scope.getContext()));
  rewriter.setInsertionPoint(exit);
  LLVM::StackRestoreOp::create(rewriter, scope.getLoc(), saved);
  rewriter.inlineBlockBefore(&body, scope);
  rewriter.replaceOp(scope, exit->getOperands());
  rewriter.eraseOp(exit);
}

/// Returns whether `buffer` and its views are only read and written, so that
/// none of them outlives an iteration.
static bool isOnlyAccessed(Value buffer) {
  SmallVector<Value> views = {buffer};
  while (!views.empty()) {
    Value view = views.pop_back_val();
    for (Operation *user : view.getUsers()) {
      if (isa<ViewLikeOpInterface>(user))
        views.push_back(user->getResult(0));
      else if (llvm::count(user->getOperands(), view) > 1 ||
               (!hasEffect<MemoryEffects::Read>(user, view) &&
                !hasEffect<MemoryEffects::Write>(user, view)))
        return false;
    }
  }
  return true;
}

static void moveOutOfLoops(memref::AllocaOp alloca) {
  // The lowering runs all loops of `scf` on one thread.
  bool isInLoop = false;
  Block *block = alloca->getBlock();
  for (; isa_and_nonnull<scf::SCFDialect>(block->getParentOp()->getDialect());
       block = block->getParentOp()->getBlock())
    isInLoop |= isa<LoopLikeOpInterface>(block->getParentOp()) ||
                block->isReachable(block);
  if (!alloca->getNumOperands() && isOnlyAccessed(alloca) &&
      (isInLoop || (!block->isEntryBlock() && block->isReachable(block))))
    alloca->moveBefore(&block->getParent()->front().front());
}

namespace {
struct ExpandAllocaScopesPass
    : constmemref::impl::ConstExpandAllocaScopesPassBase<
          ExpandAllocaScopesPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<LLVM::LLVMDialect>();
  }

  void runOnOperation() override {
    getOperation()->walk(moveOutOfLoops);
    getOperation()->walk(expand);
  }
};
} // namespace
