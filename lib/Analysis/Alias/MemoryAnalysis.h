//===- MemoryAnalysis.h - What memory the ops of a program touch ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_MEMORYANALYSIS_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_MEMORYANALYSIS_H

#include "Analysis/Alias/Changes.h"

namespace mlir::constmemref {

/// Holds the flow analysis, and builds each analysis on top of it on first use.
/// It is invalid once the IR changes.
class MemoryAnalysis {
public:
  /// `symbols` may bring lookups from outside `root`, cached beforehand.
  explicit MemoryAnalysis(Operation *root,
                          SymbolTableCollection *symbols = nullptr)
      : flow(root, symbols) {}

  AccessModel &getModel() { return flow.getModel(); }
  const CallGraph &getCallGraph() const { return flow.getCallGraph(); }
  FlowAnalysis &getFlow() { return flow; }

  const ExecutionOrder &getOrder() {
    return order ? *order : order.emplace(getCallGraph(), getModel());
  }

  Origins &getOrigins() {
    return origins ? *origins : origins.emplace(flow, getOrder());
  }

  const Changes &getChanges() {
    return changes ? *changes : changes.emplace(flow, getOrigins(), getOrder());
  }

private:
  FlowAnalysis flow;
  std::optional<ExecutionOrder> order;
  std::optional<Origins> origins;
  std::optional<Changes> changes;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_MEMORYANALYSIS_H
