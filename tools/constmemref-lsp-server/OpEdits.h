//===- OpEdits.h - Small changes to the text of one op --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_OPEDITS_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_OPEDITS_H

#include "SourceText.h"

namespace mlir::constmemref {

// `op` is the text of an op from its name on, in custom or generic form.

/// Turns a `const.borrow` or `const.unsafe_cast` into a `const.clone` with the
/// same result type, which is spelled `type`.
Edits changeToClone(StringRef op, StringRef type);

/// Turns a `const.unsafe_cast` into a `const.borrow`.
Edits changeToBorrow(StringRef op);

/// Returns the edits that might add `attribute` to `op`, the likeliest first.
/// Each custom form has its own place for attributes.
Edits proposeAttribute(StringRef op, StringRef attribute);

/// Removes the first keyword or unit attribute `name` that comes before any
/// value in `text`. Returns no edits if there is none.
Edits removeFlag(StringRef text, StringRef name);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_OPEDITS_H
