//===- LoadEffects.h - A table of effects from a file ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_LOADEFFECTS_H
#define CONSTMEMREF_LIB_TRANSFORMS_LOADEFFECTS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::constmemref {

/// Merges the table in `file`, which is in MLIR's syntax or in JSON, into the
/// `const.effects` of `module`. Diagnostics name their place in the file.
LogicalResult loadEffects(Operation *module, llvm::MemoryBufferRef file);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_LOADEFFECTS_H
