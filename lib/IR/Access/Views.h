//===- Views.h - Looking through casts and views --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_ACCESS_VIEWS_H
#define CONSTMEMREF_LIB_IR_ACCESS_VIEWS_H

#include "ConstMemRef/IR/ConstOps.h"

namespace mlir::constmemref {

/// Steps from `value` to the first operand of its defining op for as long as
/// `isView` accepts that op, and returns where the chain ends. In a graph
/// region or an unreachable block the chain may be a cycle; the result is then
/// some value of the cycle.
Value skipViews(Value value, function_ref<bool(Operation *)> isView);

// Sets of ops for `skipViews`. Each includes the one before it.

/// `const.cast` and `const.borrow`.
bool isConstCast(Operation *op);

/// Also `memref.cast`: the result has the indices of the source.
bool isCast(Operation *op);

/// Also reshapes and the like: the result has the elements of the source.
bool showsWholeSource(Operation *op);

/// Also `memref.subview`: each element of the result is one of the source.
bool staysWithinSource(Operation *op);

/// Returns whether `op`, which passes on a reference, may show other elements
/// than its operand does, or the same bytes as another type. That is so unless
/// it is control flow, a call, a load of the reference, or one of the above.
bool mayReinterpret(Operation *op);

/// Like `skipViews`, through the ops with `ViewLikeOpInterface`. It differs
/// from upstream's function of this name only in that it ends on a cycle.
Value skipViewLikeOps(Value memref);

/// Returns the region at whose end the stack memory `allocation` may be
/// released. At the latest, that is the body of its function or module.
Region &findAllocationScope(Value allocation);

/// Returns the name of the global that `op` gets, const or not, or null.
FlatSymbolRefAttr getGlobalName(Operation *op);

/// Returns the plain memref that `view` is a chain of `const.cast` ops of, if
/// the two have one element type. Returns null otherwise.
Value findMutableSource(Value view);

/// If `isView` accepts the op before `cast`, and one `const.cast` can do the
/// work of both, returns the source of that op. Returns null otherwise.
Value findEarlierSource(CastOp cast, function_ref<bool(Operation *)> isView);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_ACCESS_VIEWS_H
