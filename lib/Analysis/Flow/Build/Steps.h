//===- Steps.h - The steps that make the flow graph -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The steps in Build/ give a graph that misses no write. Each step in Refine/
// then takes away edges or sinks that cannot matter, which saves false alarms.
// The analysis is sound without any of those, so a test may switch them off.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_BUILD_STEPS_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_BUILD_STEPS_H

#include "Analysis/Flow/FlowGraph.h"

namespace mlir::constmemref {

/// Fills in an empty graph, by all the steps below in their order.
void buildFlowGraph(FlowGraph &graph);

// In Build/.
void addNodesAndEdges(FlowGraph &graph);
void addSummaries(FlowGraph &graph);
void addGlobalSummaries(FlowGraph &graph);
void addExitSinks(FlowGraph &graph);

// In Refine/.
void findAddressDifferences(FlowGraph &graph);
void splitByCells(FlowGraph &graph, bool followsLocalStores);
void splitByConditions(FlowGraph &graph);

enum class Refinement : uint8_t {
  AddressDifferences,
  Cells,
  LocalSlots,
  Conditions
};

/// Leaves `refinement` out of all later graphs of this process. Call it before
/// any thread starts.
void disableForTesting(Refinement refinement);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_BUILD_STEPS_H
