//===- ShieldAlarm.h - Typed IR that changes with no shield ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A context has one action handler. If the host has taken it, the shield in
// lib/Shield never hears of a pass, and only the IR verifier still calls us. So
// the verifier of the const ops takes a fingerprint of their module, and
// reports a module that has changed since it was last verified:
//
//   parse, verify    fingerprint taken       parse, verify    fingerprint taken
//   some pass                                wrapStockPasses  the alarm is off
//   verify           it differs: error       some pass, under protection
//
// The first verification cannot be the error, since a host may parse its input
// before it builds its pass manager.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_SHIELDALARM_H
#define CONSTMEMREF_LIB_IR_SHIELDALARM_H

#include "mlir/IR/DialectInterface.h"
#include "mlir/IR/Operation.h"

#include <atomic>
#include <mutex>

namespace mlir::constmemref {

class ShieldAlarm : public DialectInterface::Base<ShieldAlarm> {
public:
  explicit ShieldAlarm(Dialect *dialect) : Base(dialect) {}

  /// The const dialect must be loaded.
  static ShieldAlarm &get(MLIRContext *context);

  /// Reports an error if the module around the const op `op` has changed with
  /// no shield. No other thread may be changing that module.
  LogicalResult checkModuleOf(Operation *op);

  /// Notes that the verifier has met const where it can take no fingerprint.
  void noteUnwatchedConst() { hasUnwatchedConst = true; }

  /// For a pass of ours that judges `root`. Reports an error unless `root` is
  /// known not to have changed with no shield. This catches const that is only
  /// in attributes, and a host that has turned the verifier off.
  LogicalResult checkUnchanged(Operation *root);

  /// Reports an error at `op` if later passes will run with no shield.
  LogicalResult checkProtected(Operation *op);

  /// Accepts the changes so far, which were made under protection.
  void acceptChanges();

  /// Returns whether the shield's action handler is the context's.
  bool hasHandler() const { return !handler.expired(); }
  bool isProtected() const { return hasHandler() || isWrapped; }

  /// It expires when the context drops the shield's action handler.
  std::weak_ptr<void> handler;
  /// The host has called `wrapStockPasses`. This stays set for good, since the
  /// host may change and verify IR between two pass managers.
  std::atomic<bool> isWrapped = false;
  /// How many passes are running without types. Such a pass may make a pass
  /// manager of its own, as a transform script does, and nobody wraps that one.
  std::atomic<unsigned> numPassesWithoutTypes = 0;

private:
  /// Returns whether `module` is as it was when last asked about, or nothing if
  /// this is the first time.
  std::optional<bool> compareFingerprint(Operation *module);

  std::atomic<bool> hasUnwatchedConst = false;
  /// No fingerprints are taken while the shield has the handler. If the host
  /// then displaces it, a module without one may already have changed.
  std::atomic<bool> hasSkippedModules = false;
  std::mutex mutex;
  /// The location tells apart two modules that get one address in turn.
  DenseMap<std::pair<Operation *, Location>, OperationFingerPrint> fingerprints;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_SHIELDALARM_H
