//===- VerifyEach.h - Which pass broke a rule? ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rules concern the whole program, but a nested pass runs while other
// threads change the other functions. So this keeps a *shadow*, a private copy
// of the program, and records each function after each nested pass:
//
//                     pass A       pass B
//   @f in the shadow  version 1    version 2
//   @g in the shadow  version 1    version 2
//
// Each new version is checked at once, to stop the pipeline early. When the
// nested pipeline ends, the versions are *replayed* column by column. That
// finds the first guilty pass, however the threads were scheduled.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_VERIFYEACH_H
#define CONSTMEMREF_LIB_SHIELD_VERIFYEACH_H

#include "ConstMemRef/IR/Finding.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Pass/Pass.h"
#include "llvm/ADT/MapVector.h"

#include <deque>
#include <mutex>

namespace mlir::constmemref {

/// Checks one pass of the outermost pipeline. It is told of that pass, and of
/// all that run inside it, on any thread.
class VerifyEach {
public:
  VerifyEach(Pass &outermost, Operation *root, bool strict)
      : outermost(outermost), root(root), strict(strict) {}

  /// Reports an error if the input is broken already.
  LogicalResult beforePass(Pass &pass, Operation *op);

  /// Fails if `pass` has broken a rule. The IR must be valid.
  LogicalResult afterPass(Pass &pass, Operation *op);

  /// With `isReported`, the shield has failed the pass, and has said why.
  void afterFailedPass(Pass &pass, Operation *op, bool isReported);

private:
  /// One op of the shadow, and the contents that it does not have just now.
  struct Version {
    Operation *slot;
    OwningOpRef<Operation *> other;
  };

  bool isOutermost(Pass &pass, Operation *op) const {
    return &pass == &outermost && op == root;
  }
  std::vector<Finding> findViolations(Operation *op) const;
  bool isBroken(Operation *op) const { return !findViolations(op).empty(); }
  /// Reports the violations in `op` and names `pass`, if there are any.
  LogicalResult checkAndBlame(Operation *op, const Pass &pass);
  void blame(const Pass &pass);
  bool isPartOfAnotherPass(Operation *op);
  LogicalResult checkNested(Pass &pass, Operation *op);
  const Pass *replay();

  Pass &outermost;
  Operation *root;
  bool strict;

  std::mutex mutex;
  /// The input of the outermost pass had a violation.
  bool wasBroken = false;
  /// A nested pass was failed, and it remains to say which one is guilty.
  bool stoppedEarly = false;
  /// The shield has named the guilty pass already.
  bool isBlamed = false;

  // These are used only if the outermost pass is a nested pipeline.
  OwningOpRef<Operation *> shadow;
  SymbolTableCollection shadowSymbols;
  DenseMap<Operation *, Operation *> shadowOf;
  /// The nested pass that is running on each op.
  DenseMap<Operation *, Pass *> running;
  std::deque<Version> history;
  llvm::MapVector<const Pass *, SmallVector<Version *>> versionsByPass;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_VERIFYEACH_H
