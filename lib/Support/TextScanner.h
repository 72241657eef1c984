//===- TextScanner.h - MLIR text without a parser -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR's lexer is not public. This one serves wherever text has to be looked at
// before it is parsed, or edited in place.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SUPPORT_TEXTSCANNER_H
#define CONSTMEMREF_LIB_SUPPORT_TEXTSCANNER_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::constmemref {

/// Removes the first token from `text` and returns it, or returns an empty one
/// at the end. A token is a name with its sigil, a number, a string, `->`, or
/// one other character. Blanks and comments are skipped.
StringRef takeToken(StringRef &text);

/// Returns the line and the column of `token` in `text`. Both count from 1.
std::pair<unsigned, unsigned> getLineAndColumn(StringRef text, StringRef token);

/// Returns whether `text` starts with the heading that
/// `--mlir-print-ir-after-all` and its kin give each dump.
inline bool isDumpOfPass(StringRef text) {
  return text.ltrim().starts_with("// -----// IR Dump");
}

/// Splits `text` before each line that is `// -----`, and before each dump of a
/// pass. Together the parts are all of `text`.
SmallVector<StringRef> splitAtMarkers(StringRef text);

/// Some editors on Windows start a file with this mark; MLIR's lexer refuses
/// it.
inline StringRef dropByteOrderMark(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  return text;
}

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SUPPORT_TEXTSCANNER_H
