//===- CodeActions.h - Quick fixes for findings ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_CODEACTIONS_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_CODEACTIONS_H

#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/LSP/Protocol.h"

namespace mlir::constmemref {

/// Returns the quick fixes for the diagnostics of C3 and C6 in `request`, which
/// is about the document `text`. Each removes its finding and adds no other.
std::vector<llvm::lsp::CodeAction>
collectCodeActions(const llvm::lsp::CodeActionParams &request, StringRef text,
                   const DialectRegistry &registry);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_CODEACTIONS_H
