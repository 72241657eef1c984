//===- Conflicts.h - Other names of an argument ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A call has a *conflict* for an argument if its memory may be changed, during
// the call, by another name than the parameter:
//
//   func.call @copy(%a, %a)             the callee writes its other argument
//
//   func.call @save(%global)            the callee writes that global
//
//   async.execute { linalg.fill outs(%a) }
//   func.call @read(%a)                 the fill may still be running
//
// Given the list of reads instead of changes, it finds the other readers.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_CONFLICTS_H
#define CONSTMEMREF_LIB_ANALYSIS_CONFLICTS_H

#include "Analysis/ChangeIndex.h"
#include "Analysis/Distinctness.h"
#include "Analysis/ExecutionOrder.h"

namespace mlir::constmemref {

struct Conflict {
  enum Kind : uint8_t {
    /// The call also passes it as another argument.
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
  /// The other name only reads, and it is the parameter that is written.
  bool isRead = false;
};

class ConflictFinder {
public:
  using GetSharing = Origins::GetSharing;

  struct Query {
    const CallSite &site;
    /// Of the argument.
    unsigned index;
    /// The memory that the callee may reach without being given it.
    Origins::Set hidden;
    /// Of the caller's parameters.
    GetSharing getSharing;
    /// Other threads that run this very call are no conflict.
    bool ignoresOwnThreads = false;
  };

  ConflictFinder(FlowAnalysis &flow, const Origins &origins,
                 const Changes &changes, const ExecutionOrder &order)
      : flow(flow), origins(origins), changes(changes), order(order),
        distinctness(flow, origins, order) {}

  /// Returns a certain conflict if there is one, or else a possible one.
  std::optional<Conflict> find(const Query &query);

private:
  const ChangeIndex &getIndexOf(const Function *function);
  const ChangeIndex &getIndexOf(Operation *parallel, const Function *function);
  std::optional<Conflict> findConflictOfOperands(const CallSite &site,
                                                 OpOperand &use,
                                                 GetSharing getSharing);
  Operation *findOtherThread(const Query &query, Origins::Set read);
  Operation *findConcurrentOp(const Query &query, Origins::Set read);

  FlowAnalysis &flow;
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
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_CONFLICTS_H
