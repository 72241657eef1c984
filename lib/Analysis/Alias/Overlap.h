//===- Overlap.h - Comparing two views of one memref ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two references with one origin may still show different elements:
//
//   %low  = memref.subview %m[0] [2] [1]
//   %high = memref.subview %m[2] [2] [1]      no overlap with %low
//   %part = memref.subview %m[%i] [2] [1]     possible overlap with both
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_OVERLAP_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_OVERLAP_H

#include "mlir/IR/Value.h"

namespace mlir::constmemref {

enum class Overlap { None, Possible, Certain };

/// Compares two buffers by the casts and constant views that make them.
Overlap compareViews(Value lhs, Value rhs);

/// Returns whether `value` is a global, or a cast of one.
bool isWholeGlobal(Value value);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_OVERLAP_H
