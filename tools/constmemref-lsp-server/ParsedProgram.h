//===- ParsedProgram.h - A checked program, tied to its text --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_PARSEDPROGRAM_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_PARSEDPROGRAM_H

#include "ConstMemRef/Analysis/ConstAnalysis.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir::constmemref {

/// A program, its analysis, and the places of its ops and values in its text.
class ParsedProgram {
public:
  /// Returns null unless `text` parses and verifies. It may break the rules
  /// that the IR verifier checks on borrows: the analysis finds those too.
  /// `text` must outlive the result, and be followed by a null character.
  static std::unique_ptr<ParsedProgram> parse(StringRef text, StringRef file,
                                              MLIRContext &context);

  StringRef getText() const { return text; }
  const ConstAnalysis &getAnalysis() const { return *analysis; }

  /// Returns whether the program verifies even with the rules on borrows.
  bool passesVerifier() const { return verifies; }

  /// Returns the text of `op` from its name on. An implicit op, such as an
  /// omitted terminator, has none.
  StringRef getText(Operation *op) const;

  /// Returns where the text of `op` starts, with its results, or null.
  const char *getStart(Operation *op) const;

  /// Returns where a block argument, or the only result of an op, is defined
  /// and used. Returns null if the text gives it no name.
  const AsmParserState::SMDefinition *getDefinition(Value value) const;

  /// Returns the name in that definition, or an empty string.
  StringRef getName(Value value) const;

private:
  StringRef text;
  bool verifies = false;
  OwningOpRef<ModuleOp> module;
  AsmParserState places;
  std::optional<ConstAnalysis> analysis;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_PARSEDPROGRAM_H
