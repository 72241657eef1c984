//===- Extents.h - Comparing buffers at run time --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The *extent* of a memref is the range of bytes from its lowest element to its
// highest. Two strided views that interleave have extents that overlap.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_OPTIMIZE_EXTENTS_H
#define CONSTMEMREF_LIB_OPTIMIZE_EXTENTS_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace mlir::constmemref {

/// The lowest address and the length in bytes, as `index` values.
struct Extent {
  Value begin, bytes;
};

/// Returns whether `buildExtent` can handle a memref of `type`: it is ranked
/// and strided, and every lowering gives its elements the same size.
bool hasKnownExtent(Type type);

Extent buildExtent(ImplicitLocOpBuilder &builder, Value memref,
                   const DataLayout &layout);

/// Returns an `i1` that says whether the two have no byte in common.
Value buildAreDisjoint(ImplicitLocOpBuilder &builder, Extent lhs, Extent rhs);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_OPTIMIZE_EXTENTS_H
