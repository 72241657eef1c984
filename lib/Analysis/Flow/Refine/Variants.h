//===- Variants.h - A value as some of its uses see it --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Often a use concerns only some of what flows into its operand:
//
//   %m = arith.select %edit, %copy, %input
//   scf.if %edit { memref.store %x, %m[%i] }           never writes %input
//
// What the use knows, here that %edit is true, is its *context*. The use is
// moved to a *variant* of the node, which has only the edges that the context
// allows:
//
//   %copy ──► %m ◄── %input
//     │        ┊
//     └──────► %m, given %edit         sink: write
//
// The context is carried backwards across each edge, so the sources may be
// variants too. UseConditions.cpp and Cells.cpp say what a context is.
//
// The dotted line is a `Variant` edge. A search must skip those to gain the
// precision; one that follows them is safe, but coarser. After a backward
// search, `Reachability::includeOriginals` carries the answer over to the
// values' nodes.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_REFINE_VARIANTS_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_REFINE_VARIANTS_H

#include "Analysis/Flow/FlowGraph.h"

namespace mlir::constmemref {

/// Stands for what a use knows about the value that it takes.
using Context = uint32_t;
constexpr Context kNoContext = 0;

struct UseInContext {
  NodeId node;
  Context context;
};

/// Returns the context at the source of an edge, given the one at its target.
/// Returns nothing if no reference comes that way in that context.
using CrossEdge = function_ref<std::optional<Context>(const Edge &, Context)>;

/// Returns, for each use, a variant of its node, or that node if the context
/// rules out nothing. Beyond `maxPerNode` contexts, a node stands for itself.
std::vector<NodeId> findVariants(FlowGraph &graph, ArrayRef<UseInContext> uses,
                                 unsigned maxPerNode, CrossEdge cross);

/// Adds a variant of `id` that has none of its edges. The printer shows `op` as
/// the reason.
NodeId addVariant(FlowGraph &graph, NodeId id, Operation *op);

/// Gives edges, by their numbers, new sources.
void moveEdges(FlowGraph &graph,
               ArrayRef<std::pair<uint32_t, NodeId>> newSources);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_REFINE_VARIANTS_H
