//===- Findings.h - The checker's findings as LSP diagnostics -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_FINDINGS_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_FINDINGS_H

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/Location.h"
#include "llvm/Support/LSP/Protocol.h"

namespace mlir::constmemref {

/// Returns the range that marks `loc`: its line, from its column on. `lines` is
/// the document, and `loc` is from the part that starts at `firstLine`. A
/// location outside the document gives the start of that part.
llvm::lsp::Range locate(Location loc, const llvm::lsp::URIForFile &uri,
                        ArrayRef<StringRef> lines, int firstLine);

/// Returns what the whole-program checker finds in a document. Each part
/// between `// -----` lines is a program. One that does not verify is skipped.
std::vector<llvm::lsp::Diagnostic>
collectFindings(const llvm::lsp::URIForFile &uri, StringRef text,
                const DialectRegistry &registry);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_FINDINGS_H
