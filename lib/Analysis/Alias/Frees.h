//===- Frees.h - The frees of each allocation -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Answers whether some memory has *surely* been freed when an op runs. Whether
// it *may* have been is a question for `Validity`.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_FREES_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_FREES_H

#include "Analysis/Flow/FlowAnalysis.h"
#include "Analysis/Order/ExecutionOrder.h"

namespace mlir::constmemref {

struct Free {
  Operation *op;
  Value freed;
  /// `op` itself frees this allocation, with no merge or callee in between.
  bool isDirect;
};

/// An allocation is named by its *base*: the node that its views are made of.
class Frees {
public:
  /// Keeps only the frees of the bases that `isWanted` accepts.
  Frees(FlowAnalysis &flow, const ExecutionOrder &order,
        function_ref<bool(NodeId)> isWanted);

  NodeId getBase(NodeId node) const { return bases[node]; }

  /// Returns the bases that have a free.
  auto getFreedBases() const { return llvm::make_first_range(byBase); }

  /// Returns a free of `base` that runs on every path to `user`, and that
  /// `counts` accepts. A direct one is preferred.
  const Free *findBefore(NodeId base, Operation *user,
                         function_ref<bool(const Free &)> counts) const;

  /// Returns the frees that `findBefore` misses because a bound was hit. Each
  /// pair is a node and an op. The op may free that node's memory, or that of
  /// any node that flows into it.
  ArrayRef<std::pair<NodeId, Operation *>> getUntracked() const {
    return untracked;
  }

private:
  void add(NodeId freed, Free free, function_ref<bool(NodeId)> isWanted);

  const FlowGraph &graph;
  const ExecutionOrder &order;
  std::vector<NodeId> bases;
  llvm::MapVector<NodeId, SmallVector<Free, 1>> byBase;
  SmallVector<std::pair<NodeId, Operation *>, 0> untracked;
};

/// Returns the parameters to which some call passes memory that it has surely
/// freed.
SmallVector<Value> findParametersPassedAfterFree(FlowAnalysis &flow,
                                                 const ExecutionOrder &order);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_FREES_H
