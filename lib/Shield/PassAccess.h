//===- PassAccess.h - What MLIR keeps to a pass itself --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The shield acts on behalf of a pass: it fails it, and clears the analyses
// that were computed for the program in its other form. MLIR makes those
// members protected. A pointer to such a member, taken in a derived class,
// reaches them.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_PASSACCESS_H
#define CONSTMEMREF_LIB_SHIELD_PASSACCESS_H

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::constmemref {

class PassAccess : Pass {
public:
  static bool canRunOn(const Pass &pass, Operation *op) {
    bool (Pass::*canScheduleOn)(RegisteredOperationName) const =
        &PassAccess::canScheduleOn;
    return (pass.*canScheduleOn)(*op->getRegisteredInfo());
  }

  // The others need `pass` to be running.

  static void fail(Pass &pass) { (pass.*&PassAccess::signalPassFailure)(); }

  static bool hasFailed(Pass &pass) {
    return (pass.*&PassAccess::getPassState)().irAndPassFailed.getInt();
  }

  static AnalysisManager getAnalyses(Pass &pass) {
    return (pass.*&PassAccess::getAnalysisManager)();
  }

  /// Returns whether the pass has said that it left the IR as it was.
  static bool hasPreservedAll(Pass &pass) {
    return (pass.*&PassAccess::getPassState)().preservedAnalyses.isAll();
  }

  /// Says so on behalf of the pass, which spares the IR verifier.
  static void preserveAll(Pass &pass) {
    (pass.*&PassAccess::markAllAnalysesPreserved)();
  }

  /// Keeps a cached analysis alive beyond the end of the pass.
  template <typename Analysis>
  static void preserve(Pass &pass) {
    (pass.*&PassAccess::getPassState)()
        .preservedAnalyses.template preserve<Analysis>();
  }
};

/// Moves the passes out of `pm`, which can otherwise only be appended to.
inline std::vector<std::unique_ptr<Pass>> takePasses(OpPassManager &pm) {
  // The iterator gives the pass, and hides the pointer that owns it.
  struct Owner : OpPassManager::pass_iterator {
    std::unique_ptr<Pass> &get() const { return *wrapped(); }
  };
  std::vector<std::unique_ptr<Pass>> passes;
  for (auto it = pm.begin(); it != pm.end(); ++it)
    passes.push_back(std::move(Owner{it}.get()));
  pm.clear();
  return passes;
}

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_PASSACCESS_H
