//===- Shield.h - Protects const from every pass of a context -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR sends each execution of a pass through the action handler of its
// context, whichever pass manager it is in. The shield is that handler. It puts
// a `PassRun` around the pass:
//
//   action ──► PassRun::prepare ──► the pass ──► PassRun::finish
//
// A context has one handler. If the host has taken it, `wrapStockPasses` makes
// the same two calls from a pass instrumentation, and `ShieldAlarm` tells a
// host that has done neither.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_SHIELD_H
#define CONSTMEMREF_LIB_SHIELD_SHIELD_H

#include "mlir/IR/DialectInterface.h"
#include "mlir/IR/DialectRegistry.h"

#include <mutex>

namespace mlir::constmemref {

class PassRun;

/// Makes each context install the shield when it loads the const dialect.
void registerShield(DialectRegistry &registry);

/// The passes that are running in one context. The const dialect owns it.
class Shield : public DialectInterface::Base<Shield> {
public:
  explicit Shield(Dialect *dialect) : Base(dialect) {}

  /// Loads the const dialect. The first call also takes the action handler of
  /// `context`, if nobody has.
  static Shield &getOrInstall(MLIRContext &context);

  /// Returns the innermost run on `op` or on an op around it, or null.
  PassRun *findRun(Operation *op);

  /// Makes `run`, which may be null, the innermost one on `op`.
  void setRun(Operation *op, PassRun *run);

private:
  /// Nested pipelines run on several threads.
  std::mutex mutex;
  DenseMap<Operation *, PassRun *> runs;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_SHIELD_H
