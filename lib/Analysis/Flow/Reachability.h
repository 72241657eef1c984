//===- Reachability.h - Searches that keep their paths --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_REACHABILITY_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_REACHABILITY_H

#include "Analysis/Flow/FlowGraph.h"

namespace mlir::constmemref {

/// The nodes that a set of seeds reaches, each with one shortest path. Of a
/// path only the edges worth a note are kept: those at calls, stores and
/// addresses.
class Reachability {
public:
  enum Direction { Forward, Backward };

  /// A node to start from, and a number by which its user knows it.
  struct Seed {
    NodeId node;
    uint32_t tag;
  };

  /// Searches breadth first, along the edges that `follows` accepts.
  Reachability(const FlowGraph &graph, Direction direction,
               ArrayRef<Seed> seeds, function_ref<bool(const Edge &)> follows);

  /// After a backward search, marks a node as reached if one of its variants
  /// is. The search does not go on from that node to its sources.
  void includeOriginals(const FlowGraph &graph);

  bool isEmpty() const { return steps.empty(); }

  /// Returns whether `node` is reached. `kNone` never is.
  bool reaches(NodeId node) const {
    return node < lastStep.size() && lastStep[node] != kNone;
  }

  /// Returns the tag of the seed from which `node` was reached.
  uint32_t getTag(NodeId node) const {
    assert(reaches(node) && "an unreached node has no tag");
    return steps[lastStep[node]].tag;
  }

  /// Appends up to `limit` edges of the path, from `node` towards its seed.
  /// Returns how many more there are.
  unsigned getPath(NodeId node, unsigned limit,
                   SmallVectorImpl<uint32_t> &edges) const;

  /// Returns an edge of the path at which a step of the graph has hit its
  /// bound, or `kNone`. Without the bound, `node` might not be reached.
  uint32_t findBound(NodeId node) const {
    return steps[lastStep[node]].edgeAtBound;
  }

private:
  /// The last noteworthy edge of a path, and the step before it. Nodes that are
  /// joined by `Alias` edges share one step.
  struct Step {
    uint32_t edge, previous, tag, length;
    uint32_t edgeAtBound = kNone;
  };

  std::vector<uint32_t> lastStep;
  std::vector<Step> steps;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_REACHABILITY_H
