//===- ConstTraits.h - What an op does to its operands --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_IR_CONSTTRAITS_H
#define CONSTMEMREF_IR_CONSTTRAITS_H

#include "mlir/IR/OpDefinition.h"

namespace mlir::constmemref {

/// What an op does to the memory that one operand refers to. With nothing set,
/// the op touches only metadata, such as the shape.
struct OperandAccess {
  bool reads = false;
  bool writes = false;
  bool frees = false;
  /// The reference goes where it cannot be followed.
  bool escapes = false;
  /// Nothing says what the op does. Implies `escapes`.
  bool unknown = false;
  /// The aliases may be copies that their holder frees: `bufferization.clone`.
  bool aliasesAreOwned = false;
  /// The results and block arguments that may refer to the same memory.
  SmallVector<Value, 2> aliases;
  /// The memref into which the op stores the reference itself, if any.
  Value storedIn;
  /// The op could tell the memory from a copy at another address.
  bool usesAddress = false;

  /// Returns whether the memory is unchanged, and the reference not passed on.
  bool onlyReads() const {
    return !writes && !frees && !escapes && !storedIn && aliases.empty();
  }

  /// Returns the access that `effects`, a list in the words of `const.effects`,
  /// gives to `operand`. The last word repeats.
  static OperandAccess fromList(OpOperand &operand,
                                ArrayRef<StringRef> effects);
};

/// When an op does its work. With nothing set, the op is done when it returns,
/// and one thread runs its regions.
struct OpTiming {
  /// The op may return while its accesses, or its regions, are still running.
  bool isAsynchronous = false;
  /// Several threads may run its regions at once.
  bool isParallel = false;
  /// The op may make another thread's writes visible, as an atomic does.
  bool synchronizes = false;
  /// The values by which later ops can wait for an asynchronous op. Without
  /// any, its work counts as running for good.
  SmallVector<Value, 1> tokens;
  /// Tokens whose work is complete before this op starts its own. An op that
  /// has some and is not asynchronous is a wait.
  SmallVector<Value, 1> waitsFor;
};

} // namespace mlir::constmemref

namespace mlir::OpTrait::constmemref {

/// Marks an op that uses the `ConstEffects` trait of ODS.
template <typename ConcreteOp>
class ListsEffects : public TraitBase<ConcreteOp, ListsEffects> {};

/// The op's memref results are read-only, whether or not their type is const.
template <typename ConcreteOp>
class ReadOnlyResults : public TraitBase<ConcreteOp, ReadOnlyResults> {};

} // namespace mlir::OpTrait::constmemref

#include "ConstMemRef/IR/ConstTraits.h.inc"

#endif // CONSTMEMREF_IR_CONSTTRAITS_H
