//===- Exclusivity.h - Has an argument no other name? ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A parameter is *exclusive* if this holds during each call: if anyone writes
// its memory, then every access to that memory goes through the parameter. That
// is LLVM's `noalias`. Let @add(%x, %y, %z) read %x and %y, and write %z:
//
//   func.call @add(%a, %a, %out)      all are exclusive, since %a is only read
//   func.call @add(%a, %b, %a)        only %y is
//
// So a parameter must have no other writer, and if it is written, no other
// reader. Nor may it be freed, since the allocator would hand it out again.
//
// Each thread counts as a call of its own. Threads that never synchronize
// cannot touch each other's bytes without a data race, so they may share a
// written buffer. With a barrier, a fence or an atomic between them, they may
// not. A barrier that ends an `omp.parallel` orders nothing inside it, and does
// not count.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_EXCLUSIVITY_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_EXCLUSIVITY_H

#include "Analysis/Alias/Claims/Conflicts.h"
#include "Analysis/Alias/Claims/Footprint.h"
#include "Analysis/Alias/Claims/ParameterSet.h"

namespace mlir::constmemref {

/// Something that the function itself does, and that no exclusive parameter
/// allows.
struct Misuse {
  Operation *op;
  /// Completes a sentence that starts with the op, and calls the memory "it".
  StringRef reason;
  bool isCertain;
};

/// Returns where `function` frees a parameter. That is the only misuse which is
/// certain, and it needs far less analysis than the others.
std::optional<Misuse> findFreeOfParameter(FlowAnalysis &flow,
                                          const Function &function,
                                          unsigned index);

class Exclusivity {
public:
  Exclusivity(FlowAnalysis &flow, Origins &origins, const Changes &changes,
              const ExecutionOrder &order);

  std::optional<Misuse> findMisuse(const Function &function, unsigned index);

  /// Returns an op at which the function's own threads may synchronize.
  Operation *findSynchronization(const Function &function);

  /// Returns a conflict of argument `index` at a call of `callee`.
  std::optional<Conflict> findConflict(const CallSite &site,
                                       const Function &callee, unsigned index,
                                       Origins::GetOtherAccess getOtherAccess);

  /// Returns the parameters of definitions that are proved exclusive, from
  /// their calls and from the promises that nothing speaks against.
  const ParameterSet &getParameters() const { return exclusive; }

  Footprint findFootprint(const Function &function) {
    return footprints.find(function);
  }

private:
  bool isWritten(const Function &function, unsigned index);
  bool isImpliedByPromises(const Function &function, unsigned index,
                           Origins::GetOtherAccess getOtherAccess);
  void addCandidates(const Function &function);
  void findParameters();

  FlowAnalysis &flow;
  const Origins &origins;
  const Changes &changes;
  const ExecutionOrder &order;
  Changes reads;
  ConflictFinder writers, readers;
  Footprints footprints;
  DenseMap<const Function *, Operation *> synchronizations;
  ParameterSet exclusive{OtherAccess::Exclusive};
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_EXCLUSIVITY_H
