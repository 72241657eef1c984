//===- OpEdits.cpp - Small changes to the text of one op ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpEdits.h"

using namespace mlir;
using namespace mlir::constmemref;

static Edit insertAfter(StringRef slice, const Twine &text) {
  return {slice.take_back(0), text.str()};
}

/// Removes the tokens from `first` to `last`, and the blanks before them.
static Edit removeTokens(const TextToken *first, const TextToken *last) {
  StringRef gap = getSlice(first[-1].spelling.end(), first->spelling.begin());
  return {getSlice(gap.rtrim(" \t").end(), last->spelling.end()), ""};
}

/// Returns the first token outside all brackets that is `spelling`, or the end.
static const TextToken *findOutermost(ArrayRef<TextToken> tokens,
                                      StringRef spelling) {
  return llvm::find_if(tokens, [&](const TextToken &token) {
    return token.depth == 0 && token.spelling == spelling;
  });
}

/// Returns the last token of an op before its `loc(...)`, if it has one.
static const TextToken *findLastOfTypes(ArrayRef<TextToken> tokens) {
  return std::prev(findOutermost(tokens, "loc"));
}

static Edit renameOp(ArrayRef<TextToken> tokens, StringRef name) {
  return {tokens.front().spelling.trim('"'), name.str()};
}

Edits constmemref::changeToClone(StringRef op, StringRef type) {
  SmallVector<TextToken> tokens = tokenize(op);
  Edits edits = {renameOp(tokens, "const.clone")};
  bool isGeneric = op.starts_with("\"");
  if (!isGeneric && findOutermost(tokens, "to") == tokens.end())
    edits.push_back(
        insertAfter(findLastOfTypes(tokens)->spelling, " to " + type));
  return edits;
}

Edits constmemref::changeToBorrow(StringRef op) {
  SmallVector<TextToken> tokens = tokenize(op);
  Edits edits = {renameOp(tokens, "const.borrow")};
  const TextToken *to = findOutermost(tokens, "to");
  if (const TextToken *last = findLastOfTypes(tokens); to < last)
    edits.push_back(removeTokens(to, last));
  return edits;
}

Edits constmemref::proposeAttribute(StringRef op, StringRef attribute) {
  SmallVector<TextToken> tokens = tokenize(op);
  const TextToken *colon = findOutermost(tokens, ":");
  Edits proposals;
  // Into a dictionary that is there. One after `<` holds properties.
  for (const TextToken *token = tokens.begin() + 1; token < colon; ++token)
    if (token->depth == 0 && token->spelling == "{" &&
        token[-1].spelling != "<" && token + 1 < colon)
      proposals.push_back(insertAfter(
          token->spelling, attribute + (token[1].spelling == "}" ? "" : ", ")));
  // In a new one, before the types or else after the name.
  for (const TextToken &previous : {colon[-1], tokens.front()})
    proposals.push_back(insertAfter(previous.spelling, " {" + attribute + "}"));
  return proposals;
}

Edits constmemref::removeFlag(StringRef text, StringRef name) {
  SmallVector<TextToken> tokens = tokenize(text);
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    const TextToken *flag = &tokens[i];
    if (flag->spelling.starts_with("%"))
      break;
    if (flag->spelling != name)
      continue;
    StringRef previous = flag[-1].spelling, next = flag[1].spelling;
    if (next == ",") {
      StringRef rest = getSlice(next.end(), text.end()).ltrim(" \t");
      return {{getSlice(flag->spelling.begin(), rest.begin()), ""}};
    }
    if (i > 1 && previous == ",")
      return {removeTokens(flag - 1, flag)};
    if (i > 1 && previous == "{" && next == "}")
      return {removeTokens(flag - 1, flag + 1)};
    return {removeTokens(flag, flag)};
  }
  return {};
}
