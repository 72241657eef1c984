//===- Findings.cpp - The checker's findings as LSP diagnostics -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Findings.h"

#include "ConstMemRef/Analysis/Checker.h"
#include "SourceText.h"
#include "Support/TextScanner.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

llvm::lsp::Range constmemref::locate(Location loc,
                                     const llvm::lsp::URIForFile &uri,
                                     ArrayRef<StringRef> lines, int firstLine) {
  llvm::lsp::Range result = llvm::lsp::Position(firstLine, 0);
  loc->walk([&](Location nested) {
    auto place = dyn_cast<FileLineColLoc>(nested);
    if (!place)
      return WalkResult::advance();
    int line = std::max<int>(place.getLine(), 1) - 1;
    int column = std::max<int>(place.getColumn(), 1) - 1;
    if (place.getFilename() != uri.file() ||
        static_cast<size_t>(line) + firstLine >= lines.size())
      return WalkResult::advance();
    line += firstLine;
    result = {{line, countUTF16(lines[line].take_front(column))},
              {line, countUTF16(lines[line].rtrim())}};
    return WalkResult::interrupt();
  });
  return result;
}

namespace {
/// Converts the diagnostics of the part of a document that starts at `offset`.
struct Converter {
  llvm::lsp::Location convert(Location loc) const {
    return {uri, constmemref::locate(loc, uri, lines, offset)};
  }

  llvm::lsp::Diagnostic convert(Diagnostic &diagnostic) const {
    llvm::lsp::Diagnostic result;
    result.source = "const-verify";
    result.range = convert(diagnostic.getLocation()).range;
    result.severity = diagnostic.getSeverity() == DiagnosticSeverity::Error
                          ? llvm::lsp::DiagnosticSeverity::Error
                          : llvm::lsp::DiagnosticSeverity::Warning;
    result.message = diagnostic.str();
    result.relatedInformation.emplace();
    for (Diagnostic &note : diagnostic.getNotes())
      result.relatedInformation->emplace_back(convert(note.getLocation()),
                                              note.str());
    return result;
  }

  const llvm::lsp::URIForFile &uri;
  ArrayRef<StringRef> lines;
  int offset = 0;
};
} // namespace

std::vector<llvm::lsp::Diagnostic>
constmemref::collectFindings(const llvm::lsp::URIForFile &uri, StringRef text,
                             const DialectRegistry &registry) {
  SmallVector<StringRef> lines;
  text.split(lines, '\n');
  Converter converter{uri, lines};
  std::vector<llvm::lsp::Diagnostic> findings;
  for (StringRef part : splitAtMarkers(text)) {
    MLIRContext context(registry, MLIRContext::Threading::DISABLED);
    context.allowUnregisteredDialects();
    context.printOpOnDiagnostic(false);
    // MLIR's own server reports what fails to parse or verify.
    context.getDiagEngine().registerHandler([](Diagnostic &) {});
    // The parser needs a null at the end.
    std::string source = part.str();
    if (auto module =
            parseSourceString<ModuleOp>(source, &context, uri.file())) {
      ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
        findings.push_back(converter.convert(diagnostic));
      });
      (void)verifyConstRules(*module);
    }
    converter.offset += part.count('\n');
  }
  return findings;
}
