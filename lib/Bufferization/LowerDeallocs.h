//===- LowerDeallocs.h - From ownership to frees --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_LOWERDEALLOCS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_LOWERDEALLOCS_H

#include "Bufferization/BufferGraph.h"
#include "mlir/IR/Builders.h"

namespace mlir::constmemref {

/// Returns whether two memrefs refer to one allocation, as an `i1`.
Value buildIsSameAllocation(OpBuilder &builder, Location loc, Value first,
                            Value second);

/// Replaces each `bufferization.dealloc` in the scope of `graph` with frees.
/// Upstream does not see through const values or calls. With the graph, fewer
/// addresses are compared at run time, and no table of them is allocated.
void lowerDeallocs(const BufferGraph &graph);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_LOWERDEALLOCS_H
