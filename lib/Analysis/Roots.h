//===- Roots.h - Which memory a reference may refer to --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ROOTS_H
#define CONSTMEMREF_LIB_ANALYSIS_ROOTS_H

#include "Analysis/FlowAnalysis.h"

namespace mlir::constmemref {

/// A piece of memory, as one function sees it. Memory that never changes, a
/// constant global or the view of a tensor, has no root.
struct Root {
  enum Kind : uint8_t {
    /// Anything at all: the set grew too large to keep.
    Any,
    /// Any memory that is exposed, or that an argument refers to.
    Unknown,
    /// Any global that is written somewhere.
    AnyGlobal,
    Global,
    Argument,
    /// Allocated by one op, or by one call.
    Fresh,
  };

  Kind kind;
  /// References to it may exist that the flow graph does not show.
  bool isExposed = false;
  /// For a global: some op in the program may change it.
  bool isChanged = false;
  /// The parameter, or the result that first refers to the memory.
  Value value = {};
};

/// The possible roots of every node of the flow graph.
class Roots {
public:
  /// Names a set of roots.
  using Set = uint32_t;
  static constexpr Set kEmpty = 0;

  explicit Roots(FlowAnalysis &analysis);

  Set of(NodeId node) const { return node == kNone ? kEmpty : nodeSets[node]; }

  /// Returns all that code out of sight may write.
  Set getOpaque() const { return opaque; }

  Set unite(Set lhs, Set rhs);

  /// Returns the roots of `set` that mean the same in the function's callers.
  Set withoutLocals(Set set);

  /// Returns the roots in `set`. Equal roots have equal addresses.
  auto members(Set set) const {
    return llvm::map_range(sets[set],
                           [this](uint32_t id) { return &roots[id]; });
  }

private:
  Set addRoot(Root root);
  Set addSet(ArrayRef<uint32_t> members);
  Set getSharedRoot(Operation *key, Root::Kind kind, NodeId node);
  Set getOwnRoots(NodeId node);
  Set returnThrough(const Edge &edge);
  bool isExposed(NodeId node);

  FlowAnalysis &analysis;
  const FlowGraph &graph;
  std::vector<Root> roots;
  /// Sorted root numbers.
  std::deque<SmallVector<uint32_t, 2>> sets;
  std::vector<Set> nodeSets;
  DenseMap<Operation *, Set> sharedRoots;
  Set any, unknown, anyGlobal, opaque;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ROOTS_H
