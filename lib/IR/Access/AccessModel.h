//===- AccessModel.h - What any op does, and when -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every analysis learns about single ops from this class. For
//
//   %view = memref.subview %m[0] [2] [1] ...
//   memref.copy %source, %view ...
//
// it says that the subview makes %view an alias of %m, and that the copy reads
// %source and writes %view. In order, it asks:
//
//   1. `const.effects` on the op, or on the modules around it,
//   2. the table of upstream ops in OpTable/,
//   3. our op interfaces, by which a host describes its own ops,
//   4. upstream's interfaces.
//
// An op about which none of them says anything is unknown: it may do anything
// to its operands. So are calls and returns, which only the analysis of the
// whole program can follow.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_ACCESS_ACCESSMODEL_H
#define CONSTMEMREF_LIB_IR_ACCESS_ACCESSMODEL_H

#include "IR/Access/ControlFlow.h"
#include "IR/Access/EffectTables.h"
#include "IR/Access/OpTable/OpTable.h"
#include "IR/AnyFunction.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::constmemref {

/// Some of the results of a call.
enum class Results : uint8_t { None, Const, Buffers };

SmallVector<Value> selectResults(Operation *call, Results kind);

/// A model caches by op, so it must not be used again once ops were changed.
class AccessModel {
public:
  /// Returns the access through `operand`. An operand that is no buffer is
  /// taken to hold an address, or for a tensor to be backed by a buffer.
  OperandAccess get(OpOperand &operand);

  /// Returns the access through `operand` of a call that passes it as argument
  /// `index` to a function whose body we cannot rely on. `callee` is that
  /// function, or null if it is unknown.
  OperandAccess getForExternalCall(OpOperand &operand, AnyFunction callee,
                                   unsigned index);

  /// Returns the same in two parts: the results that the argument may come back
  /// as, which may be many, are not among the aliases.
  std::pair<OperandAccess, Results>
  describeExternalCall(OpOperand &operand, AnyFunction callee, unsigned index);

  /// Returns the result if `access` makes a view of `operand` and of nothing
  /// else, so that the two surely refer to the same allocation.
  Value getSoleView(OpOperand &operand, const OperandAccess &access);

  /// Returns whether `value`, an op result or a block argument, can only be one
  /// of the operands that `get` lists it as an alias of. That is not so if an
  /// unknown branch or terminator may also give it a value.
  bool knowsAllInputs(Value value);

  /// Returns whether control flow makes `value` equal to `operand`. An alias
  /// need not be: an induction variable is one of its loop's bounds and step.
  bool isForwardedTo(OpOperand &operand, Value value);

  /// Returns when `op` does its work.
  OpTiming getTiming(Operation *op);

  /// Returns whether memory that is none of its operands may change while `op`
  /// runs: the op runs code that we cannot see, writes through a handle, or
  /// synchronizes with another thread. Callees and nested ops do not count.
  bool mayMakeHiddenChange(Operation *op);

  /// Returns whether `op` declares a read, but takes no buffer that it could be
  /// of. An op that declares nothing may make a hidden change instead.
  static bool mayMakeHiddenRead(Operation *op);

  bool hasRole(Operation *op, Roles role) { return getEntry(op).roles & role; }

  Arithmetic getArithmetic(Operation *op) { return getEntry(op).arithmetic; }

  /// Returns whether the user describes `op`, by `const.effects` or by
  /// `OperandAccessOpInterface`. `op` may be a function declaration.
  bool isDescribed(Operation *op) {
    return lookupEffects(op).describesOperands() ||
           isa<OperandAccessOpInterface>(op);
  }

  /// Returns whether `const.effects` lets a declaration change an argument.
  bool isDescribedAsChanging(AnyFunction function, unsigned index);

  /// Returns whether `const.effects` calls a result of `op` read-only. `op` may
  /// be a function declaration.
  bool isDescribedAsReadOnly(Operation *op, unsigned result) {
    return lookupEffects(op).isReadOnlyResult(result);
  }

  /// Returns whether `const.allow` stands on `op` or around it.
  bool isWaived(Operation *op);

private:
  /// What the attributes on an op and around it say.
  struct Scope {
    /// From the outermost module inwards.
    SmallVector<DictionaryAttr, 1> effects;
    bool waived = false;
  };

  /// What an op declares about its effects on memory.
  struct DeclaredEffects {
    /// By operand.
    SmallVector<Effects, 8> own;
    /// Those that name no value.
    Effects unattributed = effect::None;
    bool isPure = false, changesMemory = false, takesBuffer = false;
  };

  /// What upstream's interfaces say of all operands of an op at once. Each part
  /// is worked out on first use.
  struct OpCache {
    std::optional<DeclaredEffects> effects;
    std::optional<ForwardedOperands> edges;
    std::optional<bool> knowsAllInputs;
  };

  const Scope &getScopeAround(Operation *op);
  Description lookupEffects(Operation *op);
  const OpEntry &getEntry(Operation *op);
  OpCache &getCache(Operation *op);
  const DeclaredEffects &getDeclaredEffects(Operation *op);
  bool knowsAllInputsOf(Operation *op);
  bool addControlFlow(OpOperand &operand, OperandAccess &access);
  OperandAccess getFromEntry(const OpEntry &entry, OpOperand &operand);
  OperandAccess getDeclared(OpOperand &operand);

  DenseMap<Operation *, Scope> scopes;
  DenseMap<OperationName, const OpEntry *> entries;

  /// A wide op keeps its cache. Of the others, only the latest does, since
  /// callers ask about one op's operands in turn.
  DenseMap<Operation *, OpCache> wideOps;
  Operation *latestOp = nullptr;
  OpCache latestCache;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_ACCESS_ACCESSMODEL_H
