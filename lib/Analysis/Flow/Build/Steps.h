//===- Steps.h - The steps that make the flow graph -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The steps in Build/ give a graph that misses no write. Each step in Refine/
// takes away edges or sinks that cannot matter, which saves false alarms. The
// analysis is sound without any of those, so a test may switch them off.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_BUILD_STEPS_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_BUILD_STEPS_H

#include "Analysis/Flow/FlowGraph.h"

namespace mlir::constmemref {

/// Fills in an empty graph. Steps.cpp gives the order of the steps.
void buildFlowGraph(FlowGraph &graph);

/// Adds what each op does by itself; see Builder.h.
void addNodesAndEdges(FlowGraph &graph);

/// Adds an edge at each call for each path through its callee; see
/// Summaries.cpp.
void addSummaries(FlowGraph &graph);

/// The same for a path from a parameter into a private global.
void addGlobalSummaries(FlowGraph &graph);

/// Adds a sink wherever a reference leaves its function for the caller.
void addExitSinks(FlowGraph &graph);

/// Finds the numbers that are no addresses; see Refine/AddressDifferences.cpp.
void findAddressDifferences(FlowGraph &graph);

/// Tells the slots of a container, and the fields of a struct, apart; see
/// Refine/Cells.cpp and Refine/LocalSlots.h.
void splitByCells(FlowGraph &graph, bool followsLocalStores);

/// Gives a conditional use only what can reach it; see
/// Refine/UseConditions.cpp.
void splitByConditions(FlowGraph &graph);

/// The steps in Refine/. `LocalSlots` is a part of `Cells`.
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
