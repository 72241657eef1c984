//===- Models.h - Upstream's bufferization interfaces ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_MODELS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_MODELS_H

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"

namespace mlir::constmemref {

/// Lets One-Shot Bufferize, ours or stock, handle the two tensor ops.
void registerBufferizableModels(DialectRegistry &registry);

/// Returns a copy of `tensor`, or reports that it is unranked. Unlike
/// upstream's helper it asks for no buffer type, so the tensor may be a block
/// argument.
FailureOr<bufferization::AllocTensorOp> copyTensor(OpBuilder &builder,
                                                   Location loc, Value tensor);

/// Gives `op`, a `from_tensor` or `to_tensor`, a copy of its operand if
/// `copies`. Either way, its rewrite will then share that operand's buffer.
LogicalResult
resolveBoundaryOp(Operation *op, bool copies,
                  const bufferization::BufferizationOptions &options);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_MODELS_H
