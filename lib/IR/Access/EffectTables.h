//===- EffectTables.h - The entries of const.effects ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An *entry* describes one op or external function. It is a list of words, a
// *form*, or an array of forms, of which the first that matches counts:
//
//   "acme.blur" = ["read", "write"]
//   "acme.call" = {groups = ["read", "write"]}
//   "acme.bind" = [{when = {flags = 1 : i32}, results = ["readonly"]}, {}]
//
// A list is short for the form `{operands = list}`. The IR verifier may ask
// before it has checked an entry, so a malformed word counts as unknown.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_ACCESS_EFFECTTABLES_H
#define CONSTMEMREF_LIB_IR_ACCESS_EFFECTTABLES_H

#include "IR/Access/Effects.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace mlir::constmemref {

/// The form of an entry that matches one op. Each list may be null.
struct Description {
  ArrayAttr operands, groups, results;

  bool describesOperands() const { return operands || groups; }

  /// Returns the effects on argument `index` of a function.
  Effects getEffects(unsigned index) const;
  Effects getEffects(OpOperand &operand) const;

  bool isReadOnlyResult(unsigned index) const;
};

/// Returns nothing if `entry` is null, or none of its forms matches `op`.
std::optional<Description> matchEntry(Attribute entry, Operation *op);

/// Returns whether the `const.effects` of `op` is a table for the ops inside
/// it, and not its own entry.
bool isEffectTable(Attribute effects, Operation *op);

/// Each reports the first fault, after what `emitError` has said.
LogicalResult verifyEffectEntry(Attribute entry, bool isForFunction,
                                function_ref<InFlightDiagnostic()> emitError);
LogicalResult verifyEffectTable(Attribute table,
                                function_ref<InFlightDiagnostic()> emitError);

/// Returns whether `key` is in a loaded dialect that has no such op.
bool namesNoOp(StringAttr key);
void warnOfNoSuchOp(StringAttr key, Location loc);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_ACCESS_EFFECTTABLES_H
