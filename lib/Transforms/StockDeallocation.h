//===- StockDeallocation.h - Const under stock deallocation ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_STOCKDEALLOCATION_H
#define CONSTMEMREF_LIB_TRANSFORMS_STOCKDEALLOCATION_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::constmemref {

/// Makes stock deallocation refuse the const views that it would get wrong.
void registerStockDeallocationCheck(DialectRegistry &registry);

/// Stands on a function while one of our passes runs stock deallocation there.
/// That pass has dealt with the const views, so the check is off.
constexpr StringLiteral kViewsHandledAttrName = "const_scaffold.views_handled";

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_STOCKDEALLOCATION_H
