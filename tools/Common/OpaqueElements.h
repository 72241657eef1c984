//===- OpaqueElements.h - Memrefs of unregistered types -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_COMMON_OPAQUEELEMENTS_H
#define CONSTMEMREF_TOOLS_COMMON_OPAQUEELEMENTS_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::constmemref {

/// Lets IR from another MLIR build keep memrefs of its own element types. This
/// changes what the builtin dialect parses, so it is for our tools alone.
void allowOpaqueElements(DialectRegistry &registry);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_COMMON_OPAQUEELEMENTS_H
