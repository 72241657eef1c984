//===- LLVMLowering.h - From buffers to the llvm dialect ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_PIPELINES_LLVMLOWERING_H
#define CONSTMEMREF_LIB_PIPELINES_LLVMLOWERING_H

#include "ConstMemRef/Pipelines/Pipelines.h"

namespace mlir::constmemref {

/// Adds the passes that verify and erase const in a module without tensors,
/// lower it to the `llvm` dialect, and fail if anything is left over.
void addLLVMLowering(OpPassManager &pm, const ConstToLLVMOptions &options);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_PIPELINES_LLVMLOWERING_H
