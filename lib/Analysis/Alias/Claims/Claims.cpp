//===- Claims.cpp - Does this claim on an argument hold? ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/Claims/Claims.h"

#include "Analysis/Flow/Explain.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "Support/MLIRVersion.h"

#define DEBUG_TYPE "const-claims"

using namespace mlir;
using namespace mlir::constmemref;

//===----------------------------------------------------------------------===//
// The parts, each built on first use
//===----------------------------------------------------------------------===//

ConflictFinder &Claims::getWriters() {
  if (!writers)
    writers.emplace(memory.getFlow(), memory.getOrigins(), memory.getChanges(),
                    memory.getOrder());
  return *writers;
}

const ParameterSet &Claims::getUnchangedParameters() {
  if (unchanged)
    return *unchanged;
  unchanged.emplace(OtherAccess::NoOtherWriter);
  for (const Function &function : memory.getCallGraph().getFunctions())
    for (auto [index, type] : llvm::enumerate(function.op.getArgumentTypes()))
      if (function.isDefined && isBuffer(type) &&
          (function.areAllCallsKnown() || hasPromise(function.op, index)))
        unchanged->addCandidate(function, index, memory.getCallGraph());

  ConflictFinder &finder = getWriters();
  unchanged->dropRefuted([&](const ParameterSet::Obligation &obligation,
                             Origins::GetOtherAccess assume) {
    auto [function, index, site] = obligation;
    return index < site->arguments.size() &&
           !finder.find({*site, index, memory.getChanges().getHidden(*function),
                         assume});
  });
  return *unchanged;
}

Exclusivity &Claims::getExclusivity() {
  if (!exclusivity)
    exclusivity.emplace(memory.getFlow(), memory.getOrigins(),
                        memory.getChanges(), memory.getOrder());
  return *exclusivity;
}

const Validity &Claims::getValidity(Evidence evidence) {
  std::optional<Validity> &validity =
      evidence == Evidence::Proof ? provedValidity : promisedValidity;
  if (!validity)
    validity.emplace(memory.getFlow(), memory.getOrigins(), memory.getChanges(),
                     memory.getOrder(), getUnchangedParameters(), evidence);
  return *validity;
}

//===----------------------------------------------------------------------===//
// Verdicts
//===----------------------------------------------------------------------===//

std::optional<Conflict> Claims::findConflict(const CallSite &site,
                                             const Function &callee,
                                             unsigned index, Claim claim,
                                             Trust trust) {
  bool isExclusive = claim == Claim::Exclusive;
  const ParameterSet &proved =
      isExclusive ? getExclusivity().getParameters() : getUnchangedParameters();
  auto getOtherAccess = [&](Value parameter) {
    unsigned own = cast<BlockArgument>(parameter).getArgNumber();
    if (trust != Trust::Always || !hasPromise(site.caller->op, own))
      return proved.getOtherAccess(parameter);
    // Nobody writes an immutable parameter of the caller, which makes it
    // exclusive too.
    return isExclusive || isPromisedExclusive(site.caller->op, own)
               ? OtherAccess::Exclusive
               : OtherAccess::NoOtherWriter;
  };
  if (isExclusive)
    return getExclusivity().findConflict(site, callee, index, getOtherAccess);
  return getWriters().find(
      {site, index, memory.getChanges().getHidden(callee), getOtherAccess});
}

/// Returns whether any call in the program breaks `claim`.
bool Claims::hasConflict(const Function &function, unsigned index,
                         Claim claim) {
  return llvm::any_of(
      memory.getCallGraph().findPossibleCalls(function),
      [&](const CallSite *site) {
        if (index < site->arguments.size() &&
            !findConflict(*site, function, index, claim, Trust::UnlessRefuted))
          return false;
        LDBG() << "the promise on argument #" << index << " of @"
               << function.op.getName() << " is broken at "
               << site->op->getLoc();
        return true;
      });
}

Verdict Claims::judge(const Function &function, unsigned index, Claim claim,
                      Evidence ofPromise) {
  bool isPromised = claim == Claim::Exclusive
                        ? isPromisedExclusive(function.op, index)
                        : isPromisedImmutable(function.op, index);
  bool holds;
  if (isPromised)
    holds = !hasConflict(function, index, claim) &&
            !(claim == Claim::Exclusive &&
              getExclusivity().findMisuse(function, index));
  else if (!function.isDefined)
    holds = false;
  else if (claim == Claim::Exclusive)
    holds = getExclusivity().getParameters().contains(
        function.op.getArgument(index));
  else
    holds = function.areAllCallsKnown() &&
            getUnchangedParameters().contains(function.op.getArgument(index));

  if (holds && claim == Claim::Immutable)
    holds = llvm::all_of(memory.getCallGraph().findPossibleCalls(function),
                         [&](const CallSite *site) {
                           return getValidity(isPromised ? ofPromise
                                                         : Evidence::Proof)
                               .holdsAt(*site, index);
                         });
  if (!holds)
    return Verdict::Refuted;
  return isPromised ? Verdict::Promised : Verdict::Proved;
}

//===----------------------------------------------------------------------===//
// Reasons
//===----------------------------------------------------------------------===//

std::optional<Refutation> Claims::findRefutingCall(const Function &function,
                                                   unsigned index,
                                                   Claim claim) {
  if (function.hasUnknownCallers)
    return Refutation{function.op,
                      "the function may be called from outside the module"};
  if (function.callSites.empty())
    return Refutation{function.op, "the function is never called"};
  // For the other claims, trust the callers' promises, so that only a real
  // conflict is reported. If there is none, `findRefutation` blames the
  // unproved promise.
  Trust trust =
      claim == Claim::Exclusive ? Trust::UnlessRefuted : Trust::Always;
  for (const CallSite *site : function.callSites)
    if (index < site->arguments.size())
      if (auto conflict = findConflict(*site, function, index, claim, trust))
        return Refutation{site->op, "at this call, " +
                                        describeConflict(*conflict, *site)};
  return std::nullopt;
}

std::optional<Refutation> Claims::findRefutation(const Function &function,
                                                 unsigned index, Claim claim) {
  if (holds(function, index, claim))
    return std::nullopt;
  FlowAnalysis &flow = memory.getFlow();
  Value parameter = function.op.getArgument(index);
  if (claim == Claim::Exclusive) {
    if (auto misuse = getExclusivity().findMisuse(function, index))
      return Refutation{misuse->op,
                        quoteName(misuse->op) + " " + misuse->reason.str()};
    if (std::optional<FoundUse> escape = flow.findUse(parameter, use::Escape))
      return describeRefutation(flow, *escape);
    return findRefutingCall(function, index, claim);
  }

  if (auto refutation = findRefutingCall(function, index, claim))
    return refutation;
  if (!getUnchangedParameters().contains(parameter))
    return Refutation{function.op, "that rests on a promise of a caller, which "
                                   "is not proved at its calls"};
  for (const CallSite *site : function.callSites)
    if (!getValidity(Evidence::Proof).holdsAt(*site, index))
      return Refutation{
          site->op, "this call passes memory that is not known to be valid"};
  return std::nullopt;
}

Refutation constmemref::describeRefutation(FlowAnalysis &flow,
                                           const FoundUse &use) {
  Refutation refutation{use.op,
                        quoteName(use.op) + " " +
                            describeUse(use, flow.getCallGraph(), "it")};
  explainPath(refutation.notes, flow, use, use.op);
  return refutation;
}
