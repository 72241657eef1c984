//===- Baseline.h - Findings that are known already -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A finding matches an entry of the baseline if they have the same rule, file
// and function, and the same *subject*: the op, and the symbols and arguments
// that the message and its notes name. So it stays accepted when its line
// moves, and when a release rewords it. An entry that was an error also accepts
// a warning.
//
// A SARIF log does not store the function's name, but only a hash of the rule,
// severity, file, function and text. So to match a reworded finding, we hash it
// again with each stored text that has the same subject.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_BASELINE_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_BASELINE_H

#include "constmemref-check/Report.h"
#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <set>

namespace mlir::constmemref {

/// Returns the hashes of the finding's rule, severity, file, function and text,
/// by their keys in a SARIF result. Baselines are stored, so a new way to
/// compute one needs a new key.
llvm::json::Object getFingerprints(const Entry &finding);

class Baseline {
public:
  /// Reads a log that this tool has written.
  static llvm::Expected<Baseline> parse(StringRef sarif);

  /// Sets `isInBaseline`. Each finding of the baseline excuses only one. Among
  /// findings that are alike, those whose line has the same text go first.
  void mark(MutableArrayRef<Entry> findings);

private:
  SmallVector<std::string> findFingerprints(const Entry &finding) const;

  /// For each subject, the texts that the baseline has for it.
  llvm::StringMap<std::set<std::string>> texts;
  struct Accepted {
    /// The text of its line.
    std::string line;
    bool isUsed = false;
  };
  std::vector<Accepted> accepted;
  /// For each fingerprint, the indices in `accepted`.
  llvm::StringMap<SmallVector<size_t, 1>> byFingerprint;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_BASELINE_H
