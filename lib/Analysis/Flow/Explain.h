//===- Explain.h - The analysis's answers in words ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_EXPLAIN_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_EXPLAIN_H

#include "Analysis/Flow/FlowAnalysis.h"
#include "ConstMemRef/IR/Finding.h"

namespace mlir::constmemref {

using Notes = SmallVectorImpl<Finding::Note>;

/// Why one node is read-only: `path` leads from it back to a source of `kind`.
struct ReadOnlyReason {
  ReadOnlyKind kind;
  const Reachability *path;
  NodeId node;
};

/// Returns the strongest reason why `node` is read-only, if there is one.
std::optional<ReadOnlyReason>
findReadOnlyReason(FlowAnalysis &flow, NodeId node,
                   Copies copies = Copies::MayAlias);

/// Adds the notes that lead from a read-only node back to its source. A store
/// by `subject`, the op that the notes are about, is left out.
void explainReadOnly(Notes &notes, FlowAnalysis &flow,
                     const ReadOnlyReason &reason, Operation *subject);

/// Adds a note for each call and store on the path from `node` to its seed.
void explainPath(Notes &notes, const FlowGraph &graph,
                 const Reachability &search, NodeId node, Operation *subject);

/// The same for the path to `use`.
void explainPath(Notes &notes, FlowAnalysis &flow, const FoundUse &use,
                 Operation *subject);

/// Adds the notes of that path, and one that says what `use` does.
void explainUse(Notes &notes, FlowAnalysis &flow, const FoundUse &use,
                Operation *subject);

/// Returns the last store on the path by which `search` reached `node`, if any.
const Edge *findLastStore(const FlowGraph &graph, const Reachability &search,
                          NodeId node);

/// Returns what the op of `sink` does, as the rest of a sentence that starts
/// with that op and calls the reference `object`.
std::string describeUse(const ReferenceUse &sink, const CallGraph &callGraph,
                        StringRef object);

/// Adds the note that the analysis has met `tooMany` of something at `op`, such
/// as "frees".
void noteBound(Notes &notes, Operation *op, StringRef tooMany);

/// Returns the entry of `const.effects` under which `op` only reads.
std::string suggestEffects(Operation *op);

/// Returns `'name'` for an op.
std::string quoteName(Operation *op);

/// Returns `@name` for a function.
std::string symbolName(const Function &function);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_EXPLAIN_H
