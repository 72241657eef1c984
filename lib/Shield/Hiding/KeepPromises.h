//===- KeepPromises.h - Attributes through a pass that sees types ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A const type survives any pass that can see it, but an attribute does not. A
// pass drops `const.allow` when it rebuilds or inlines an op, and the inliner
// drops `const.readonly` with the function.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_HIDING_KEEPPROMISES_H
#define CONSTMEMREF_LIB_SHIELD_HIDING_KEEPPROMISES_H

#include "IR/Access/AccessModel.h"
#include "Shield/Hiding/Records.h"

namespace mlir::constmemref {

/// Tags each op in `root` that is under a waiver. A waiver on `root` itself
/// stays where it is, whatever a pass does, and needs no tags.
void recordWaivers(Operation *root, Records &records);

/// Puts a waiver on each op in `root` that stems from a waived one, unless it
/// is still under one.
void restoreWaivers(Operation *root, const Records &records);

/// Waives all of an op for as long as it lives. That keeps the IR verifier from
/// judging a borrow while the program is in a passing state.
class TemporaryWaiver {
public:
  explicit TemporaryWaiver(Operation *op);
  TemporaryWaiver(const TemporaryWaiver &) = delete;
  ~TemporaryWaiver();

private:
  /// Null if the op had a waiver of its own.
  Operation *waived = nullptr;
};

/// Makes each violation of a read-only attribute outlast that attribute, by
/// saying the same with types:
///
///   @f(%m {const.readonly})          @f(%m {const.readonly})
///                              =>      %b = const.borrow (const.cast %m)
///     memref.store %x, %m[]            memref.store %x, %b[]
///
/// If nothing writes the argument, dropping the attribute hides no error, and
/// it is left alone. Returns whether the IR has changed.
bool spellOutViolations(Operation *root);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_HIDING_KEEPPROMISES_H
