//===- Findings.h - Diagnostics, collected and then ordered ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FINDINGS_H
#define CONSTMEMREF_LIB_ANALYSIS_FINDINGS_H

#include "Analysis/FlowAnalysis.h"

namespace mlir::constmemref {

/// A diagnostic that has not been emitted yet.
struct Finding {
  Operation *op;
  /// The number in the rule's name, such as 3 for C3.
  unsigned rule;
  bool isWarning;
  std::string message;
  SmallVector<std::pair<Location, std::string>, 3> notes;

  Finding &note(Location loc, const Twine &text) {
    notes.emplace_back(loc, text.str());
    return *this;
  }
};

class Findings {
public:
  explicit Findings(FlowAnalysis &analysis) : analysis(analysis) {}

  /// Starts a finding whose message is the name of `op` and `predicate`.
  /// Returns null if it is waived, or `rule` was already found at that operand.
  Finding *add(Operation *op, uint32_t operand, unsigned rule,
               const Twine &predicate, bool isWarning = false);

  bool empty() const { return findings.empty(); }
  /// Returns whether there is an error under a rule up to `lastRule`.
  bool hasErrors(unsigned lastRule = 8) const;
  void dropWarnings();

  /// Emits the findings in the order of the IR. Fails if one was an error.
  LogicalResult emit(bool strict);

private:
  FlowAnalysis &analysis;
  std::deque<Finding> findings;
  DenseSet<std::tuple<Operation *, uint32_t, unsigned>> seen;
};

/// Adds a note for each call and store on the path from `node` to its seed.
void notePath(Finding &finding, const FlowGraph &graph, const Spread &spread,
              NodeId node);

/// Returns the last store on the path by which `spread` reached `node`, if any.
const Edge *findLastStore(const FlowGraph &graph, const Spread &spread,
                          NodeId node);

/// Returns what a sink does, as the predicate of a sentence about its op that
/// calls the reference `object`.
std::string describeSink(const Sink &sink, const Program &program,
                         StringRef object);

/// Returns the entry of `const.effects` under which `op` only reads.
std::string suggestEffects(Operation *op);

/// Returns `'name'` for an op.
std::string quoteName(Operation *op);

/// Returns `@name` for a function.
std::string symbolName(const Function &function);

/// Reports C3, C4 and C5, for origins no weaker than `weakest`.
void checkAccesses(FlowAnalysis &analysis, Findings &findings,
                   OriginKind weakest = OriginKind::TensorBuffer);

/// Reports C7.
void checkImmutability(FlowAnalysis &analysis, Findings &findings);

/// Reports C8.
void checkLifetimes(FlowAnalysis &analysis, Findings &findings);

/// Reports every rule that the IR verifier leaves open.
void checkAllRules(FlowAnalysis &analysis, Findings &findings);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FINDINGS_H
