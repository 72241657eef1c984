//===- Bufferize.h - Bufferizing for a host -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TRANSFORMS_BUFFERIZE_H
#define CONSTMEMREF_TRANSFORMS_BUFFERIZE_H

#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Pass/Pass.h"

namespace mlir::constmemref {

/// Returns `--const-bufferize` with the host's own options in place of the
/// pass's, such as an allocator or a way to copy. Their defaults are
/// upstream's, so most hosts set `bufferizeFunctionBoundaries`. With `explain`,
/// a remark says why each copy is needed. The context needs
/// `registerConstDialect`.
std::unique_ptr<Pass> createConstBufferizePassWith(
    const bufferization::OneShotBufferizationOptions &options,
    bool explain = false);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TRANSFORMS_BUFFERIZE_H
