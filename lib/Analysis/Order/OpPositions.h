//===- OpPositions.h - Where an op stands in the text ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ORDER_OPPOSITIONS_H
#define CONSTMEMREF_LIB_ANALYSIS_ORDER_OPPOSITIONS_H

#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

/// A stretch of the IR, as positions in its text. By default it is all of it.
struct Window {
  uint32_t first = 0, last = UINT32_MAX;
};

/// Returns the smallest window that holds both.
inline Window unite(Window lhs, Window rhs) {
  return {std::min(lhs.first, rhs.first), std::max(lhs.last, rhs.last)};
}

/// The window of each op holds those of the ops inside it.
using OpPositions = DenseMap<Operation *, Window>;

inline OpPositions findPositions(Operation *root) {
  OpPositions positions;
  uint32_t next = 0;
  root->walk([&](Operation *op, const WalkStage &stage) {
    if (stage.isBeforeAllRegions())
      positions[op].first = next++;
    if (stage.isAfterAllRegions())
      positions[op].last = next++;
  });
  return positions;
}

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ORDER_OPPOSITIONS_H
