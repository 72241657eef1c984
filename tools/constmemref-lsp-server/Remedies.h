//===- Remedies.h - The edits that might remove a finding -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_REMEDIES_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_REMEDIES_H

#include "ParsedProgram.h"
#include "SourceText.h"

namespace mlir::constmemref {

/// A change to a program's text that nobody has checked yet.
struct Proposal {
  std::string title;
  Edits edits;
};

/// The ways to carry out one remedy. The first that works is offered.
using Remedy = SmallVector<Proposal, 1>;

/// Returns the remedies for a finding of C3 or C6, the best first.
SmallVector<Remedy> proposeRemedies(const ParsedProgram &program,
                                    const Finding &finding);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_LSP_SERVER_REMEDIES_H
