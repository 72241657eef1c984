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

// Unlike `verify`, this hook runs only when a whole module is verified. So no
// pass is running inside that module.

LogicalResult CastOp::verifySymbolUses(SymbolTableCollection &) {
  return ShieldAlarm::get(getContext()).checkModuleOf(*this);
}

LogicalResult LoadOp::verifySymbolUses(SymbolTableCollection &) {
  return ShieldAlarm::get(getContext()).checkModuleOf(*this);
}

/// Returns the first op directly in `module` that calls `checkModuleOf`, or
/// null.
static Operation *findFirstWatcher(Operation *module) {
  Operation *first = nullptr;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op != module && op->hasTrait<OpTrait::SymbolTable>())
      return WalkResult::skip();
    if (!isa<BorrowOp, CastOp, LoadOp>(op))
      return WalkResult::advance();
    first = op;
    return WalkResult::interrupt();
  });
  return first;
}

static LogicalResult raiseAlarm(Operation *op) {
  InFlightDiagnostic error = emitError(op->getLoc());
  error << "const types are not protected from passes in this context; call "
           "'wrapStockPasses' on each pass manager";
  error.attachNote() << "the context has an action handler other than the "
                        "shield's, as it does under '--log-actions-to', or "
                        "'registerConstCore' was not called";
  return error;
}

std::optional<bool> ShieldAlarm::compareFingerprint(Operation *module) {
  OperationFingerPrint now(module);
  std::scoped_lock lock(mutex);
  auto [it, isNew] = fingerprints.try_emplace({module, module->getLoc()}, now);
  return isNew ? std::nullopt : std::optional(it->second == now);
}

LogicalResult ShieldAlarm::checkModuleOf(Operation *op) {
  if (hasHandler()) {
    hasSkippedModules.store(true, std::memory_order_relaxed);
    return success();
  }
  Operation *module = op->getParentWithTrait<OpTrait::SymbolTable>();
  if ((isWrapped && !numPassesWithoutTypes) || findFirstWatcher(module) != op)
    return success();
  // In a wrapped pipeline the fingerprints are taken anew for each pass.
  bool mayHaveChangedUnseen = hasSkippedModules && !isWrapped;
  return compareFingerprint(module).value_or(!mayHaveChangedUnseen)
             ? success()
             : raiseAlarm(op);
}

LogicalResult ShieldAlarm::checkUnchanged(Operation *root) {
  if (isProtected())
    return success();
  bool isKnownGood = findFirstWatcher(root)
                         ? compareFingerprint(root).value_or(false)
                         : !hasUnwatchedConst;
  return isKnownGood ? success() : raiseAlarm(root);
}

LogicalResult ShieldAlarm::checkProtected(Operation *op) {
  return isProtected() ? success() : raiseAlarm(op);
}

void ShieldAlarm::acceptChanges() {
  if (hasHandler())
    return;
  std::scoped_lock lock(mutex);
  fingerprints.clear();
  hasSkippedModules = false;
}
