//===- WithoutTypes.h - Stock passes on typed IR --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Some stock passes find memory by its type or by the names of ops. A const
// value hides memory from them, and they may then miscompile. These two run
// such passes on the erased program, and bring const back afterwards.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TRANSFORMS_WITHOUTTYPES_H
#define CONSTMEMREF_TRANSFORMS_WITHOUTTYPES_H

#include "mlir/Pass/PassManager.h"

namespace mlir::constmemref {

/// Returns `--const-without-types` for `pipeline`. If that is anchored on
/// another op than the pass runs on, it runs on each such op directly
/// inside. With `tolerateFindings`, an error that the input has already is not
/// reported, and an input with no const in it is not checked at all.
std::unique_ptr<Pass>
createConstWithoutTypesPassWith(OpPassManager pipeline,
                                bool tolerateFindings = false);

/// Makes each stock pass in `pm` that cannot see through const run without
/// types, nested or not, as `constmemref-opt` does. Call it once the pipeline
/// is complete, and before it first runs. References to nested pass managers
/// are invalid afterwards.
///
/// Neighbours share one wrapper, which is faster. With `oneByOne` each has its
/// own, so that an error names a single pass.
///
/// A pipeline under `nestAny` that mixes such a pass with one that needs types
/// is rebuilt from its text. If that cannot be done, this reports an error and
/// fails, and `pm` is unusable.
LogicalResult wrapStockPasses(PassManager &pm, bool oneByOne = false);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TRANSFORMS_WITHOUTTYPES_H
