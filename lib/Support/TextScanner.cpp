//===- TextScanner.cpp - MLIR text without a parser -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/TextScanner.h"

#include "mlir/Support/ToolUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns the size of the string that `text` starts with, with its quotes.
static size_t measureString(StringRef text) {
  size_t size = 1;
  // A resource is a string of gigabytes, which `find` crosses fastest. A quote
  // is escaped if an odd number of backslashes stands before it.
  for (bool isEscaped = true; isEscaped && size < text.size();) {
    size_t quote = std::min(text.find('"', size), text.size() - 1);
    isEscaped = (quote - 1 - text.find_last_not_of('\\', quote)) % 2 == 1;
    size = quote + 1;
  }
  return size;
}

static size_t measureToken(StringRef text) {
  char first = text.front();
  if (first == '"')
    return measureString(text);
  if (text.starts_with("->"))
    return 2;
  // A word may follow a number with no blank between, as in `4xf32`.
  if (llvm::isDigit(first))
    return text.starts_with("0x") ? text.find_if_not(llvm::isHexDigit, 2)
                                  : text.find_if_not(llvm::isDigit);
  bool hasSigil = StringRef("#!%^@").contains(first);
  if (!hasSigil && !llvm::isAlpha(first) && first != '_')
    return 1;
  auto continuesName = [&](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$' ||
           (c == '-' && hasSigil && !llvm::isDigit(text[1])) ||
           (c == '#' && first == '%');
  };
  return text.find_if_not(continuesName, 1);
}

StringRef constmemref::takeToken(StringRef &text) {
  for (text = text.drop_while(llvm::isSpace); text.starts_with("//");)
    text = text.substr(text.find_first_of("\r\n")).drop_while(llvm::isSpace);
  StringRef token = text.take_front(text.empty() ? 0 : measureToken(text));
  text = text.drop_front(token.size());
  return token;
}

std::pair<unsigned, unsigned> constmemref::getLineAndColumn(StringRef text,
                                                            StringRef token) {
  StringRef before = text.take_front(token.data() - text.data());
  return {before.count('\n') + 1, before.size() - before.rfind('\n')};
}

SmallVector<StringRef> constmemref::splitAtMarkers(StringRef text) {
  StringRef marker = kDefaultSplitMarker;
  SmallVector<StringRef> parts;
  size_t start = 0;
  for (size_t at = 0; (at = text.find(marker, at)) != StringRef::npos; ++at) {
    StringRef before = text.slice(start, at).rtrim(" \t");
    StringRef after = text.substr(at + marker.size());
    bool endsLine =
        after.take_until([](char c) { return c == '\n'; }).trim().empty();
    if (!before.ends_with("\n") || !(endsLine || isDumpOfPass(text.substr(at))))
      continue;
    parts.push_back(before);
    start += before.size();
  }
  parts.push_back(text.substr(start));
  return parts;
}
