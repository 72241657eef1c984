//===- Sarif.h - Findings as SARIF 2.1.0 ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_SARIF_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_SARIF_H

#include "constmemref-check/Report.h"
#include "llvm/Support/JSON.h"

namespace mlir::constmemref {

/// Writes a log with one run, and each finding as soon as it is given.
class SarifWriter {
public:
  SarifWriter(llvm::raw_ostream &os, bool hasBaseline);

  void add(const Report &report);
  /// Writes the problems and how many read-only values were `followed`, and
  /// closes the log.
  void finish(size_t followed);

private:
  llvm::json::OStream json;
  bool hasBaseline;
  llvm::json::Array notifications;
  bool isSuccessful = true;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_SARIF_H
