//===- Testing.h - A way in for the tests of the validator ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_TESTING_H
#define CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_TESTING_H

#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Pass/Pass.h"

namespace mlir::constmemref {

/// Is given a module and One-Shot's decisions for it, which it may change.
using AfterAnalysis =
    std::function<void(Operation *, bufferization::OneShotAnalysisState &)>;

/// Creates `--const-bufferize` with a step between One-Shot and the validator.
std::unique_ptr<Pass>
createConstBufferizePassForTesting(AfterAnalysis afterAnalysis);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_TESTING_H
