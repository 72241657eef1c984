//===- SourceText.cpp - Positions, tokens and edits of MLIR text ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SourceText.h"

#include "Support/TextScanner.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::constmemref;

int constmemref::countUTF16(StringRef utf8) {
  int units = 0;
  for (unsigned char byte : utf8.bytes())
    units += ((byte & 0xc0) != 0x80) + (byte >= 0xf0);
  return units;
}

std::string constmemref::applyEdits(StringRef text, ArrayRef<Edit> edits) {
  std::string result;
  const char *next = text.begin();
  for (const Edit &edit : edits) {
    result.append(next, edit.old.begin()).append(edit.replacement);
    next = edit.old.end();
  }
  return result.append(next, text.end());
}

size_t constmemref::getOffsetAfterEdits(StringRef text, ArrayRef<Edit> edits,
                                        const char *place) {
  size_t offset = place - text.begin();
  for (const Edit &edit : edits)
    if (edit.old.end() <= place)
      offset = offset + edit.replacement.size() - edit.old.size();
  return offset;
}

std::vector<llvm::lsp::TextEdit>
constmemref::convertEdits(StringRef text, ArrayRef<Edit> edits) {
  llvm::lsp::Position position;
  size_t offset = 0;
  auto advanceTo = [&](const char *place) {
    for (; text.begin() + offset < place; ++offset) {
      // For the protocol, a line ends with "\n", "\r\n" or "\r".
      if (text[offset] == '\n' ||
          (text[offset] == '\r' && text.substr(offset, 2) != "\r\n"))
        position = {position.line + 1, 0};
      else
        position.character += countUTF16(text.substr(offset, 1));
    }
    return position;
  };
  std::vector<llvm::lsp::TextEdit> result;
  for (const Edit &edit : edits) {
    llvm::lsp::Position start = advanceTo(edit.old.begin());
    result.push_back({{start, advanceTo(edit.old.end())}, edit.replacement});
  }
  return result;
}

SmallVector<TextToken> constmemref::tokenize(StringRef text) {
  SmallVector<TextToken> tokens;
  int depth = 0;
  for (StringRef spelling; !(spelling = takeToken(text)).empty();) {
    depth -= StringRef(")]}").contains(spelling.front());
    tokens.push_back({spelling, depth});
    depth += StringRef("([{").contains(spelling.front());
  }
  return tokens;
}
