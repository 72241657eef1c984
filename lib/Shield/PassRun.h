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
//   Untouched       nothing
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
#include "Shield/Hiding/KeepPromises.h"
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

  /// When `finish` will be called. An action handler finishes before the pass
  /// manager's IR verifier runs, and an instrumentation after it.
  enum Moment : uint8_t { BeforeVerifier, AfterVerifier };

  /// Reports an error and fails if the pass must not run. The run is then over.
  LogicalResult prepare(Moment finishesAt);

  /// Exactly one of these two ends a run that was prepared.
  LogicalResult finish();
  void finishAfterFailure();

  /// Makes this run the owner of a hiding that is in force already. The passes
  /// inside this one then need no hiding of their own.
  void adoptHiding(std::unique_ptr<HiddenProgram> hiding) {
    hidden = std::move(hiding);
  }

  /// Lets `finish` leave const hidden if `next` can run on the hidden program.
  /// The caller then takes the hiding by `releaseHiding`.
  void offerHidingTo(Pass *next) { nextPass = next; }
  std::unique_ptr<HiddenProgram> releaseHiding() { return std::move(hidden); }

  /// Has the rules checked after this pass and all later ones. The strictest
  /// request counts. Any thread may call this.
  void requestChecks(CheckEach mode);

private:
  // Before the pass.
  void readCheckRequest();
  void startChecker();
  bool isCoveredByPipeline() const;
  const HiddenProgram *findOuterHiding() const;
  LogicalResult suspendOuterHiding();
  bool mayLoseViolations(const ConstContent &content) const;
  bool mustHide(const ConstContent &content) const;
  void tagWaivers();

  // After the pass.
  bool canNextPassShare() const;
  LogicalResult verifyBeforeAnalysis();
  LogicalResult restoreConst();
  LogicalResult resumeOuterHiding();
  void storeCheckRequest();

  Shield &shield;
  Pass &pass;
  Operation *op;
  /// The run of the pass that has started this one, if any.
  PassRun *outer;
  Moment moment = BeforeVerifier;
  /// Empty if the nested pipeline around the pass sees no const anyway.
  std::optional<PassNeeds> needs;

  /// Set while const is hidden for this pass.
  std::unique_ptr<HiddenProgram> hidden;
  Pass *nextPass = nullptr;
  /// Const is to be hidden again for the outer pass, once this one is done.
  bool resumesOuterHiding = false;
  /// The pass sees no const: there was none, or it is hidden.
  bool seesNoConst = false;
  /// A pass that may make const types has run inside this one.
  std::atomic<bool> mayHaveNewTypes = false;

  /// The tags of the waived ops, for a pass that sees the types.
  std::optional<Records> waivers;
  std::optional<TemporaryWaiver> rootWaiver;
  std::optional<FactsWatch> facts;

  std::atomic<CheckEach> checkEach = CheckEach::Off;
  std::unique_ptr<VerifyEach> ownChecker;
  /// The checker of this run, or of one around it.
  VerifyEach *checker = nullptr;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_PASSRUN_H
