//===- Validity.h - Is this memory valid, and aligned? --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A memref is *valid* if its memory is allocated, as large as its type says,
// and aligned for its elements. An invalid one is harmless while it is not
// accessed, so correct programs pass them around:
//
//   memref.dealloc %m
//   func.call @peek(%m, %false)              reads %m only if the flag is true
//
// But `const.immutable` lets a back end read the memory at any time. So
// validity is a fact of its own. It starts at allocations, globals and promised
// arguments, goes on through the views that stay within their source, and ends
// wherever the memory may have been freed.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_VALIDITY_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_VALIDITY_H

#include "Analysis/Alias/Changes.h"
#include "Analysis/Alias/Claims/ParameterSet.h"

namespace mlir::constmemref {

/// How strictly validity is judged.
enum class Evidence : uint8_t {
  /// Any doubt counts. Inference needs this.
  Proof,
  /// The user has promised it. Only what the program shows to the contrary
  /// counts: a free, poison, or a view that reinterprets the memory.
  Promise,
};

class Validity {
public:
  Validity(FlowAnalysis &flow, const Origins &origins, const Changes &changes,
           const ExecutionOrder &order, const ParameterSet &unchanged,
           Evidence evidence);

  /// Returns whether `site` passes valid memory as argument `index`.
  bool holdsAt(const CallSite &site, unsigned index) const;

  /// Returns whether the program shows that `value` may have less alignment
  /// than its elements need. The evidence makes no difference to this.
  bool mayBeMisaligned(Value value) const {
    return misaligned->reaches(graph.lookup(value));
  }

private:
  /// The changes of one function that may free memory.
  struct Frees {
    SmallVector<Change, 0> all;
    /// Those that may hit each origin.
    DenseMap<const Origin *, SmallVector<Change, 1>> byOrigin;
    /// The frees whose operand may be an argument, unknown memory or a
    /// wildcard. Such a free may release memory that the function knows as
    /// another origin. `vagueMemory` has the sets of origins of those operands.
    SmallVector<Change, 0> vague;
    SmallVector<Origins::Set, 2> vagueMemory;
  };

  void collectFrees(const Function *function, const Changes &changes);
  bool mayOutliveStack(NodeId node, Operation *op) const;
  bool mayBeFreedBefore(NodeId node, Operation *op) const;
  void findMisaligned();
  bool isDoubtful(NodeId node) const;
  bool isDoubtful(const Edge &edge) const;

  const CallGraph &callGraph;
  const FlowGraph &graph;
  const Origins &origins;
  const ExecutionOrder &order;
  const ParameterSet &unchanged;
  Evidence evidence;
  DenseMap<const Function *, Frees> frees;
  /// The nodes that may be invalid from the moment that they are defined.
  std::optional<Reachability> doubtful;
  std::optional<Reachability> misaligned;
  bool freesTensors = false;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_VALIDITY_H
