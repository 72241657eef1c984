//===- WithoutTypes.h - Stock passes on typed IR --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pass may find memory by its type or by the names of ops, and then misses
// what a const value reads. So once the dialect is registered, a pass that does
// not declare it runs on the erased program, and const comes back afterwards.
// That needs no call. The two here are for special cases.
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

/// Lets neighbouring passes of `pm` share one hiding of const, which is faster.
/// With `oneByOne` each has its own, so that an error names a single pass.
///
/// If the context has an action handler of the host's, this call is what
/// protects the passes of `pm`, and typed IR is an error without it. Call it
/// once the pipeline is complete. It covers the passes of the host too, and
/// always succeeds.
LogicalResult wrapStockPasses(PassManager &pm, bool oneByOne = false);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TRANSFORMS_WITHOUTTYPES_H
