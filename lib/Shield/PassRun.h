//===- PassRun.h - The protection of one pass on one op -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What happens around a pass depends on its `PassNeeds`:
//
//   Erased          const is hidden, restored and checked       Hiding/
//   Typed, Either   waivers and read-only attributes are kept   KeepPromises.h
//   AsItIs          nothing
//
// Runs nest, since a pass may run others. A nested pipeline is hidden as a
// whole if all its passes can run so. Otherwise each of its passes hides just
// the function that it runs on, which is all that its thread may touch.
//
// The outermost run also watches the facts that erasure has recorded, and
// checks the rules if `--const-verify=each` has asked for that.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_PASSRUN_H
#define CONSTMEMREF_LIB_SHIELD_PASSRUN_H

#include "Shield/FactsWatch.h"
#include "Shield/Hiding/HiddenProgram.h"
#include "Shield/PassNeeds.h"
#include "Shield/VerifyEach.h"
#include "Transforms/VerifyEachRequest.h"

#include <atomic>

namespace mlir::constmemref {

class Shield;
struct ConstContent;

class PassRun {
public:
  /// `pass` is about to run on `op`.
  PassRun(Shield &shield, Pass &pass, Operation *op);
  ~PassRun();

  bool isFor(Pass &other, Operation *otherOp) const {
    return &pass == &other && op == otherOp;
  }

  /// Reports an error and fails if the pass must not run. The run is then over.
  LogicalResult prepare();

  /// Whether the pass manager has verified the IR that the pass has left.
  enum Moment : uint8_t { BeforeVerifier, AfterVerifier };

  /// Exactly one of these two ends a run that was prepared.
  LogicalResult finish(Moment moment);
  void finishAfterFailure();

  /// Is set while const is hidden for this pass. It may come from the pass
  /// before, and `finish` leaves it set if `nextPass` can share it.
  std::unique_ptr<HiddenProgram> hidden;
  Pass *nextPass = nullptr;
  /// Whether the rules are checked after this pass and all later ones.
  std::atomic<CheckEach> checkEach = CheckEach::Off;
  /// Is set if `finish` will be called only after the IR verifier.
  bool finishesAfterVerifier = false;

private:
  bool isCoveredByPipeline() const;
  const HiddenProgram *findOuterHiding() const;
  void startChecker();
  void hideIfNeeded(const ConstContent &content);
  void keepPromises(const ConstContent &content);
  void restoreWaivers();
  bool canNextPassShare() const;
  void passOnCheckEach();

  Shield &shield;
  Pass &pass;
  Operation *op;
  /// The run of the pass that has started this one, if any.
  PassRun *outer;
  /// It is not set if the nested pipeline around the pass has done all.
  std::optional<PassNeeds> needs;

  /// The pass sees no const: there was none, or it is hidden.
  bool seesNoConst = false;
  /// A pass that may make const types has run inside this one.
  std::atomic<bool> mayHaveNewTypes = false;

  std::optional<Records> waivers;
  bool hasWaivedOp = false;
  std::optional<FactsWatch> facts;
  /// The checker is that of the outermost run which checks.
  std::unique_ptr<VerifyEach> ownChecker;
  VerifyEach *checker = nullptr;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_PASSRUN_H
