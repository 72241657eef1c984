//===- PassLists.h - Taking a pass manager apart --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `OpPassManager` can only be appended to. These are the few steps by which its
// passes can be regrouped, with their state intact: a host's pass need not be
// registered, and its text need not say all about it.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_WITHOUTTYPES_PASSLISTS_H
#define CONSTMEMREF_LIB_TRANSFORMS_WITHOUTTYPES_PASSLISTS_H

#include "mlir/Pass/PassManager.h"

namespace mlir::constmemref {

/// Returns whether `pass` is the one that runs a nested pipeline.
bool isNestedPipeline(const Pass &pass);

/// Returns `pass` as `--pass-pipeline` would take it.
std::string printPass(Pass &pass);

/// Returns the flag of `pass`, or for an adaptor those of the passes that it
/// runs, at any depth.
SmallVector<std::string> listPassNames(Pass &pass);

/// Returns whether the text of a pipeline is one element, as `a(b, c)` is and
/// `a(b), c` is not.
bool hasOneAnchor(StringRef text);

/// Moves the passes out of `pm`.
std::vector<std::unique_ptr<Pass>> takePasses(OpPassManager &pm);

/// Splits the nested pipelines of `pm` for which `shouldSplit` holds, so that
/// each holds one pass:
///
///   func.func(a, b)   =>   func.func(a), func.func(b)
///
/// The pass manager merges neighbours again when it runs. So `pm` must not have
/// run yet. Reports a failure.
LogicalResult splitNestedPipelines(OpPassManager &pm, MLIRContext *context,
                                   function_ref<bool(Pass &)> shouldSplit);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_WITHOUTTYPES_PASSLISTS_H
