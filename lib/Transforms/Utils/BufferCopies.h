//===- BufferCopies.h - Copying a buffer into a type ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The one place that builds an allocation and a copy. Erasure uses it for
// `const.clone`, and bufferization wherever a buffer has the wrong layout.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_UTILS_BUFFERCOPIES_H
#define CONSTMEMREF_LIB_TRANSFORMS_UTILS_BUFFERCOPIES_H

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"

namespace mlir::constmemref {

/// Returns whether every buffer of type `from` can be cast to `to`, whose shape
/// is taken to be right.
bool alwaysFits(BaseMemRefType from, BaseMemRefType to);

/// Returns `buffer` as a `type` that it fits.
Value castBuffer(OpBuilder &builder, Location loc, Value buffer, Type type);

/// Returns a copy of `buffer`, which may be unranked, as a `type` of its shape.
/// Reports an error if no buffer of that type can be made.
FailureOr<Value>
copyBufferAs(OpBuilder &builder, Location loc, Value buffer, MemRefType type,
             const bufferization::BufferizationOptions &options);

/// Returns a copy of the ranked `buffer` with the same type, or if `dense`
/// with the identity layout.
FailureOr<Value> copyBuffer(OpBuilder &builder, Location loc, Value buffer,
                            const bufferization::BufferizationOptions &options,
                            bool dense = false);

/// Returns the contents of `buffer` as a `type`. It is a copy where the layouts
/// or memory spaces differ, which for dynamic strides is decided at run time.
/// Reports an error if no buffer of that type can be made.
FailureOr<Value>
convertBuffer(OpBuilder &builder, Location loc, Value buffer,
              BaseMemRefType type,
              const bufferization::BufferizationOptions &options);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_UTILS_BUFFERCOPIES_H
