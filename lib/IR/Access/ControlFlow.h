//===- ControlFlow.h - Where an op passes its operands --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_ACCESS_CONTROLFLOW_H
#define CONSTMEMREF_LIB_IR_ACCESS_CONTROLFLOW_H

#include "Support/MLIRVersion.h"

namespace mlir::constmemref {

/// Returns the block arguments and results that control flow makes equal to
/// each operand of `op`, as upstream's branch interfaces say.
ForwardedOperands findForwardedOperands(Operation *op);

/// The part of that for a branch between blocks. `visit` also gets the number
/// of the successor.
void forEachBranchOperand(
    Operation *op,
    function_ref<void(OpOperand &, BlockArgument, unsigned)> visit);

/// Returns whether `use` is an operand of a branch or a loop, or of a
/// terminator inside one. Unlike the two above, it includes conditions and
/// bounds.
bool isControlFlowOperand(OpOperand &use);

/// Returns the results of `op`, and then the entry arguments of its regions.
SmallVector<Value> getDefinedValues(Operation *op);

/// Returns whether `op` may be a terminator that leaves its region.
bool mayLeaveRegion(Operation *op);

/// Returns all values to which `op` could pass an operand, if nothing is known
/// of it: those that it defines, the arguments of its successors, and for a
/// terminator those that its parent defines.
SmallVector<Value> findPossibleReceivers(Operation *op);

// No interface answers the next three questions. So each is true only of the
// selects, branches and sequential loops of `arith`, `cf`, `scf` and `affine`,
// and of their terminators. A value that such an op picks is called a *merge*.

/// Returns whether each value that `op` passes on arrives unchanged.
bool forwardsUnchanged(Operation *op);

/// Returns whether `op` stays valid when the values that it passes on change
/// their type together, for example to a const type.
bool forwardsAnyType(Operation *op);

/// Returns whether `op` runs its region at most once and on one thread, though
/// its interfaces do not say so.
bool runsRegionOnce(Operation *op);

/// Returns whether the thread that comes to `op` runs its regions, one after
/// the other, and is done with them when `op` ends.
bool runsOnOwnThread(Operation *op);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_ACCESS_CONTROLFLOW_H
