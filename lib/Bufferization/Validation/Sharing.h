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

/// A tensor, or one slice of it.
struct TensorPart {
  TensorPart(Value tensor, OffsetSizeAndStrideOpInterface slice = nullptr)
      : tensor(tensor), slice(slice) {}

  Value tensor;
  /// The op that has the slice's offsets and sizes. Null stands for the whole.
  OffsetSizeAndStrideOpInterface slice;
};

/// Remembers its answers, so that along a chain of updates each walk ends where
/// the one before it began. Call `forget` when the graph's copies change.
class Sharing {
public:
  explicit Sharing(const TensorGraph &graph) : graph(graph) {}

  /// Returns whether two tensors that exist at one point may share memory
  /// there.
  bool mayShare(TensorPart first, TensorPart second);

  /// The same, but it does not count if they have just the same elements, in
  /// the same order.
  bool mayShareExceptElementwise(Value first, Value second);

  /// Returns whether `tensor` may share memory with the tensor of `inserted`,
  /// outside that slice. The op of the slice must be an insertion.
  bool mayShareOutsideSlice(TensorPart inserted, Value tensor);

  /// Returns whether `source` may share memory with the slice `inserted`, other
  /// than by being that very slice. The op of the slice must be an insertion.
  bool mayShareUnlessItIsSlice(TensorPart inserted, Value source);

  void forget() { answers.clear(); }

private:
  class PairWalk;

  /// Where a walk stands: its two parts, the kind of sharing that is allowed,
  /// and the insertion that this kind speaks of.
  using Slice = OffsetSizeAndStrideOpInterface;
  using State = std::tuple<Value, Slice, Value, Slice, unsigned, Slice>;

  const TensorGraph &graph;
  DenseMap<State, bool> answers;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_SHARING_H
