//===- ExternalOwners.h - Buffers that external code may own --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program may leave a free to external code, and nothing in the IR says so:
//
//   %m = memref.alloc()
//   call @release(%m)            %m is not ours to free
//
// It cannot do that with a tensor, which has no owner. After bufferization the
// two look the same. So `--const-bufferize` puts
// `constmemref.from_bufferization` on these ops:
//
//   - an allocation of its own that external code may get: we free it;
//   - an external call that returned no plain memref: we free its tensors;
//   - a function that may return a constant tensor: we return a copy, because
//     the caller frees the result.
//
// If a pass drops the attribute from an allocation or a call, the buffer is
// left alone, with a warning.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_EXTERNALOWNERS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_EXTERNALOWNERS_H

#include "Bufferization/Copies/CopyAnalysis.h"

namespace mlir::constmemref {

/// Marks the program's own allocations, and the calls and functions that return
/// tensors, while the types still show which those are.
void markBeforeBufferization(Operation *module);

/// Runs after bufferization, and sets the attribute.
void markAfterBufferization(Operation *module);

/// Removes the attribute, once the buffers are freed.
void dropBufferizationMarks(Operation *module);

/// Returns whether `op` has the attribute.
bool isFromBufferization(Operation *op);

class ExternalOwners {
public:
  explicit ExternalOwners(FlowAnalysis &flow);

  /// Returns why external code may be the one to free `root`, a new buffer of
  /// these `kinds`.
  std::optional<Obstacle> find(Value root, OriginKinds kinds) const;

private:
  FlowAnalysis &flow;
  /// The values that may refer to memory which external code may own,
  /// and those that may refer to memory which `memref.dealloc` cannot free.
  SetVector<Value> notFromBufferization, otherAllocators;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_EXTERNALOWNERS_H
