//===- Findings.h - The rules, and what they find -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each rule has a file that asks the analysis and adds to `Findings`. Rule C1
// needs none: an op's own verifier rejects a const operand where it takes a
// memref. docs/rules.md states the rules.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_CHECKER_FINDINGS_H
#define CONSTMEMREF_LIB_ANALYSIS_CHECKER_FINDINGS_H

#include "Analysis/Explain.h"
#include "Analysis/ProgramAnalysis.h"

namespace mlir::constmemref {

/// Collects findings, without those that are waived or said already.
class Findings {
public:
  explicit Findings(ProgramAnalysis &analysis) : analysis(analysis) {}

  /// Starts a finding whose message is the name of `op`, followed by `text`.
  /// Returns null if it is waived, or `rule` was already found at that operand.
  Finding *add(Operation *op, uint32_t operand, unsigned rule,
               const Twine &text, bool isWarning = false);

  /// Returns the findings in the order of the IR.
  std::vector<Finding> take();

  /// If not, a rule may skip the work that can lead only to a warning.
  bool wantsWarnings = true;

private:
  ProgramAnalysis &analysis;
  std::deque<Finding> findings;
  DenseSet<std::tuple<Operation *, uint32_t, unsigned>> seen;
};

/// Reports `findings` as diagnostics. Fails if one is an error; with `strict`
/// all are.
LogicalResult emitFindings(ArrayRef<Finding> findings, bool strict);

/// Reports each const attribute of an unregistered function that the checker
/// cannot honour. The IR verifier does not look at those.
LogicalResult verifyUnregisteredFunctions(Operation *root);

/// Warns of each entry of `const.effects` that no op can match.
void warnOfEntriesForNoOp(Operation *root);

class ReadOnlyUses;

void checkC2DroppedConst(ProgramAnalysis &analysis, Findings &findings);
void checkC3Writes(ReadOnlyUses &uses);
void checkC4Frees(ReadOnlyUses &uses);
void checkC5Escapes(ReadOnlyUses &uses);
void checkC6UnsafeCasts(ProgramAnalysis &analysis, Findings &findings);
void checkC7Promises(ProgramAnalysis &analysis, Findings &findings);
void checkC8Lifetimes(ProgramAnalysis &analysis, Findings &findings);
/// The last part of `checkC8Lifetimes`.
void checkC8UsesAfterFree(ProgramAnalysis &analysis, Findings &findings);

/// Checks C3, C4 and C5, for values that are read-only for a reason no weaker
/// than `weakest`.
void checkReadOnlyUses(ProgramAnalysis &analysis, Findings &findings,
                       ReadOnlyKind weakest = ReadOnlyKind::TensorBuffer);

/// Returns the findings of all rules.
std::vector<Finding> checkAllRules(ProgramAnalysis &analysis);

/// Returns those of them that are errors.
std::vector<Finding> findErrors(ProgramAnalysis &analysis);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_CHECKER_FINDINGS_H
