//===- Erase.cpp - Remove the const dialect -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Once the rules hold, const has done its work, and stock passes can take over:
//
//   @f(%c: !const.memref<4xf32>)          @f(%c: memref<4xf32>)
//     %m = const.borrow %c
//     %x = const.load %c[%i]        =>      %x = memref.load %c[%i]
//     %own = const.clone %c                 %own = memref.alloc()
//                                           memref.copy %c, %own
//
// Casts and borrows leave nothing behind, so const costs nothing at run time.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/Checker.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "IR/ShieldAlarm.h"
#include "Transforms/Erase/Facts.h"
#include "Transforms/Erase/OpErasure.h"
#include "Transforms/Erase/Premises.h"
#include "Transforms/Erase/ViewResults.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTERASEPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

static LogicalResult checkBufferized(Operation *root) {
  bool bufferized = true;
  root->walk([&](Operation *op) {
    if (!isa<FromTensorOp, ToTensorOp>(op))
      return;
    bufferized = false;
    InFlightDiagnostic error = emitError(op->getLoc());
    error << "cannot erase '" << op->getName()
          << "': no stock op keeps its meaning";
    error.attachNote() << "run '--const-bufferize' first";
  });
  return success(bufferized);
}

static LogicalResult eraseConst(Operation *root) {
  TypeEraser eraser;
  SmallVector<Operation *> replaced;
  root->walk([&](Operation *op) {
    if (isa_and_nonnull<ConstDialect>(op->getDialect()) ||
        isQualifierCast(op, eraser))
      replaced.push_back(op);
    markIfReturnsView(op);
  });
  WalkResult erased = root->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { return WalkResult(eraser.eraseIn(op)); });
  if (erased.wasInterrupted())
    return failure();
  // First to last, so that each use moves once along a chain of views.
  for (Operation *op : replaced)
    if (failed(replaceWithStockOp(op)))
      return emitError(op->getLoc()) << "cannot erase a view of itself";
  return success();
}

/// Only the shield keeps later passes from freeing a const result, or from
/// breaking the premise of a removed copy.
static LogicalResult checkRecordsAreWatched(Operation *root) {
  ShieldAlarm &alarm = ShieldAlarm::get(root->getContext());
  if (alarm.isProtected())
    return success();
  WalkResult result = root->walk([&](Operation *op) -> WalkResult {
    bool needsShield =
        op->getDiscardableAttr(kReturnsViewAttrName) || hasRemovedCopy(op);
    return needsShield ? alarm.checkProtected(op) : success();
  });
  return failure(result.wasInterrupted());
}

namespace {
struct ErasePass : constmemref::impl::ConstErasePassBase<ErasePass> {
  using Base::Base;

  void runOnOperation() override {
    Operation *root = getOperation();
    // Erasure must not drop an attribute that was never checked.
    if (failed(verifyUnregisteredFunctions(root)) ||
        failed(ShieldAlarm::get(&getContext()).checkUnchanged(root)) ||
        failed(enforcePremises(root)))
      return signalPassFailure();
    {
      ProgramAnalysis analysis(root);
      if (failed(emitFindings(checkAllRules(analysis), /*strict=*/false)) ||
          failed(checkBufferized(root)))
        return signalPassFailure();
      if (keepFacts)
        recordFacts(analysis);
    }
    if (failed(eraseConst(root)) || failed(checkRecordsAreWatched(root)))
      signalPassFailure();
  }
};
} // namespace
