//===- OwnedBuffer.h - A buffer that may need a free ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_OWNEDBUFFER_H
#define CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_OWNEDBUFFER_H

#include "Bufferization/Copies/BufferGraph.h"
#include "mlir/IR/Builders.h"

namespace mlir::constmemref {

/// One operand of a `bufferization.dealloc`.
struct OwnedBuffer {
  OwnedBuffer(Value value, const BufferGraph &graph);

  /// Returns whether the two may be one allocation that the function owns.
  bool mayAlias(const OwnedBuffer &other) const;

  /// Returns whether they are one allocation, as an `i1`.
  Value buildIsSame(OpBuilder &builder, Location loc,
                    const OwnedBuffer &other) const;

  void buildFree(OpBuilder &builder, Location loc, Value condition) const;

  /// The operand, and what it is a view of.
  Value value, base;
  OriginKinds kinds;
  /// The ops that may have allocated it. With none, it never needs a free.
  SmallPtrSet<Operation *, 2> allocators;
  bool mayBeReadOnly;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_OWNEDBUFFER_H
