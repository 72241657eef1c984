//===- TensorSummaries.h - What a callee does to tensors ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORSUMMARIES_H
#define CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORSUMMARIES_H

#include "Bufferization/Validation/TensorGroups.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::constmemref {

/// Returns what a body that we cannot see may do, by `bufferization.access`.
TensorSummary summarizeUnseenBody(func::FuncOp function);

/// Adds to `summary` what `function` does, whose graph is `graph`. Returns
/// whether any of that is new.
bool extendSummary(TensorSummary &summary, func::FuncOp function,
                   const TensorGraph &graph, const TensorGroups &groups);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORSUMMARIES_H
