//===- RuntimeVerification.h - Run-time checks of const ops ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_RUNTIMEVERIFICATION_H
#define CONSTMEMREF_LIB_TRANSFORMS_RUNTIMEVERIFICATION_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::constmemref {

/// Makes `--generate-runtime-verification` check the const ops.
void registerRuntimeVerification(DialectRegistry &registry);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_RUNTIMEVERIFICATION_H
