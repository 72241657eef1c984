//===- CopyEdits.h - Puts a copy in the place of a memref -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_COPYEDITS_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_COPYEDITS_H

#include "ParsedProgram.h"
#include "SourceText.h"

namespace mlir::constmemref {

/// Makes a `const.clone` of the plain memref `source`, and has the uses of
/// `source` from there on use it. Returns no edits if a copy cannot have the
/// type of `source`.
Edits redirectToCopy(const ParsedProgram &program, Value source);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_COPYEDITS_H
