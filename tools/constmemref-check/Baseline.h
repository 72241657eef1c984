//===- Baseline.h - Findings that are known already -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_BASELINE_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_BASELINE_H

#include "constmemref-check/Report.h"
#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace mlir::constmemref {

/// The key of our fingerprint in a SARIF result. Baselines are stored, so a new
/// way to compute it needs a new key.
constexpr llvm::StringLiteral kFingerprintKey = "constmemref/v1";

/// Returns a hash of the finding's rule, severity, file, function, message and
/// notes. The notes say which memory it is about.
std::string getFingerprint(const Entry &finding, StringRef function);

class Baseline {
public:
  /// Reads a log that this tool has written.
  static llvm::Expected<Baseline> parse(StringRef sarif);

  /// Sets `isInBaseline`. Each finding of the baseline excuses only one. Among
  /// findings that are alike, those whose line has the same text go first.
  void mark(MutableArrayRef<Entry> findings);

private:
  /// For each fingerprint, the lines of the findings that are not used up yet.
  llvm::StringMap<std::vector<std::string>> unused;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_BASELINE_H
