//===- Passes.h - Passes of the const dialect -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TRANSFORMS_PASSES_H
#define CONSTMEMREF_TRANSFORMS_PASSES_H

#include "ConstMemRef/IR/ConstDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::constmemref {

/// What `--const-legalize-casts` does where const is dropped and the result is
/// then written, freed or lost.
enum class OnWrite { Error, Copy };

#define GEN_PASS_DECL
#include "ConstMemRef/Transforms/Passes.h.inc"

#define GEN_PASS_REGISTRATION
#include "ConstMemRef/Transforms/Passes.h.inc"

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TRANSFORMS_PASSES_H
