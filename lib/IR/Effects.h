//===- Effects.h - Short forms of an operand's access ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_EFFECTS_H
#define CONSTMEMREF_LIB_IR_EFFECTS_H

#include "ConstMemRef/IR/ConstTraits.h"

namespace mlir::constmemref {

/// A set of the flags in `effect`. Unlike an `OperandAccess` it names no
/// values, so tables can hold it.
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
  /// The op may do anything.
  Unknown = 1 << 6,
  /// What the op does depends on the address of the memory.
  Address = 1 << 7,

  Update = Read | Write,
};
} // namespace effect

/// Parses one word of `const.effects`.
std::optional<Effects> parseEffect(StringRef word);

/// Returns the access that `effects` amount to for `operand`.
OperandAccess expandEffects(OpOperand &operand, Effects effects);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_EFFECTS_H
