//===- Conditions.h - The run-time conditions of a free -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A free is often guarded, and then does not happen to every value that reaches
// it:
//
//   scf.if %owned { memref.dealloc %m }
//   bufferization.dealloc (%m : ...) if (%owned)
//
// `Conditions` collects what is known to hold at such a free: here, that %owned
// is true.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_CONDITIONS_H
#define CONSTMEMREF_LIB_IR_CONDITIONS_H

#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

/// A few `i1` values with the truth that each is known to have.
class Conditions {
public:
  /// An `i1` value and its truth.
  using Literal = std::pair<Value, bool>;

  /// Returns what holds whenever the owner of `operand` frees it.
  static Conditions ofFree(OpOperand &operand);

  /// Adds that `condition` is `truth`, looking through logical operators.
  /// Literals beyond a small number are dropped, which only loses precision.
  void assume(Value condition, bool truth);

  /// Adds what holds whenever `block` runs, by the branch that leads to it.
  void assumeEntryOf(Block *block);

  /// Adds what holds when the branch `op` takes its successor `index`.
  void assumeSuccessor(Operation *op, unsigned index);

  /// Returns whether the literals contradict each other.
  bool isImpossible() const { return impossible; }

  ArrayRef<Literal> getLiterals() const { return literals; }

private:
  SmallVector<Literal, 4> literals;
  bool impossible = false;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_CONDITIONS_H
