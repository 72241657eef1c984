//===- HiddenProgram.h - The erased program, for a while ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Shows passes the erased program, so that whatever they would do right without
// const, they do right with it:
//
//   check ──► hide const ──► the passes ──► restore const ──► check again
//             Hide.cpp                      RestoreTypes.cpp  Recheck.cpp
//                                           RestoreOps.cpp
//
// An error that the input has already is left for `--const-verify`, or for the
// legalizer to mend. It is reported here only if the passes would make it
// vanish with its function, as a lowering to a back end does.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_HIDING_HIDDENPROGRAM_H
#define CONSTMEMREF_LIB_SHIELD_HIDING_HIDDENPROGRAM_H

#include "Shield/Hiding/Steps.h"

namespace mlir::constmemref {

class HiddenProgram {
public:
  /// Hides const in `root`.
  HiddenProgram(Operation *root, ConstResults results);

  ConstResults getResults() const { return results; }

  /// Adds to the passes that a message will name.
  void addPassNames(ArrayRef<std::string> names) {
    llvm::append_range(passNames, names);
  }

  /// Brings const back, and reports what the passes have broken. The IR must be
  /// valid. If they have lowered all functions, const is erased for good.
  LogicalResult restore();

  /// After a pass has failed, reports the input's errors, which may be why.
  /// Then brings const back if the IR is still valid, since a host may go on
  /// with it.
  void restoreAfterFailure();

private:
  /// An error that the program had before it was hidden.
  struct InputError {
    Finding finding;
    Location location;
    const OpRecord *op, *function;
  };

  LogicalResult reportVanishedErrors();
  bool isLoweredForGood();

  Operation *root;
  ConstResults results;
  Records records;
  std::vector<InputError> inputErrors;
  SmallVector<std::string> passNames;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_HIDING_HIDDENPROGRAM_H
