//===- Immutability.h - Who else may write an argument? -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A parameter is *exclusive* if, during a call, its memory is changed by no
// other name than the parameter itself. If it is also read-only, then nobody
// changes it. That is one half of `const.immutable`; `Validity` is the other.
// A call has a *conflict* if the parameter may not be exclusive there:
//
//   func.call @copy(%a, %a)             the callee writes its other argument
//
//   func.call @save(%global)            the callee writes that global
//
//   async.execute { linalg.fill outs(%a) }
//   func.call @read(%a)                 the fill may still be running
//
// Checking the attribute (C7), inferring it and exporting it all ask here.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_IMMUTABILITY_H
#define CONSTMEMREF_LIB_ANALYSIS_IMMUTABILITY_H

#include "Analysis/ChangeIndex.h"
#include "Analysis/Distinctness.h"
#include "Analysis/ExecutionOrder.h"

namespace mlir::constmemref {

/// A way in which an argument may change during a call.
struct Conflict {
  enum Kind : uint8_t {
    /// The call also passes it where it may be written.
    OtherArgument,
    /// The callee may reach it without being given it.
    Callee,
    /// `op` may run at the same time.
    Concurrent,
  };
  Kind kind;
  Operation *op;
  /// The other operand, for `OtherArgument`.
  uint32_t operand;
  /// The two are known to overlap.
  bool isCertain;
};

class Immutability {
public:
  Immutability(FlowAnalysis &flow, const Origins &origins,
               const Changes &changes, const ExecutionOrder &order);

  /// Returns a conflict of argument `index` at a call of `callee`. It trusts
  /// `const.immutable` on the caller's own parameters, so that a broken
  /// promise is reported only once.
  std::optional<Conflict> findConflict(const CallSite &site,
                                       const Function &callee, unsigned index);

  /// Returns whether no call in the program has a conflict for an argument. It
  /// trusts `const.immutable` on a caller's parameter only if no call of that
  /// caller has a conflict.
  bool holdsAtEveryCall(const Function &function, unsigned index);

  /// Returns whether no call has a conflict for a parameter, and its callers
  /// are all known or have promised `const.immutable`.
  bool isExclusive(Value parameter) const {
    return exclusive.contains(parameter);
  }

private:
  using IsExclusive = Origins::IsExclusive;

  const ChangeIndex &getIndexOf(const Function *function);
  const ChangeIndex &getIndexOf(Operation *parallel, const Function *function);
  void findExclusiveParameters();
  bool mayBeWidened(Value value);
  std::optional<Conflict> findConflictOfOperands(const CallSite &site,
                                                 OpOperand &use,
                                                 IsExclusive isExclusive);
  Operation *findParallelWriter(const CallSite &site, Origins::Set read,
                                IsExclusive isExclusive);
  Operation *findConcurrentWriter(const CallSite &site, Origins::Set read,
                                  IsExclusive isExclusive);
  std::optional<Conflict> findConflict(const CallSite &site,
                                       const Function &callee, unsigned index,
                                       IsExclusive isExclusive);

  const CallGraph &callGraph;
  const FlowGraph &graph;
  const Origins &origins;
  const Changes &changes;
  const ExecutionOrder &order;
  Distinctness distinctness;
  /// The changes at and inside each parallel op, once one is asked about.
  DenseMap<Operation *, SmallVector<Change, 0>> parallelChanges;
  DenseSet<const Function *> groupedFunctions;
  /// Of a function, of a parallel op, and of a call with many operands.
  std::map<const Function *, ChangeIndex> functionIndices;
  std::map<Operation *, ChangeIndex> parallelIndices, callIndices;
  DenseSet<Value> exclusive;
  /// The nodes from which a view may be made that shows more than they do.
  std::optional<Reachability> widened;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_IMMUTABILITY_H
