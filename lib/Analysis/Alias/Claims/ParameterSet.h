//===- ParameterSet.h - The parameters that a claim holds for -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A call may keep a claim only because its caller's own parameter has that
// claim, and in a recursive function that goes round in a circle:
//
//   func.func private @walk(%tree) { func.call @walk(%tree) }
//
// So each candidate is first assumed to have the claim, and is dropped once one
// of its calls fails under the assumptions that are left.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_PARAMETERSET_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_PARAMETERSET_H

#include "Analysis/Alias/Origins.h"

#include <deque>

namespace mlir::constmemref {

class ParameterSet {
public:
  /// What must hold for a parameter: at `site`, or for null at the calls that
  /// are out of sight.
  struct Obligation {
    const Function *function;
    unsigned index;
    const CallSite *site;

    Value getParameter() const { return function->op.getArgument(index); }
  };
  using IsMet = function_ref<bool(const Obligation &, Origins::GetOtherAccess)>;

  /// `claim` is what the members may assume of the other names of their memory.
  explicit ParameterSet(OtherAccess claim) : claim(claim) {}

  bool contains(Value parameter) const { return members.contains(parameter); }

  OtherAccess getOtherAccess(Value parameter) const {
    return contains(parameter) ? claim : OtherAccess::Unknown;
  }

  /// Adds a parameter, with an obligation for each call that may run
  /// `function`.
  void addCandidate(const Function &function, unsigned index,
                    const CallGraph &callGraph) {
    members.insert(function.op.getArgument(index));
    for (const CallSite *site : callGraph.findPossibleCalls(function))
      addObligation({&function, index, site});
  }

  void addObligation(Obligation obligation) { pending.push_back(obligation); }

  /// Drops each member that has an unmet obligation, and checks again the
  /// obligations that have relied on that member.
  void dropRefuted(IsMet isMet) {
    DenseMap<Value, SmallVector<Obligation, 1>> dependents;
    for (; !pending.empty(); pending.pop_front()) {
      Obligation obligation = pending.front();
      auto assume = [&](Value other) {
        if (contains(other))
          dependents[other].push_back(obligation);
        return getOtherAccess(other);
      };
      Value parameter = obligation.getParameter();
      if (!contains(parameter) || isMet(obligation, assume))
        continue;
      members.erase(parameter);
      llvm::append_range(pending, dependents.lookup(parameter));
    }
  }

private:
  OtherAccess claim;
  DenseSet<Value> members;
  std::deque<Obligation> pending;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_PARAMETERSET_H
