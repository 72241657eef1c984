//===- Verify.cpp - The --const-verify pass -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/Checker.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "IR/ShieldAlarm.h"
#include "Transforms/VerifyEachRequest.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTVERIFYPASS
#include "ConstMemRef/Transforms/Passes.h.inc"

namespace {
struct VerifyPass : impl::ConstVerifyPassBase<VerifyPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(
            ShieldAlarm::get(&getContext()).checkUnchanged(getOperation())) ||
        failed(checkRules()))
      signalPassFailure();
    markAllAnalysesPreserved();
    if (each)
      requestLaterChecks();
  }

  LogicalResult checkRules() {
    FailureOr<std::vector<Finding>> findings = checkProgram(getOperation());
    if (failed(findings))
      return failure();
    for (const Finding &finding : *findings)
      ++(finding.isError() ? numErrors : numWarnings);
    return emitFindings(*findings, strict);
  }

  void requestLaterChecks() {
    getAnalysis<VerifyEachRequest>().mode =
        strict ? CheckEach::Strict : CheckEach::Errors;
    if (ShieldAlarm::get(&getContext()).isProtected())
      return;
    emitError(getOperation()->getLoc())
        << "'each' cannot see the later passes, since the context has another "
           "action handler; call 'wrapStockPasses' on the pass manager";
    signalPassFailure();
  }
};
} // namespace
} // namespace mlir::constmemref
