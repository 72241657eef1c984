//===- PlaceFrees.h - From ownership to frees -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_PLACEFREES_H
#define CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_PLACEFREES_H

#include "Bufferization/Copies/BufferGraph.h"

namespace mlir::constmemref {

/// Replaces each `bufferization.dealloc` in the scope of `graph` with frees,
/// each as early as it can be. Upstream's lowering does not see through const
/// values or calls, and compares each buffer's address with all others. The ops
/// in `existingDeallocs` stay.
void placeFrees(const BufferGraph &graph, const ExecutionOrder &order,
                const DenseSet<Operation *> &existingDeallocs);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_PLACEFREES_H
