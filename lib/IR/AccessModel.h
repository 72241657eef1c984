//===- AccessModel.h - What any op does to an operand ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_ACCESSMODEL_H
#define CONSTMEMREF_LIB_IR_ACCESSMODEL_H

#include "ConstMemRef/IR/ConstTraits.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::constmemref {

struct OpRule;

/// The one answer to "what does this op do to the memory behind this operand?".
/// In order, it asks `const.effects`, `OperandAccessOpInterface`, the table of
/// upstream ops, and upstream's interfaces. An op that says nothing is unknown,
/// and so are calls and returns, which only a whole-program analysis can
/// follow.
///
/// A model caches by op, so it must not be used again once ops were changed.
class AccessModel {
public:
  /// Returns the access through `operand`. An operand that is no buffer is
  /// taken to hold an address, or for a tensor to be backed by a buffer.
  OperandAccess get(OpOperand &operand);

  /// Returns the access through `operand` of a call that passes it as argument
  /// `index` to the declaration `callee`, which is null if it is unknown.
  OperandAccess getForExternalCall(OpOperand &operand,
                                   FunctionOpInterface callee, unsigned index);

  /// Returns the result if `access` makes a view of `operand` and of nothing
  /// else, so that the two surely refer to the same allocation.
  Value getSoleView(OpOperand &operand, const OperandAccess &access);

  /// Returns whether `const.effects` has an entry for `op`, which may be a
  /// function declaration.
  bool isDescribed(Operation *op) { return !!lookupEffects(op); }

  /// Returns whether `const.effects` lets a declaration change an argument.
  bool isDescribedAsChanging(FunctionOpInterface function, unsigned index);

  /// Returns whether `const.allow` stands on `op` or around it.
  bool isWaived(Operation *op);

private:
  /// What the attributes on an op and around it say.
  struct Scope {
    /// From the outermost module inwards.
    SmallVector<DictionaryAttr, 1> effects;
    bool waived = false;
  };

  const Scope &getScopeAround(Operation *op);
  ArrayAttr lookupEffects(Operation *op);
  const OpRule *lookupRule(Operation *op);
  void select(Operation *op);
  bool addControlFlow(OpOperand &operand, OperandAccess &access);
  OperandAccess getDeclared(OpOperand &operand);

  DenseMap<Operation *, Scope> scopes;
  DenseMap<OperationName, const OpRule *> rules;

  /// Callers ask about one op's operands in turn, so its answers are kept.
  Operation *selected = nullptr;
  std::optional<SmallVector<MemoryEffects::EffectInstance>> selectedEffects;
  std::optional<RegionBranchSuccessorMapping> selectedEdges;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_ACCESSMODEL_H
