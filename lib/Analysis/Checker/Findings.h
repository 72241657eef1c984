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

#include "Analysis/Flow/Explain.h"

namespace mlir::constmemref {

/// Collects findings, without those that are waived or said already.
class Findings {
public:
  explicit Findings(FlowAnalysis &flow) : flow(flow) {}

  /// Starts a finding whose message is the name of `op`, followed by `text`.
  /// Returns null if it is waived, or `rule` was already found at that operand.
  Finding *add(Operation *op, uint32_t operand, unsigned rule,
               const Twine &text, bool isWarning = false);

  /// Returns the findings in the order of the IR.
  std::vector<Finding> take();

  /// If not, a rule may skip the work that can lead only to a warning.
  bool wantsWarnings = true;

private:
  FlowAnalysis &flow;
  std::deque<Finding> findings;
  DenseSet<std::tuple<Operation *, uint32_t, unsigned>> seen;
};

class ProgramAnalysis;
class ReadOnlyUses;

void checkC2DroppedConst(FlowAnalysis &flow, Findings &findings);
void checkC3Writes(ReadOnlyUses &uses);
/// Warns where a definition writes an argument that has `llvm.readonly`.
void checkC3LLVMPromises(FlowAnalysis &flow, Findings &findings);
void checkC4Frees(ReadOnlyUses &uses);
void checkC5Escapes(ReadOnlyUses &uses);
void checkC6UnsafeCasts(FlowAnalysis &flow, Findings &findings);
void checkC7Promises(ProgramAnalysis &analysis, Findings &findings);
void checkC8Lifetimes(ProgramAnalysis &analysis, Findings &findings);
/// The last part of `checkC8Lifetimes`.
void checkC8UsesAfterFree(ProgramAnalysis &analysis, Findings &findings);

/// Checks C3, C4 and C5, for values that are read-only for a reason no weaker
/// than `weakest`.
void checkReadOnlyUses(FlowAnalysis &flow, Findings &findings,
                       ReadOnlyKind weakest = ReadOnlyKind::TensorBuffer);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_CHECKER_FINDINGS_H
