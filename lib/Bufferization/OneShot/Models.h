//===- Models.h - Upstream's bufferization interfaces ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_MODELS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_MODELS_H

#include "Bufferization/CopyAnalysis.h"

namespace mlir::bufferization {
class OneShotAnalysisState;
} // namespace mlir::bufferization

namespace mlir::constmemref {

/// Lets One-Shot Bufferize, ours or stock, handle the two tensor ops.
void registerBufferizableModels(DialectRegistry &registry);

/// Lets a `to_tensor` take over a buffer that the program frees after it. Once
/// the analysis in `state` has run, the caller erases the ops left in `frees`.
void allowTakingOverFrees(bufferization::OneShotAnalysisState &state,
                          SmallVectorImpl<Operation *> &frees);

/// Returns why `op`, a `from_tensor` or `to_tensor`, needs a copy after the
/// analysis in `state`, or nothing if it needs none.
std::optional<Obstacle>
findReasonToCopy(Operation *op, const bufferization::AnalysisState &state);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_MODELS_H
