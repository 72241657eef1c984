//===- LowerDeallocs.h - From ownership to frees --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_LOWERDEALLOCS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_LOWERDEALLOCS_H

#include "Bufferization/Copies/BufferGraph.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::constmemref {

/// Returns whether two memrefs refer to one allocation, as an `i1`. It is
/// complete once `resolveAddresses` has run.
Value buildIsSameAllocation(OpBuilder &builder, Location loc, Value first,
                            Value second);

/// Returns whether the result of a `memref.view` passes through a branch, a
/// call or a return. Its aligned pointer is not its source's, so the checks of
/// ownership must then compare allocated pointers.
bool hidesMovedAddress(ModuleOp module);

/// Settles which pointers the comparisons in `function` read: the aligned ones,
/// or if `allocated` the ones that only the `llvm` dialect can name.
LogicalResult resolveAddresses(Operation *function, bool allocated);

/// Frees each buffer of `deallocs` that is done with before its block ends, and
/// sets its condition in the op to false.
void freeEarly(ArrayRef<bufferization::DeallocOp> deallocs,
               const BufferGraph &graph, const ExecutionOrder &order);

/// Replaces each `bufferization.dealloc` in the scope of `graph` with frees.
/// Upstream does not see through const values or calls. With the graph, fewer
/// addresses are compared at run time, and no table of them is allocated.
void lowerDeallocs(const BufferGraph &graph, const ExecutionOrder &order);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_LOWERDEALLOCS_H
