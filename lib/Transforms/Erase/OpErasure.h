//===- OpErasure.h - Replace const ops by stock ones ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_ERASE_OPERASURE_H
#define CONSTMEMREF_LIB_TRANSFORMS_ERASE_OPERASURE_H

#include "Transforms/Erase/TypeErasure.h"

namespace mlir::constmemref {

/// Returns whether `op` is an unrealized cast that only adds or drops const.
bool isQualifierCast(Operation *op, TypeEraser &eraser);

/// Replaces `op`, a const op or a qualifier cast whose types are erased
/// already, by its stock form or by its operands. The two tensor ops have no
/// such form. Fails, and changes nothing, if `op` is a view of itself, which
/// only a graph region or an unreachable block can hold.
LogicalResult replaceWithStockOp(Operation *op);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_ERASE_OPERASURE_H
