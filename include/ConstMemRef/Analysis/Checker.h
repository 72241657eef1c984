//===- Checker.h - The whole-program checker ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_ANALYSIS_CHECKER_H
#define CONSTMEMREF_ANALYSIS_CHECKER_H

#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

/// Checks the const rules on everything inside `root`, which must verify, and
/// reports every finding. Fails if one is an error; with `strict` all are.
LogicalResult verifyConstRules(Operation *root, bool strict = false);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_ANALYSIS_CHECKER_H
