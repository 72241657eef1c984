//===- Claims.h - Does this claim on an argument hold? --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The checker, inference, the facts and bufferization all ask here.
//
// A claim that the user has written is a *promise*. It is believed unless the
// program speaks against it. Any other claim, also one that an earlier run has
// inferred, needs a proof, and so in general needs all calls in sight.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_CLAIMS_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_CLAIMS_H

#include "Analysis/Alias/Claims/Exclusivity.h"
#include "Analysis/Alias/Claims/Validity.h"
#include "Analysis/Alias/MemoryAnalysis.h"
#include "ConstMemRef/IR/Finding.h"

namespace mlir::constmemref {

enum class Claim : uint8_t {
  /// No other name changes the memory during a call; see Conflicts.h. Whether
  /// the parameter itself is written is for `FlowAnalysis` to say.
  NoOtherWriter,
  /// Also, each call passes valid memory; see Validity.h. For a read-only
  /// parameter this is `const.immutable`.
  Immutable,
  /// `const.exclusive`; see Exclusivity.h.
  Exclusive,
};

enum class Verdict : uint8_t { Refuted, Promised, Proved };

/// Why a claim is refuted, or cannot be proved.
struct Refutation {
  Operation *op;
  /// A sentence that calls the argument "it".
  std::string reason;
  SmallVector<Finding::Note, 0> notes = {};
};

/// Returns `use` as the reason against a claim.
Refutation describeRefutation(FlowAnalysis &flow, const FoundUse &use);

/// How far a call may rely on a promise on a parameter of its caller.
enum class Trust : uint8_t {
  /// Only if nothing in the program speaks against that promise. Code is
  /// generated from such an answer.
  UnlessRefuted,
  /// Always. The checker asks in this way, so that it reports a broken promise
  /// once, and not again at each call below.
  Always,
};

class Claims {
public:
  explicit Claims(MemoryAnalysis &memory) : memory(memory) {}

  /// Judges `claim` for argument `index` of `function`, with
  /// `Trust::UnlessRefuted`. `ofPromise` says how strictly validity is judged
  /// for a promise.
  Verdict judge(const Function &function, unsigned index, Claim claim,
                Evidence ofPromise = Evidence::Promise);

  bool holds(const Function &function, unsigned index, Claim claim,
             Evidence ofPromise = Evidence::Promise) {
    return judge(function, index, claim, ofPromise) != Verdict::Refuted;
  }

  /// Returns why a claim on a definition, which is no promise, does not hold.
  std::optional<Refutation> findRefutation(const Function &function,
                                           unsigned index, Claim claim);

  /// Returns the other name that breaks `claim` at one call of `callee`.
  std::optional<Conflict> findConflict(const CallSite &site,
                                       const Function &callee, unsigned index,
                                       Claim claim, Trust trust);

  /// Returns the parameters of definitions for which `NoOtherWriter` holds.
  const ParameterSet &getUnchangedParameters();

  Exclusivity &getExclusivity();
  const Validity &getValidity(Evidence evidence);

private:
  ConflictFinder &getWriters();
  bool hasConflict(const Function &function, unsigned index, Claim claim);
  std::optional<Refutation> findRefutingCall(const Function &function,
                                             unsigned index, Claim claim);

  MemoryAnalysis &memory;
  std::optional<ConflictFinder> writers;
  std::optional<ParameterSet> unchanged;
  std::optional<Exclusivity> exclusivity;
  std::optional<Validity> provedValidity, promisedValidity;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_CLAIMS_H
