//===- Alignment.h - Copies that are there for their alignment ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   %aligned = memref.alloc() {alignment = 64}
//   memref.copy %m, %aligned
//   vector.load %aligned[%i] {alignment = 64}
//
// Such a copy may go only if its source is proved to be as aligned, or if each
// of its uses is proved to need no more than the alignment of the elements.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_COPIES_ALIGNMENT_H
#define CONSTMEMREF_LIB_BUFFERIZATION_COPIES_ALIGNMENT_H

#include "Analysis/Flow/FlowAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::constmemref {

class AlignmentCheck {
public:
  /// `copies` are all that may go, each with the allocation that it fills, in
  /// the order of the IR.
  AlignmentCheck(FlowAnalysis &flow,
                 ArrayRef<std::pair<memref::AllocOp, memref::CopyOp>> copies);

  /// Returns whether a use of `alloc` may count on an alignment that `source`
  /// lacks.
  bool mayNeedCopy(memref::AllocOp alloc, Value source);

private:
  uint64_t getKnownAlignment(Value buffer) const;
  bool mayCountOnAlignment(Operation *user) const;

  FlowAnalysis &flow;
  /// For each allocation that may go, the alignment that it has in either case.
  DenseMap<Operation *, uint64_t> alignmentOfCopies;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_COPIES_ALIGNMENT_H
