//===- Concurrency.h - Which ops may run at the same time -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_CONCURRENCY_H
#define CONSTMEMREF_LIB_ANALYSIS_CONCURRENCY_H

#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

/// Returns whether several threads may run the regions of `op` at once.
bool isParallel(Operation *op);

/// Orders the ops of one function, given which of them are asynchronous.
class Timeline {
public:
  /// Records `op` as asynchronous if it is known to be. Returns whether it is.
  bool addIfAsynchronous(Operation *op);

  /// Records a call whose callee may return with work still running.
  void addUnawaited(Operation *call) { waits[call] = nullptr; }

  /// Returns whether `op` or an op around it is asynchronous.
  bool isAsynchronous(Operation *op) const;

  /// Returns whether `op` may still be running when its function returns.
  bool mayOutliveFunction(Operation *op) const;

  /// Returns whether the asynchronous part of either op may overlap the other.
  bool mayOverlap(Operation *lhs, Operation *rhs) const;

private:
  Operation *findEnd(Operation *op, Block *block) const;

  /// For each asynchronous op, the op of its block that waits for it, if any.
  DenseMap<Operation *, Operation *> waits;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_CONCURRENCY_H
