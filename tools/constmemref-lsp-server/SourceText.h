//===- SourceText.h - Positions, tokens and edits of MLIR text ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_SOURCETEXT_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_SOURCETEXT_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/LSP/Protocol.h"

namespace mlir::constmemref {

/// Returns the length of `utf8` in UTF-16 code units, in which the protocol
/// counts columns.
int countUTF16(StringRef utf8);

/// Replaces `old`, a slice of some text, by `replacement`. An empty slice marks
/// the place of an insertion.
struct Edit {
  StringRef old;
  std::string replacement;
};
using Edits = SmallVector<Edit, 2>;

/// Returns the slice of a text from `begin` up to `end`.
inline StringRef getSlice(const char *begin, const char *end) {
  return StringRef(begin, end - begin);
}

// In these three, the edits are slices of `text`, in order and disjoint.

/// Returns `text` after the edits.
std::string applyEdits(StringRef text, ArrayRef<Edit> edits);

/// Returns the offset at which the character at `place` is after the edits.
size_t getOffsetAfterEdits(StringRef text, ArrayRef<Edit> edits,
                           const char *place);

/// Converts edits to the lines and columns of the protocol.
std::vector<llvm::lsp::TextEdit> convertEdits(StringRef text,
                                              ArrayRef<Edit> edits);

/// What `takeToken` gives, with its place among the brackets.
struct TextToken {
  StringRef spelling;
  /// The number of `()`, `[]` and `{}` pairs around the token.
  int depth;
};

/// Splits `text` into tokens, without comments. MLIR's parser does not record
/// where an op's types and attributes are.
SmallVector<TextToken> tokenize(StringRef text);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_SOURCETEXT_H
