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
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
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

namespace {
struct ExpandAllocaScopesPass
    : constmemref::impl::ConstExpandAllocaScopesPassBase<
          ExpandAllocaScopesPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<LLVM::LLVMDialect>();
  }

  void runOnOperation() override { getOperation()->walk(expand); }
};
} // namespace
