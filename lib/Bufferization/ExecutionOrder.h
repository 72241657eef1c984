//===- ExecutionOrder.h - Which op may run after which --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_EXECUTIONORDER_H
#define CONSTMEMREF_LIB_BUFFERIZATION_EXECUTIONORDER_H

#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

/// Returns whether `region` may run more than once each time that its op does.
bool mayRepeat(Region &region);

/// Returns whether `later` may run after `op` in one call of their function.
/// With `held`, which must dominate both, only paths that do not define that
/// value anew count.
bool mayRunAfter(Operation *op, Operation *later, Value held = {});

/// Returns whether `op` may still be running when the ops after it start.
bool isAsynchronous(Operation *op);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_EXECUTIONORDER_H
