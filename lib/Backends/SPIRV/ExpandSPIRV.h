//===- ExpandSPIRV.h - Rewrite what SPIR-V lacks --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BACKENDS_SPIRV_EXPANDSPIRV_H
#define CONSTMEMREF_LIB_BACKENDS_SPIRV_EXPANDSPIRV_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::constmemref {

/// Turns branches into `scf` ops, and inlines every call to a definition.
/// Reports a failure.
LogicalResult structureControlFlow(gpu::GPUModuleOp device);

/// Leaves only `scf.for`, `scf.while` and `scf.if`.
void populateSCFExpansionPatterns(RewritePatternSet &patterns);

/// Leaves only loads and stores of single elements, each of which names its
/// buffer. Vulkan can neither cast a pointer nor choose one at run time.
void populateAccessExpansionPatterns(RewritePatternSet &patterns);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BACKENDS_SPIRV_EXPANDSPIRV_H
