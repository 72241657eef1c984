//===- InferRemarks.h - What --const-infer=explain says -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_INFERREMARKS_H
#define CONSTMEMREF_LIB_TRANSFORMS_INFERREMARKS_H

namespace mlir::constmemref {

struct Function;
class ProgramAnalysis;

/// Emits a remark for each attribute that memref argument `index` of a
/// definition does not get, with the reason.
void explainInference(ProgramAnalysis &analysis, const Function &function,
                      unsigned index);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_INFERREMARKS_H
