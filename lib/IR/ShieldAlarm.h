//===- ShieldAlarm.h - Typed IR that changes with no shield ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A context has one action handler. If the host has taken it, the shield in
// lib/Shield never hears of a pass, and only the IR verifier still calls us.
// So the verifier of the const ops remembers a fingerprint of each function,
// and reports a function that has changed since it was last verified:
//
//   parse, verify    @f is remembered        parse, verify    @f is remembered
//   some pass                                wrapStockPasses  the alarm is off
//   verify           @f differs: error       some pass, under protection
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

  /// Reports an error if the function around the const op `op` has changed
  /// with no shield.
  LogicalResult check(Operation *op);

  /// Reports an error if a function in `root` has changed with no shield, or
  /// was never checked. This catches a host that has turned the verifier off.
  LogicalResult checkAllWereVerified(Operation *root);

  /// Accepts the changes so far, which were made under protection.
  void acceptChanges();

  /// Returns whether the shield's action handler is the context's.
  bool hasHandler() const { return !handler.expired(); }

  /// It expires when the context drops the shield's action handler.
  std::weak_ptr<void> handler;
  /// The host has called `wrapStockPasses`. This stays set for good, since the
  /// host may change and verify IR between two pass managers.
  std::atomic<bool> isWrapped = false;
  /// How many passes are running without types. Such a pass may make a pass
  /// manager of its own, as a transform script does, and nobody wraps that one.
  std::atomic<unsigned> numPassesWithoutTypes = 0;

private:
  LogicalResult compareFingerprint(Operation *op, bool acceptsNewFunction);

  /// No fingerprints are taken while the shield has the handler. If the host
  /// then displaces it, a function without one may already have changed.
  std::atomic<bool> hasSkippedFunctions = false;
  std::mutex mutex;
  /// The location tells apart two functions that get one address in turn.
  DenseMap<std::pair<Operation *, Location>, OperationFingerPrint> fingerprints;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_SHIELDALARM_H
