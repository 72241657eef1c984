//===- StockPasses.h - Which stock passes can run on typed IR -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_WITHOUTTYPES_STOCKPASSES_H
#define CONSTMEMREF_LIB_TRANSFORMS_WITHOUTTYPES_STOCKPASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::constmemref {

/// What a pass needs of the const in its input.
enum class PassKind {
  /// It is no pass of upstream's: it is ours, or a host's.
  Other,
  /// It does better with the types, or const could not be restored after it.
  RunsTyped,
  /// It is right with and without them.
  Indifferent,
  /// It cannot see through const, or nobody has shown that it can.
  Blind,
  /// It is blind, and takes a function's memref result to be a new buffer.
  BlindOwnsResults,
};

/// Returns the kind of the pass that has the flag `name`.
PassKind classifyPassName(StringRef name);

/// Returns the kinds of all passes that `pass` runs, itself included, as far as
/// its text shows them: those of a nested pipeline, and those in an option such
/// as `default-pipeline`.
class PassKinds {
public:
  explicit PassKinds(Pass &pass);

  bool has(PassKind kind) const { return bits & (1u << unsigned(kind)); }

  bool hasBlind() const {
    return has(PassKind::Blind) || has(PassKind::BlindOwnsResults);
  }

  /// Returns whether any of the passes should see const types.
  bool hasTyped() const {
    return has(PassKind::Other) || has(PassKind::RunsTyped);
  }

private:
  unsigned bits = 0;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_WITHOUTTYPES_STOCKPASSES_H
