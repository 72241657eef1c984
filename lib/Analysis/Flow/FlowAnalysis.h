//===- FlowAnalysis.h - What may happen to each reference -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two kinds of search on the flow graph answer most questions:
//
//   read-only source ──► view ──► argument ──► parameter ──► view ──► sink
//   ─────────── forwards ───────────►◄───────────── backwards ─────────────
//
// Being read-only spreads forwards. It does not enter a callee, and it leaves
// through a result only if its source is no parameter, since `Summary` edges
// cover those. What a sink does spreads backwards, out of functions to their
// calls. Where the two meet, a rule is broken. Each search is linear, is run on
// first use, and keeps the paths that it took, which become the notes of a
// finding.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_FLOWANALYSIS_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_FLOWANALYSIS_H

#include "Analysis/Flow/Reachability.h"

#include <map>

namespace mlir::constmemref {

/// How to see a `bufferization.clone`, which canonicalization may replace by
/// its source.
enum class Copies : uint8_t {
  /// For what may be read or written, it may be the same memory.
  MayAlias,
  /// For who owns what, it is new memory.
  AreDistinct,
};

/// A use that a search has found. Explain.h puts the path to it into words.
struct FoundUse : ReferenceUse {
  const Reachability *search;
  NodeId start;
};

/// It is invalid once the IR changes.
class FlowAnalysis {
public:
  /// `symbols` may bring lookups from outside `root`, cached beforehand.
  explicit FlowAnalysis(Operation *root,
                        SymbolTableCollection *symbols = nullptr);

  AccessModel &getModel() { return model; }
  const CallGraph &getCallGraph() const { return callGraph; }

  //===--------------------------------------------------------------------===//
  // Questions about values. Queries.h has more.
  //===--------------------------------------------------------------------===//

  /// Returns whether `value` is a buffer, or is derived from one.
  bool isReference(Value value) const { return graph.lookup(value) != kNone; }

  /// Returns how many values are read-only by their type, an attribute or the
  /// op that gives them. Views that are derived from those do not count.
  size_t countReadOnlySources() const { return graph.readOnlySources.size(); }

  /// Returns the uses of all references, but for plain reads.
  auto getUses() const {
    return llvm::map_range(graph.sinks,
                           [](const Sink &sink) { return ReferenceUse(sink); });
  }

  /// Returns a use of one of `kinds` that `value` may meet, itself or through a
  /// derived reference, in its function or in a callee. Waived uses count.
  std::optional<FoundUse> findUse(Value value, UseKinds kinds,
                                  Copies copies = Copies::MayAlias);

  /// Returns whether there is such a use.
  bool mayMeet(Value value, UseKinds kinds, Copies copies = Copies::MayAlias) {
    return mayMeet(graph.lookup(value), kinds, copies);
  }

  /// Returns a value that is read-only for the reason `kind`, and that `value`
  /// may be derived from, or null.
  Value findReadOnlySource(Value value, ReadOnlyKind kind);

  /// Returns whether there is one for any reason.
  bool mayBeReadOnly(Value value);

  /// Returns whether a view may be made of `value` that shows other bytes than
  /// it does, in its function or in a callee.
  bool mayBeWidened(Value value);

  /// Returns a use that keeps an argument of a definition from being const.
  std::optional<FoundUse> findReasonToBeMutable(Value argument);

  /// Returns whether nothing writes, frees, loses or returns as mutable an
  /// argument, not even under a waiver. A declaration is taken at its word.
  bool isProvenReadOnly(AnyFunction function, unsigned index);

  //===--------------------------------------------------------------------===//
  // Questions about nodes, for lib/Analysis alone
  //===--------------------------------------------------------------------===//

  const FlowGraph &getGraph() const { return graph; }

  /// Returns the nodes for which `findUse` has an answer. The tag of a node is
  /// the index of the sink.
  const Reachability &findUses(UseKinds kinds,
                               Copies copies = Copies::MayAlias);

  /// Like `findUses`, but only the nodes for which being read-only would give a
  /// new finding. So it leaves out waived uses, and stops at a const value or a
  /// read-only parameter, which has a finding of its own.
  const Reachability &findForbiddenUses(UseKinds kinds);

  /// Returns the nodes that are derived from the read-only sources of `kind`,
  /// tagged with the source's node.
  const Reachability &findReadOnly(ReadOnlyKind kind,
                                   Copies copies = Copies::MayAlias);

  bool mayMeet(NodeId node, UseKinds kinds, Copies copies = Copies::MayAlias);

  /// Returns the sink that `uses`, a result of `findUses` or
  /// `findForbiddenUses`, has found for `node`.
  const Sink &getSink(const Reachability &uses, NodeId node) const {
    return graph.sinks[uses.getTag(node)];
  }
  FoundUse getUse(const Reachability &uses, NodeId node) const {
    return {getSink(uses, node), &uses, node};
  }

private:
  Reachability searchFromSinks(UseKinds kinds, Copies copies,
                               bool onlyForbidden);

  SymbolTableCollection ownSymbols;
  AccessModel model;
  CallGraph callGraph;
  FlowGraph graph;
  std::map<std::pair<UseKinds, Copies>, Reachability> uses;
  std::map<UseKinds, Reachability> forbiddenUses;
  std::optional<Reachability> widened;
  /// By kind and by `Copies`.
  std::optional<Reachability> readOnly[std::size(kReadOnlyKinds)][2];
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_FLOWANALYSIS_H
