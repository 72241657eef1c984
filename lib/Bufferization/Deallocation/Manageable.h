//===- Manageable.h - Which buffers the pass frees ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each new buffer of a function gets one of three fates:
//
//   the pass frees it        in the last block in which a memref of it is alive
//   the program releases it  on all paths; see ProgramFrees.h
//   it gets a warning        if neither of the two holds
//
// The pass cannot free what the program can reach for longer than a memref:
//
//   %m = memref.alloc()
//   memref.store %m, %box[]      fine, if %box is not read after this block
//   cf.br ^next(%address_of_m)   not fine: an address keeps nothing alive
//
// If the program frees a buffer only on some paths, the pass erases those frees
// and places its own, provided that it can free all that they may free.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_MANAGEABLE_H
#define CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_MANAGEABLE_H

#include "Bufferization/Deallocation/ExternalOwners.h"

namespace mlir::constmemref {

struct ManagedBuffers {
  /// The allocations and results of calls that the pass frees.
  SetVector<Value> roots;
  /// The program's frees of those, which must be erased.
  SmallVector<Operation *> replacedFrees;
  /// One of the roots may be needed after its block, other than by the caller.
  bool outliveBlocks = false;
  /// Pairs of a memref and a block. An external call in that block may still
  /// use the memref, so it must live to the end of the block.
  SetVector<std::pair<Value, Block *>> keptUntil;
};

/// Decides on the new buffers of one function, and warns of each that may leak.
/// `unsupportedOp` is the result of `findUnsupportedOp`. If it is not null,
/// each buffer can be freed only in the block that defines it. Without
/// `externalOwners`, external code is taken to own nothing.
ManagedBuffers findManagedBuffers(const BufferGraph &graph, FlowAnalysis &flow,
                                  Operation *unsupportedOp,
                                  const ExternalOwners *externalOwners);

/// Returns whether external code may remember the memory after `use`. That
/// includes code which only reads it, such as an asynchronous send.
inline bool mayBeRemembered(BufferUse use) {
  return use.kinds & (use::ExternalCall | use::TrustedCall);
}

/// Returns whether there are buffers that `memref.realloc` takes or gives, and
/// no other op frees one of them. The pass can then see to all their frees.
bool canExpandReallocs(Operation *module);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_MANAGEABLE_H
