//===- AccessTable.h - Known effects of upstream ops ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_ACCESSTABLE_H
#define CONSTMEMREF_LIB_IR_ACCESSTABLE_H

#include "ConstMemRef/IR/ConstTraits.h"

namespace mlir::constmemref {

/// A set of the flags in `effect`.
using Effects = uint8_t;

namespace effect {
enum : Effects {
  None = 0,
  Read = 1 << 0,
  Write = 1 << 1,
  Free = 1 << 2,
  /// The op's results and region arguments may refer to the same memory.
  View = 1 << 3,
  Escape = 1 << 4,
  /// Control flow passes the value on unchanged, maybe without saying so.
  Forward = 1 << 5,
  /// Deliberately left unproven.
  Unknown = 1 << 6,
};
} // namespace effect

/// Parses one word of `const.effects`.
std::optional<Effects> parseEffect(StringRef word);

/// Returns the access that `effects` amount to for `operand`.
OperandAccess expandEffects(OpOperand &operand, Effects effects);

/// What we know about one op, where upstream's interfaces are wrong or silent,
/// or too slow for an op that is everywhere.
struct OpRule {
  /// One entry for each buffer operand in order, or with `bySegment` for each
  /// ODS operand group. The last entry repeats.
  SmallVector<Effects, 4> effects;
  bool bySegment = false;
  /// Decides instead, for operands of any type, where positions or attributes
  /// matter.
  OperandAccess (*decide)(OpOperand &) = nullptr;

  /// Returns the entry of `effects` for a buffer operand.
  Effects lookup(OpOperand &operand) const;
};

/// Returns the rule for the op called `name`, if there is one.
const OpRule *lookupOpRule(StringRef name);

/// Returns whether `name` is a function of MLIR's runner utilities that only
/// prints or compares its arguments.
bool isRunnerUtilsReader(StringRef name);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_ACCESSTABLE_H
