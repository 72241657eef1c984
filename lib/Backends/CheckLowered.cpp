//===- CheckLowered.cpp - Report what a lowering skipped ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Stock conversions leave what they cannot convert, and say nothing. This
// reports the first op of each function that is not of the wanted dialect.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Passes.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTCHECKLOWEREDPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

/// Returns the first op in `root` that was not lowered. A cast is returned only
/// as a last resort, since it is mostly the symptom of another op.
static Operation *findLeftover(Operation *root, StringRef dialect) {
  Operation *leftover = nullptr;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    // OpenMP is lowered by the translation to LLVM IR.
    StringRef own = op->getName().getDialectNamespace();
    if (isa<ModuleOp>(op) || own == dialect ||
        (own == "omp" && dialect == "llvm"))
      return WalkResult::advance();
    bool isCast = isa<UnrealizedConversionCastOp>(op);
    if (!leftover || !isCast)
      leftover = op;
    return isCast ? WalkResult::advance() : WalkResult::interrupt();
  });
  return leftover;
}

/// Reports one op for each function, or other op directly inside `module`.
static LogicalResult checkLowered(ModuleOp module, StringRef dialect) {
  bool lowered = true;
  for (Operation &child : module.getOps()) {
    Operation *op = findLeftover(&child, dialect);
    if (!op)
      continue;
    lowered = false;
    InFlightDiagnostic error = emitError(op->getLoc());
    error << "cannot lower '" << op->getName() << "' to the '" << dialect
          << "' dialect";
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      error.attachNote() << "the calling convention may have no form for "
                         << function.getFunctionType();
  }
  return success(lowered);
}

namespace {
struct CheckLoweredPass
    : constmemref::impl::ConstCheckLoweredPassBase<CheckLoweredPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(checkLowered(getOperation(), dialect)))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace
