//===- Conditions.h - The run-time conditions of an op --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A write or a free often runs under a condition, and then does not happen to
// every value that reaches it:
//
//   scf.if %edit { memref.store %x, %m[%i] }
//   bufferization.dealloc (%m : ...) if (%owned)
//
// `Conditions` holds what is known at such an op: here, that %edit is true, and
// that %owned is.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_ACCESS_CONDITIONS_H
#define CONSTMEMREF_LIB_IR_ACCESS_CONDITIONS_H

#include "mlir/IR/Dominance.h"

#include <deque>

namespace mlir::constmemref {

/// A value that one flag picks from two: by a select, an `scf.if` or a
/// `cf.cond_br`.
struct Choice {
  Value condition, ifTrue, ifFalse;

  Value get(bool truth) const { return truth ? ifTrue : ifFalse; }
};

/// Returns what `value` is chosen from, if one flag chooses it.
std::optional<Choice> findChoice(Value value);

/// A few flags with the truth that each is known to have. A flag is an `i1`, or
/// a wider integer, which is true unless it is zero.
class Conditions {
public:
  /// A flag and its truth.
  using Literal = std::pair<Value, bool>;

  /// Adds that `flag` is `truth`, looking through logical operators and
  /// comparisons with a constant. Beyond a small number of literals the oldest
  /// is dropped, which only loses precision.
  void assume(Value flag, bool truth);
  void assume(const Conditions &other);

  /// Adds what holds when the branch `op` takes its successor `index`. Only a
  /// two-way branch on a flag adds anything.
  void assumeSuccessor(Operation *op, unsigned index);

  /// Keeps only the literals whose flag `isWanted`.
  void keepOnly(function_ref<bool(Value)> isWanted);

  /// Returns whether the literals contradict each other.
  bool isImpossible() const { return impossible; }

  /// Returns whether each flag is an input of the program, which may have
  /// either truth. Any other flag may stand for ownership, and so be false
  /// exactly where a free would be wrong: it is computed from flags or
  /// addresses, or is an `i1` that is loaded or returned by a call.
  bool testsOnlyInputs() const;

  /// Returns whether a literal was dropped because there were too many.
  bool hitBound() const { return isIncomplete; }

  ArrayRef<Literal> getLiterals() const { return literals; }

private:
  void add(Literal literal);

  SmallVector<Literal, 2> literals;
  bool impossible = false, isIncomplete = false;
};

/// Finds the conditions of ops from the branches that lead to them. It caches
/// by block, so it must not be used again once the IR has changed.
class PathConditions {
public:
  /// Returns what holds whenever `block` runs.
  const Conditions &getAt(Block *block);

  /// Returns what holds whenever the owner of `operand` acts on it.
  Conditions getAt(OpOperand &operand);

  const DominanceInfo &getDominance() const { return dominance; }

private:
  Block *getDominator(Block *block);

  DominanceInfo dominance;
  /// The first has no literal. Blocks share an entry where they can.
  std::deque<Conditions> conditions = {Conditions()};
  DenseMap<Block *, const Conditions *> byBlock;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_ACCESS_CONDITIONS_H
