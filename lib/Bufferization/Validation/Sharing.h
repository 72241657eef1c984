//===- Sharing.h - Do two tensors share a buffer now? ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// That two tensors may have the same buffer does not mean that they ever have
// it at the same time:
//
//   scf.for ... iter_args(%p = %a, %q = %b) {
//     scf.yield %q, %p                 each may be %a, but never both at once
//   }
//
// So this follows the two backwards as a pair. It always steps from the one
// that was defined later, and where control flow defines both at once, it takes
// the same way back for both. They share a buffer if the two walks meet:
//
//   (%p, %q) ─► (%a, %b)               from before the loop
//            ─► (%q, %p)               from the last iteration; seen already
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_SHARING_H
#define CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_SHARING_H

#include "Bufferization/Validation/TensorGraph.h"

namespace mlir::constmemref {

/// Returns whether two tensors that exist at one point may share memory there.
bool mayShare(const TensorGraph &graph, Value first, Value second);

/// The same, but it does not count if they have just the same elements, in the
/// same order.
bool mayShareExceptElementwise(const TensorGraph &graph, Value first,
                               Value second);

/// Returns whether `tensor` may share memory with the destination of
/// `insertion`, outside the slice that is inserted.
bool mayShareOutsideSlice(const TensorGraph &graph,
                          OffsetSizeAndStrideOpInterface insertion,
                          Value tensor);

/// Returns whether `source` may share memory with the destination of
/// `insertion`, other than by being the very slice that it is inserted into.
bool mayShareUnlessItIsSlice(const TensorGraph &graph,
                             OffsetSizeAndStrideOpInterface insertion,
                             Value source);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_SHARING_H
