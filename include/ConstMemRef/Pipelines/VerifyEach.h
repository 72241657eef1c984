//===- VerifyEach.h - Which pass broke a rule? ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_PIPELINES_VERIFYEACH_H
#define CONSTMEMREF_PIPELINES_VERIFYEACH_H

namespace mlir {
class PassManager;

namespace constmemref {

/// Makes `pm` check the const rules after each of its passes, nested ones too,
/// and fail with the name of the first that breaks one. Warnings count only
/// with `strict`. It also warns when a stock pass that cannot see through const
/// meets const types; see `wrapStockPasses`.
void enableConstVerifyEach(PassManager &pm, bool strict = false);

} // namespace constmemref
} // namespace mlir

#endif // CONSTMEMREF_PIPELINES_VERIFYEACH_H
