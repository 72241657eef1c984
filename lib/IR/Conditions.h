//===- Conditions.h - The run-time conditions of a free -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_CONDITIONS_H
#define CONSTMEMREF_LIB_IR_CONDITIONS_H

#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

/// How many blocks may lie between a free and a use that C8 finds to follow it.
constexpr unsigned kMaxBlocksToFree = 64;

/// A few `i1` values with the truth that each is known to have.
class Conditions {
public:
  /// An `i1` value and its truth.
  using Literal = std::pair<Value, bool>;

  /// Returns what holds whenever the owner of `operand` frees it.
  static Conditions ofFree(OpOperand &operand);

  /// Adds that `condition` is `truth`, looking through logical operators. Facts
  /// beyond a small number are dropped, which only loses precision.
  void assume(Value condition, bool truth);

  /// Adds what holds whenever `block` runs, by the branch that leads to it.
  void assumeEntryOf(Block *block);

  /// Adds what holds when the branch `op` takes its successor `index`.
  void assumeSuccessor(Operation *op, unsigned index);

  /// Returns whether the facts contradict each other.
  bool isImpossible() const { return impossible; }

  ArrayRef<Literal> getLiterals() const { return literals; }

private:
  SmallVector<Literal, 4> literals;
  bool impossible = false;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_CONDITIONS_H
