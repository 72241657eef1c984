//===- JSONAttribute.h - JSON as builtin attributes -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SUPPORT_JSONATTRIBUTE_H
#define CONSTMEMREF_LIB_SUPPORT_JSONATTRIBUTE_H

#include "mlir/IR/Attributes.h"

namespace mlir::constmemref {

/// Returns objects as dictionaries, arrays as arrays, and `null` as a unit
/// attribute. On an error, reports it at its place in `file` and returns null.
/// It recurses on the nesting of `text`, so call `checkTextNesting` first.
Attribute parseJSONAttribute(StringRef text, StringRef file,
                             MLIRContext *context);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SUPPORT_JSONATTRIBUTE_H
