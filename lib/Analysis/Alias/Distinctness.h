//===- Distinctness.h - Two values that are never the same memory ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Origins say what each value may be, and not what two of them are at one time.
// Here %src and %dst have the same origins, and are never the same buffer:
//
//   scf.for ... iter_args(%src = %a, %dst = %b) {
//     func.call @step(%src, %dst)
//     scf.yield %dst, %src
//   }
//
// So this follows both values back together. (%src, %dst) is (%a, %b) or
// (%dst, %src), which in turn is (%b, %a) or the pair that we started from.
// Each way ends in two different allocations.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_DISTINCTNESS_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_DISTINCTNESS_H

#include "Analysis/Alias/Origins.h"

namespace mlir::constmemref {

class Distinctness {
public:
  /// `HitBound` says that the proof was too long, so that they may overlap.
  enum Answer : uint8_t { Distinct, MayOverlap, HitBound };

  Distinctness(FlowAnalysis &flow, const Origins &origins,
               const ExecutionOrder &order)
      : callGraph(flow.getCallGraph()), graph(flow.getGraph()),
        origins(origins), order(order) {}

  /// Returns whether, at an op that takes both, a change through `changed` is
  /// surely none of `read`. With `mayShareAllocation`, disjoint parts of one
  /// allocation count too.
  Answer compare(Value read, Value changed, bool mayShareAllocation,
                 Origins::GetOtherAccess getOtherAccess);

private:
  class Proof;
  /// What a proof has taken for granted of the parameters.
  using Assumptions = llvm::SmallMapVector<Value, OtherAccess, 2>;

  const CallGraph &callGraph;
  const FlowGraph &graph;
  const Origins &origins;
  const ExecutionOrder &order;
  /// The pairs of earlier proofs, so that a chain of calls is walked only once.
  /// Each has `mayShareAllocation`, and an index into `assumptions`.
  DenseMap<std::tuple<Value, Value, unsigned>, unsigned> proved;
  std::vector<Assumptions> assumptions;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_DISTINCTNESS_H
