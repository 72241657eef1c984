//===- PrintAnalysis.cpp - The --const-print-analysis pass ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Analysis/ConstAnalysis.h"
#include "ConstMemRef/Transforms/Passes.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTPRINTANALYSISPASS
#include "ConstMemRef/Transforms/Passes.h.inc"

namespace {
struct PrintAnalysisPass : impl::ConstPrintAnalysisPassBase<PrintAnalysisPass> {
  void runOnOperation() override {
    // In one piece, since a nested pass may run on several threads.
    llvm::buffer_ostream os(llvm::errs());
    getAnalysis<ConstAnalysis>().print(os);
    markAllAnalysesPreserved();
  }
};
} // namespace
} // namespace mlir::constmemref
