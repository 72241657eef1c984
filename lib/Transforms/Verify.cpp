//===- Verify.cpp - The --const-verify pass -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Analysis/Checker.h"
#include "ConstMemRef/Transforms/Passes.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTVERIFYPASS
#include "ConstMemRef/Transforms/Passes.h.inc"

namespace {
struct VerifyPass : impl::ConstVerifyPassBase<VerifyPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(verifyConstRules(getOperation(), strict)))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace
} // namespace mlir::constmemref
