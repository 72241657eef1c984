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
/// with `strict`. `--const-verify=each` does the same from a pipeline.
void enableConstVerifyEach(PassManager &pm, bool strict = false);

} // namespace constmemref
} // namespace mlir

#endif // CONSTMEMREF_PIPELINES_VERIFYEACH_H
