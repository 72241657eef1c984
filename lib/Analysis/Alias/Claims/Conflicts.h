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
//   %t = bufferization.to_tensor %a restrict writable
//   func.call @step(%a, %t)             the callee may update %t in place
//
// A finder that is built on `Changes::Reads` finds the other readers instead.
// There, read "change" as "read" throughout.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_CONFLICTS_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_CONFLICTS_H

#include "Analysis/Alias/Claims/ChangeIndex.h"
#include "Analysis/Alias/Distinctness.h"
#include "Analysis/Order/ExecutionOrder.h"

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
  /// The other argument is a tensor that may be in this memory. Bufferization
  /// may update it in place, so no attribute is inferred. Nothing is written
  /// yet, so C7 does not report it.
  bool isTensor = false;
  /// The analysis has hit a bound. Without that, there might be no conflict.
  bool hitBound = false;
};

/// Returns `conflict`, at `site`, as a sentence that calls the argument "it".
std::string describeConflict(const Conflict &conflict, const CallSite &site);

class ConflictFinder {
public:
  using GetOtherAccess = Origins::GetOtherAccess;

  struct Query {
    const CallSite &site;
    /// The position of the argument in the call.
    unsigned index;
    /// The memory that the callee may reach without being given it.
    Origins::Set hidden;
    /// What is known of the other names of each parameter of the caller.
    GetOtherAccess getOtherAccess;
    /// Other threads that run this very call are no conflict.
    bool ignoresOwnThreads = false;
  };

  ConflictFinder(FlowAnalysis &flow, const Origins &origins,
                 const Changes &accesses, const ExecutionOrder &order)
      : flow(flow), origins(origins), accesses(accesses), order(order),
        distinctness(flow, origins, order) {}

  /// Returns a certain conflict if there is one, or else a possible one.
  std::optional<Conflict> find(const Query &query);

private:
  const ChangeIndex &getIndexOf(const Function *function);
  const ChangeIndex &getIndexOf(Operation *parallel, const Function *function);
  std::optional<Conflict> findConflictOfOperands(const CallSite &site,
                                                 OpOperand &use,
                                                 GetOtherAccess getOtherAccess);
  std::optional<Conflict> findOverlappingTensor(const Query &query,
                                                Origins::Set memory);
  Operation *findOtherThread(const Query &query, Origins::Set memory);
  Operation *findConcurrentOp(const Query &query, Origins::Set memory);

  FlowAnalysis &flow;
  const Origins &origins;
  const Changes &accesses;
  const ExecutionOrder &order;
  Distinctness distinctness;
  /// The memory that some op shows as a tensor, once needed.
  DenseSet<const Origin *> shownAsTensor;
  /// The changes at and inside each parallel op, once one is asked about.
  DenseMap<Operation *, SmallVector<Change, 0>> parallelChanges;
  DenseSet<const Function *> groupedFunctions;
  /// Of a function, of a parallel op, and of a call with many operands.
  std::map<const Function *, ChangeIndex> functionIndices;
  std::map<Operation *, ChangeIndex> parallelIndices, callIndices;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_CONFLICTS_H
