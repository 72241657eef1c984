//===- Text.cpp - Reports for people --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "constmemref-check/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir;
using namespace mlir::constmemref;

/// A control character in a name must not steer the terminal, or start a line.
static void printAsText(raw_ostream &os, StringRef text) {
  for (char c : text) {
    if (llvm::isPrint(c) || !llvm::isASCII(c) || c == '\t')
      os << c;
    else
      llvm::printEscapedString(StringRef(&c, 1), os);
  }
}

static void printMessage(raw_ostream &os, const Place &place, StringRef kind,
                         const Twine &text) {
  printAsText(os, place.file);
  if (place.line)
    os << ":" << place.line << ":" << place.column;
  os << (place.file.empty() ? "" : ": ") << kind << ": ";
  printAsText(os, text.str());
  os << "\n";
}

void constmemref::printEntry(raw_ostream &os, const Entry &entry,
                             StringRef file) {
  constexpr size_t kLongestQuote = 400;
  const Place &place = entry.message.place;
  std::string rule =
      entry.rule ? " (rule C" + std::to_string(entry.rule) + ")" : "";
  printMessage(os, place, entry.isError ? "error" : "warning",
               entry.message.text + rule);
  if (StringRef line = StringRef(place.text).trim();
      !line.empty() && line.size() <= kLongestQuote) {
    printAsText(os << "  ", line);
    os << "\n";
  }
  for (const Message &note :
       llvm::concat<const Message>(entry.context, entry.notes))
    printMessage(os, note.place, "note", note.text);
  if (place.file != file && !file.empty())
    printMessage(os, {file.str(), 0, 0, ""}, "note", "found in this input");
}

void constmemref::printSkeleton(
    raw_ostream &os, const std::map<std::string, UndescribedOp> &undescribed) {
  auto sorted = llvm::to_vector(llvm::make_pointer_range(undescribed));
  llvm::sort(sorted, [](const auto *lhs, const auto *rhs) {
    return std::tie(rhs->second.count, lhs->first) <
           std::tie(lhs->second.count, rhs->first);
  });
  os << "// Replace each \"escape\" by what the op does to that operand:\n"
        "// \"read\", \"write\", \"free\", \"view\" or \"none\".\n{\n";
  for (const auto *entry : sorted) {
    auto &[key, op] = *entry;
    llvm::printEscapedString(key, os << "  \"");
    os << "\" = [";
    llvm::interleaveComma(op.mayRefer, os, [&](bool mayRefer) {
      os << (mayRefer ? "\"escape\"" : "\"none\"");
    });
    // The last word repeats, for a use with more operands than those seen.
    if (!op.mayRefer.back())
      os << ", \"escape\"";
    os << (entry == sorted.back() ? "]" : "],") << " // " << op.count
       << (op.count == 1 ? " use\n" : " uses\n");
  }
  os << "}\n";
}
