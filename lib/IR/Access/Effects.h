//===- Effects.h - Short forms of an operand's access ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_ACCESS_EFFECTS_H
#define CONSTMEMREF_LIB_IR_ACCESS_EFFECTS_H

#include "ConstMemRef/IR/ConstTraits.h"
#include "Support/FlagSets.h"

namespace mlir::constmemref {

namespace effect {
enum Flags : uint8_t {
  None = 0,
  Read = 1 << 0,
  Write = 1 << 1,
  Free = 1 << 2,
  /// The op's results and region arguments may refer to the same memory.
  View = 1 << 3,
  Escape = 1 << 4,
  /// Control flow passes the value on unchanged, maybe without saying so.
  Forward = 1 << 5,
  /// The op may do anything.
  Unknown = 1 << 6,
  /// What the op does depends on the address of the memory.
  Address = 1 << 7,

  Update = Read | Write,

  LLVM_MARK_AS_BITMASK_ENUM(Address)
};
} // namespace effect

/// A set of the flags in `effect`. Unlike an `OperandAccess` it names no
/// values, so tables can hold it.
using Effects = effect::Flags;

/// Parses one word of `const.effects`.
std::optional<Effects> parseEffect(StringRef word);

/// Returns the access that `effects` amount to for `operand`.
OperandAccess expandEffects(OpOperand &operand, Effects effects);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_ACCESS_EFFECTS_H
