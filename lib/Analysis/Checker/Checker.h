//===- Checker.h - Checking a whole program -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_CHECKER_CHECKER_H
#define CONSTMEMREF_LIB_ANALYSIS_CHECKER_CHECKER_H

#include "Analysis/Checker/Findings.h"
#include "Analysis/ProgramAnalysis.h"

namespace mlir::constmemref {

/// Returns the findings of all rules.
std::vector<Finding> checkAllRules(ProgramAnalysis &analysis);

/// Returns those of them that are errors.
std::vector<Finding> findErrors(ProgramAnalysis &analysis);

/// Checks the attributes in `root`, and then returns the findings of all rules.
/// Fails, with an error, if an attribute is invalid.
FailureOr<std::vector<Finding>> checkProgram(Operation *root);

/// Reports `findings` as diagnostics. Fails if one is an error; with `strict`
/// all are.
LogicalResult emitFindings(ArrayRef<Finding> findings, bool strict);

/// Reports each const attribute of an unregistered function that the checker
/// cannot honour. The IR verifier does not look at those.
LogicalResult verifyUnregisteredFunctions(Operation *root);

/// Warns of each entry of `const.effects` that no op can match.
void warnOfEntriesForNoOp(Operation *root);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_CHECKER_CHECKER_H
