//===- Passes.h - Passes of the const dialect -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TRANSFORMS_PASSES_H
#define CONSTMEMREF_TRANSFORMS_PASSES_H

#include "ConstMemRef/IR/ConstDialect.h"
#include "mlir/Pass/Pass.h"

namespace mlir::constmemref {

#define GEN_PASS_DECL
#include "ConstMemRef/Transforms/Passes.h.inc"

#define GEN_PASS_REGISTRATION
#include "ConstMemRef/Transforms/Passes.h.inc"

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TRANSFORMS_PASSES_H
