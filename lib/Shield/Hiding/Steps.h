//===- Steps.h - The steps of hiding and restoring const ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_HIDING_STEPS_H
#define CONSTMEMREF_LIB_SHIELD_HIDING_STEPS_H

#include "Analysis/Checker/Checker.h"
#include "Shield/Hiding/Records.h"

namespace mlir::constmemref {

/// What becomes of the const results of functions while a pipeline runs.
enum class ConstResults {
  Hidden,
  /// For a pass that takes each plain result to be a new buffer, which the
  /// caller owns. The caller borrows the result at once.
  Kept,
};

/// Returns whether `error` may be due only to how little of the program `root`
/// is. A function that is seen alone seems to lose whatever it passes to a
/// callee, or returns.
inline bool isInDoubt(const Finding &error, Operation *root) {
  return error.rule == 5 && root->getParentOp();
}

/// Turns the root of `analysis` into the erased program, with markers and tags.
/// `errors` are those that it has now. The analysis is then invalid.
void hideConst(ProgramAnalysis &analysis, ArrayRef<Finding> errors,
               ConstResults results, Records &records);

/// After `hideConst` with `ConstResults::Kept`, turns the opaque cast behind
/// each const result of a call into a borrow.
void borrowKeptResults(Operation *root);

/// The markers that were found on parameters.
using ArgumentMarkers = DenseMap<Value, Marker>;

/// Gives signatures and values their const types again, with a cast or a borrow
/// wherever a type meets another. Removes the markers.
ArgumentMarkers restoreTypes(Operation *root, Records &records);

/// Brings back waivers, unsafe casts, clones and loads, after `restoreTypes`.
void restoreOps(Operation *root, const Records &records);

/// Returns the stock ops that stand for a `const.get_global`, or for a
/// `const.cast` that changes a shape, and whose result is still only read.
SmallVector<Operation *> findViews(FlowAnalysis &flow, const Records &records);

/// Turns those into const ops again.
void restoreViews(ArrayRef<Operation *> views);

/// Checks the restored program, and reports what `pipeline` has broken. What it
/// has only made unprovable loses const or is waived, with a warning. If that
/// changes the IR, `analysis` is built anew.
LogicalResult recheck(std::optional<ProgramAnalysis> &analysis,
                      const ArgumentMarkers &markers, const Records &records,
                      StringRef pipeline);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_HIDING_STEPS_H
