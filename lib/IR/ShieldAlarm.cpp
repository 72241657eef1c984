//===- ShieldAlarm.cpp - Typed IR that changes with no shield -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/ShieldAlarm.h"

#include "ConstMemRef/IR/ConstOps.h"

using namespace mlir;
using namespace mlir::constmemref;

ShieldAlarm &ShieldAlarm::get(MLIRContext *context) {
  return *context->getLoadedDialect<ConstDialect>()
              ->getRegisteredInterface<ShieldAlarm>();
}

/// Returns whether the verifier of `op` calls `ShieldAlarm::check`.
static bool callsAlarm(Operation *op) {
  return isa<BorrowOp, CastOp, LoadOp>(op);
}

static bool isFirstToCallAlarm(Operation *op, Operation *function) {
  Operation *first = nullptr;
  function->walk<WalkOrder::PreOrder>([&](Operation *each) {
    first = each;
    return callsAlarm(each) ? WalkResult::interrupt() : WalkResult::advance();
  });
  return first == op;
}

LogicalResult ShieldAlarm::compareFingerprint(Operation *op,
                                              bool acceptsNewFunction) {
  Operation *function = op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>();
  if (!function || !isFirstToCallAlarm(op, function))
    return success();
  OperationFingerPrint now(function);
  std::scoped_lock lock(mutex);
  auto [it, isNew] =
      fingerprints.try_emplace({function, function->getLoc()}, now);
  if (isNew ? acceptsNewFunction : it->second == now)
    return success();

  InFlightDiagnostic error = emitError(op->getLoc());
  error << "const types are not protected from passes in this context; call "
           "'wrapStockPasses' on each pass manager";
  error.attachNote() << "the context has an action handler other than the "
                        "shield's, as it does under '--log-actions-to', or "
                        "'registerConstCore' was not called";
  return error;
}

LogicalResult ShieldAlarm::check(Operation *op) {
  if (hasHandler()) {
    hasSkippedFunctions.store(true, std::memory_order_relaxed);
    return success();
  }
  if (isWrapped && !numPassesWithoutTypes)
    return success();
  // In a wrapped pipeline the fingerprints are taken anew for each pass.
  bool mayHaveChangedUnseen = hasSkippedFunctions && !isWrapped;
  return compareFingerprint(op, /*acceptsNewFunction=*/!mayHaveChangedUnseen);
}

LogicalResult ShieldAlarm::checkAllWereVerified(Operation *root) {
  if (hasHandler() || isWrapped)
    return success();
  WalkResult result = root->walk([&](Operation *op) -> WalkResult {
    return callsAlarm(op) ? compareFingerprint(op, /*acceptsNewFunction=*/false)
                          : success();
  });
  return failure(result.wasInterrupted());
}

void ShieldAlarm::acceptChanges() {
  if (hasHandler())
    return;
  std::scoped_lock lock(mutex);
  fingerprints.clear();
  hasSkippedFunctions = false;
}
