//===- ElideClones.h - Reusing the source of a clone ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_COPIES_ELIDECLONES_H
#define CONSTMEMREF_LIB_BUFFERIZATION_COPIES_ELIDECLONES_H

#include "Bufferization/Copies/CopyAnalysis.h"

namespace mlir::constmemref {

/// Removes the clones in `root` that nobody can tell from their sources.
/// Reports each that stays to `onKept`, if there is one. With `isCandidate`, it
/// looks only at the clones that this accepts. Returns how many it has removed.
unsigned elideClones(Operation *root,
                     function_ref<void(Operation *, Obstacle)> onKept = {},
                     function_ref<bool(Operation *)> isCandidate = {});

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_COPIES_ELIDECLONES_H
