//===- ReadOnlyUses.h - What C3, C4 and C5 share --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each of the three rules forbids some kinds of use of a read-only value. A
// violation is reported in the function where the value is read-only:
//
//   memref.store %x, %table[%i]          at the use itself
//   func.call @clear(%table)             at the call that leads to the use
//
// Its notes lead down to the use, and back to why the value is read-only.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_CHECKER_READONLYUSES_H
#define CONSTMEMREF_LIB_ANALYSIS_CHECKER_READONLYUSES_H

#include "Analysis/Checker/Findings.h"

namespace mlir::constmemref {

struct Violation {
  /// The forbidden use.
  const Sink &sink;
  ReadOnlyReason reason;
  /// If the use is in a callee: the edge into that callee, and the search that
  /// leads on from there to the use.
  const Edge *call = nullptr;
  const Reachability *pathToUse = nullptr;

  /// Returns what messages call the memory.
  StringRef describeMemory() const {
    return reason.kind == ReadOnlyKind::TensorBuffer ? "the buffer of a tensor"
                                                     : "read-only memory";
  }
};

class ReadOnlyUses {
public:
  /// Reasons to be read-only that are weaker than `weakest` do not count.
  ReadOnlyUses(FlowAnalysis &flow, Findings &findings, ReadOnlyKind weakest);

  FlowAnalysis &flow;
  Findings &findings;

  /// Like `findReadOnlyReason`, but no weaker than `weakest`.
  std::optional<ReadOnlyReason> findReason(NodeId node, Copies copies);

  /// Visits each use of one of `kinds` that is not waived and that a read-only
  /// value may reach.
  void forEach(UseKinds kinds, function_ref<void(const Violation &)> visit);

  /// Returns the rest of the message after the op's name. `whatCalleeDoes` is
  /// for a violation at a call, such as "writes to it".
  std::string describe(const Violation &violation, StringRef whatCalleeDoes);

  void report(const Violation &violation, unsigned rule, const Twine &text,
              bool isWarning, StringRef remedy);

private:
  ReadOnlyKind weakest;
  /// The edges that pass a read-only value to a parameter that is not.
  SmallVector<const Edge *> readOnlyPasses;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_CHECKER_READONLYUSES_H
