//===- Addresses.h - Are two memrefs one allocation? ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_ADDRESSES_H
#define CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_ADDRESSES_H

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
bool needsAllocatedPointers(ModuleOp module);

/// Completes the comparisons in `function`. They read aligned pointers, or with
/// `useAllocatedPointers` the allocated pointer in the LLVM descriptor.
LogicalResult resolveAddresses(Operation *function, bool useAllocatedPointers);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_ADDRESSES_H
