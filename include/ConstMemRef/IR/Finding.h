//===- Finding.h - A broken rule, as data ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_IR_FINDING_H
#define CONSTMEMREF_IR_FINDING_H

#include "mlir/IR/Diagnostics.h"

namespace mlir::constmemref {

/// One place where a program breaks, or may break, one of the rules C1 to C8.
struct Finding {
  struct Note {
    Location location;
    std::string message;

    bool operator==(const Note &other) const {
      return location == other.location && message == other.message;
    }
  };

  /// The number in the rule's name, such as 3 for C3.
  unsigned rule = 0;
  /// An error, or a warning where a correct program could look the same.
  DiagnosticSeverity severity = DiagnosticSeverity::Error;
  Operation *op = nullptr;
  /// What `op` does wrong. It does not name the rule.
  std::string message;
  /// The path between `op` and the cause, and then a remedy.
  SmallVector<Note, 3> notes;

  bool isError() const { return severity == DiagnosticSeverity::Error; }

  Finding &addNote(Location location, const Twine &text) {
    notes.push_back({location, text.str()});
    return *this;
  }

  /// Reports the finding as a diagnostic at the location of `op`.
  void emit() const;
  /// The same at `location`, for a finding whose op no longer exists.
  void emit(Location location) const;

  /// Returns the rule of a diagnostic that `emit` made, and nothing for others.
  static std::optional<unsigned> getRule(Diagnostic &diagnostic);
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_IR_FINDING_H
