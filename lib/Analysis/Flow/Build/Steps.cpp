//===- Steps.cpp - The steps that make the flow graph ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Build/Steps.h"

using namespace mlir;
using namespace mlir::constmemref;

/// One bit for each `Refinement`.
static unsigned disabledRefinements = 0;

void constmemref::disableForTesting(Refinement refinement) {
  disabledRefinements |= 1U << unsigned(refinement);
}

static bool isEnabled(Refinement refinement) {
  return !(disabledRefinements & (1U << unsigned(refinement)));
}

void constmemref::buildFlowGraph(FlowGraph &graph) {
  addNodesAndEdges(graph);
  addSummaries(graph);
  addGlobalSummaries(graph);
  // A difference of addresses gets no exit sink, so this comes first.
  if (isEnabled(Refinement::AddressDifferences))
    findAddressDifferences(graph);
  addExitSinks(graph);
  if (isEnabled(Refinement::Cells))
    splitByCells(graph, isEnabled(Refinement::LocalSlots));
  if (isEnabled(Refinement::Conditions))
    splitByConditions(graph);
#ifndef NDEBUG
  if (std::optional<StringRef> broken = graph.verify())
    llvm::report_fatal_error("invalid flow graph: " + *broken);
#endif
}
