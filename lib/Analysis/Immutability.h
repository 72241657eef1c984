//===- Immutability.h - Who else may write an argument? -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A parameter has *no other writer* if no call has a conflict for it; see
// Conflicts.h. If it is also read-only, then nobody changes it. That is one
// half of `const.immutable`; `Validity` is the other.
//
// Checking the attribute (C7), inferring it and exporting it all ask here.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_IMMUTABILITY_H
#define CONSTMEMREF_LIB_ANALYSIS_IMMUTABILITY_H

#include "Analysis/Conflicts.h"

namespace mlir::constmemref {

class Immutability {
public:
  Immutability(FlowAnalysis &flow, const Origins &origins,
               const Changes &changes, const ExecutionOrder &order);

  /// Returns a conflict of argument `index` at a call of `callee`. It trusts
  /// the promises on the caller's own parameters, so that a broken promise is
  /// reported only once.
  std::optional<Conflict> findConflict(const CallSite &site,
                                       const Function &callee, unsigned index);

  /// Returns whether no call in the program has a conflict for an argument. It
  /// trusts a promise on a caller's parameter only if no call of that caller
  /// has a conflict.
  bool holdsAtEveryCall(const Function &function, unsigned index);

  /// Returns whether no call has a conflict for a parameter, and its callers
  /// are all known or have promised so.
  bool hasNoOtherWriter(Value parameter) const {
    return withoutOtherWriter.contains(parameter);
  }
  OtherAccess getOtherAccess(Value parameter) const {
    return hasNoOtherWriter(parameter) ? OtherAccess::NoOtherWriter
                                       : OtherAccess::Unknown;
  }

private:
  void findParameters();
  bool holdsAtEveryCall(const Function &function, unsigned index,
                        Origins::GetOtherAccess getOtherAccess);

  const CallGraph &callGraph;
  const Changes &changes;
  ConflictFinder writers;
  DenseSet<Value> withoutOtherWriter;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_IMMUTABILITY_H
