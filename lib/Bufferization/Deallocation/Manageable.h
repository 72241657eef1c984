//===- Manageable.h - Which buffers the pass can free ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream frees a buffer in the last block in which a memref of it is alive.
// That is right unless the program frees it too, or can reach it for longer:
//
//   %m = memref.alloc()
//   memref.store %m, %box[]      fine, if %box ends with this block
//   cf.br ^next(%address_of_m)   not fine: an address keeps nothing alive
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_MANAGEABLE_H
#define CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_MANAGEABLE_H

#include "Bufferization/Copies/BufferGraph.h"

namespace mlir::constmemref {

/// Returns whether the pass can see to the free of `root`, a new buffer with
/// these `aliases`. Warns if it cannot, and nobody else will.
bool canManage(Value root, const Aliases &aliases, const BufferGraph &graph,
               FlowAnalysis &flow);

/// Returns whether there are buffers that `memref.realloc` takes or gives, and
/// no other op frees one of them. The pass can then see to all their frees.
bool canExpandReallocs(Operation *module);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_MANAGEABLE_H
