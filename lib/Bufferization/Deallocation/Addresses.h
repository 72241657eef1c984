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
bool hidesMovedAddress(ModuleOp module);

/// Settles which pointers the comparisons in `function` read: the aligned ones,
/// or if `allocated` the ones that only the `llvm` dialect can name.
LogicalResult resolveAddresses(Operation *function, bool allocated);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_ADDRESSES_H
