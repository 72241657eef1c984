//===- ViewResults.h - Const results after erasure ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nobody may free a const result, but deallocation takes a plain memref result
// to be a new buffer that the caller owns. So erasure marks each function and
// indirect call that had a const result, and deallocation refuses those:
//
//   func.func private @table() -> !const.memref<i32>
//     =>
//   func.func private @table() -> memref<i32>
//       attributes {constmemref.returns_view}
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_ERASE_VIEWRESULTS_H
#define CONSTMEMREF_LIB_TRANSFORMS_ERASE_VIEWRESULTS_H

#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

constexpr StringLiteral kReturnsViewAttrName = "constmemref.returns_view";

/// Marks `op`, whose const types are about to be erased, if it has a const
/// result.
void markIfReturnsView(Operation *op);

/// Reports an error if a function in `root`, or one that is called there, has a
/// const result whose type no longer says so.
LogicalResult checkNoErasedViewResults(Operation *root);

/// Reports an error if a function in `root`, or one that is named there, has a
/// plain result with `const.readonly`. Stock deallocation ignores that.
LogicalResult checkNoReadOnlyResultAttrs(Operation *root);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_ERASE_VIEWRESULTS_H
