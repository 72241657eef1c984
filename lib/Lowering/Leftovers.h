//===- Leftovers.h - Report what a lowering skipped -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_LOWERING_LEFTOVERS_H
#define CONSTMEMREF_LIB_LOWERING_LEFTOVERS_H

#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

/// Reports, for each op directly inside `module`, the first op in it that is
/// not of `dialect`. Fails if there is one.
LogicalResult checkLowered(Operation *module, StringRef dialect);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_LOWERING_LEFTOVERS_H
