//===- TextNesting.cpp - The nesting depth of MLIR text -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// Text nests in three ways: by brackets, by aliases that use other aliases, and
// by the operators of an affine expression, each of which is a level of its
// tree. A scan of the tokens finds all three without parsing.

#include "Support/TextNesting.h"

#include "Support/TextScanner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
class NestingScanner {
public:
  explicit NestingScanner(StringRef text) : text(text), rest(text) {}

  std::optional<ExceededLimit> run() {
    for (StringRef token; !(token = takeToken(rest)).empty();) {
      if (open.empty() && startsStatement(token))
        aliasBeingDefined = nullptr;
      size_t depth = visit(token);
      previous = token;
      if (depth > kMaxNesting)
        return exceededAt(token, "input is nested deeper than the limit of " +
                                     Twine(kMaxNesting) + " levels");
      if (operators > kMaxNesting)
        return exceededAt(token, "expression is longer than the limit of " +
                                     Twine(kMaxNesting) + " operators");
      if (aliasBeingDefined)
        *aliasBeingDefined = std::max(*aliasBeingDefined, depth);
    }
    return std::nullopt;
  }

private:
  /// Returns whether a token outside all brackets ends an alias definition.
  /// Nothing marks that, but a value goes on only at or after punctuation.
  bool startsStatement(StringRef token) const {
    return !StringRef("([<:=-").contains(token.front()) &&
           !llvm::is_contained({"=", ":", "->", "-"}, previous);
  }

  /// Returns the depth that the input reaches at `token`.
  size_t visit(StringRef token) {
    switch (char first = token.front()) {
    case '{':
      operators = 0;
      [[fallthrough]];
    case '(':
    case '[':
    case '<':
      open.push_back(first);
      break;
    case '>':
      // Otherwise it compares, in an integer set.
      if (!open.empty() && open.back() == '<')
        open.pop_back();
      break;
    case ')':
    case ']':
    case '}':
      // Any '<' that is still open compared too.
      while (!open.empty() && open.pop_back_val() == '<')
        ;
      break;
    case ',':
    case ':':
    case '=':
      operators = 0;
      break;
    case '#':
    case '!':
      return visitAlias(token);
    default:
      if (token == "+" || token == "-" || token == "*" || token == "mod" ||
          token == "floordiv" || token == "ceildiv")
        ++operators;
    }
    return open.size();
  }

  size_t visitAlias(StringRef name) {
    if (open.empty() && rest.ltrim().starts_with("=")) {
      aliasBeingDefined = &(aliasDepths[name] = 0);
      return 0;
    }
    // A function type's one result needs no brackets.
    return open.size() + (previous == "->") + aliasDepths.lookup(name);
  }

  ExceededLimit exceededAt(StringRef token, const Twine &message) const {
    auto [line, column] = getLineAndColumn(text, token);
    return {message.str(), line, column};
  }

  StringRef text, rest, previous;
  SmallVector<char> open;
  /// Operators since the expression began.
  size_t operators = 0;
  llvm::StringMap<size_t> aliasDepths;
  size_t *aliasBeingDefined = nullptr;
};
} // namespace

std::optional<ExceededLimit> constmemref::checkTextNesting(StringRef text) {
  return NestingScanner(text).run();
}
