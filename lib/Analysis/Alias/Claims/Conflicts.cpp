//===- Conflicts.cpp - Other names of an argument -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/Claims/Conflicts.h"

#include "Analysis/Alias/Overlap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::constmemref;

//===----------------------------------------------------------------------===//
// Other operands of the call
//===----------------------------------------------------------------------===//

/// Returns a certain conflict with another operand if there is one, or else a
/// possible one.
std::optional<Conflict>
ConflictFinder::findConflictOfOperands(const CallSite &site, OpOperand &use,
                                       GetOtherAccess getOtherAccess) {
  Origins::Set memory = origins.of(use.get());
  std::optional<Conflict> found;
  auto isCertainConflict = [&](const Change &change) {
    if (change.isHidden || change.operand == use.getOperandNumber() ||
        !origins.mayBeChanged(memory, change.memory, getOtherAccess))
      return false;
    bool isCertain = false;
    bool hitBound = origins.hitBound(memory) || origins.hitBound(change.memory);
    if (change.operand != kNone) {
      Value other = site.op->getOperand(change.operand);
      isCertain = compareViews(use.get(), other) == Overlap::Certain;
      // Disjoint views stay so only if the callee keeps within them.
      bool mayShareAllocation = !flow.mayBeWidened(use.get()) &&
                                !flow.mayBeWidened(other) &&
                                !(change.kinds & use::AnyFree);
      if (!isCertain && !found) {
        Distinctness::Answer answer = distinctness.compare(
            use.get(), other, mayShareAllocation, getOtherAccess);
        if (answer == Distinctness::Distinct)
          return false;
        hitBound |= answer == Distinctness::HitBound;
      }
    }
    if (isCertain || !found) {
      found = {Conflict::OtherArgument, site.op, change.operand, isCertain};
      found->hitBound = hitBound && !isCertain;
    }
    return isCertain;
  };

  constexpr size_t kManyChanges = 16;
  ArrayRef<Change> atCall = accesses.getAt(site.op);
  if (atCall.size() < kManyChanges) {
    (void)llvm::any_of(atCall, isCertainConflict);
    return found;
  }
  const ChangeIndex &index =
      callIndices.try_emplace(site.op, atCall, origins).first->second;
  for (const Origin *origin : origins.members(memory))
    if (index.find(*origin, {}, isCertainConflict))
      break;
  return found;
}

/// The flow graph counts an updated tensor as new memory. So if the argument's
/// memory was ever shown as a tensor, any tensor of the call may be in it.
std::optional<Conflict>
ConflictFinder::findOverlappingTensor(const Query &query, Origins::Set memory) {
  const Reachability &shown = flow.findUses(use::ShowAsTensor);
  if (shown.isEmpty())
    return std::nullopt;
  if (shownAsTensor.empty())
    for (NodeId id = 0; id < flow.getGraph().size(); ++id)
      if (shown.reaches(id))
        shownAsTensor.insert_range(origins.members(origins.of(id)));

  auto isTensor = [](OpOperand &use) {
    return isa<TensorType>(use.get().getType());
  };
  auto mayBeShown = [&](const Origin *origin) {
    if (origin->kind == origin::Argument && origin->value &&
        query.getOtherAccess(origin->value) == OtherAccess::Unknown)
      return true;
    return !origin->op || shownAsTensor.contains(origin);
  };
  MutableArrayRef<OpOperand> arguments = query.site.arguments;
  OpOperand *tensor = llvm::find_if(arguments, isTensor);
  if (tensor == arguments.end() || isTensor(arguments[query.index]) ||
      llvm::none_of(origins.members(memory), mayBeShown))
    return std::nullopt;
  return Conflict{
      Conflict::OtherArgument, query.site.op,    tensor->getOperandNumber(),
      /*isCertain=*/false,     /*isRead=*/false, /*isTensor=*/true};
}

//===----------------------------------------------------------------------===//
// Other threads
//===----------------------------------------------------------------------===//

const ChangeIndex &ConflictFinder::getIndexOf(const Function *function) {
  auto getWindow = [&](const Change &change) {
    return order.getWindow(change.op);
  };
  return functionIndices
      .try_emplace(function, accesses.getIn(function), origins, getWindow)
      .first->second;
}

const ChangeIndex &ConflictFinder::getIndexOf(Operation *parallel,
                                              const Function *function) {
  if (groupedFunctions.insert(function).second)
    for (const Change &change : accesses.getIn(function))
      for (Operation *ancestor : order.getParallelAncestors(change.op))
        parallelChanges[ancestor].push_back(change);
  return parallelIndices
      .try_emplace(parallel, parallelChanges[parallel], origins)
      .first->second;
}

/// Returns a change that another thread of a parallel op around the call makes.
Operation *ConflictFinder::findOtherThread(const Query &query,
                                           Origins::Set memory) {
  const CallSite &site = query.site;
  for (Operation *parallel : order.getParallelAncestors(site.op)) {
    const ChangeIndex &index = getIndexOf(parallel, site.caller);
    for (const Origin *origin : origins.members(memory)) {
      if (origin->isPrivateToThreadOf(parallel))
        continue;
      if (const Change *found =
              index.find(*origin, {}, [&](const Change &change) {
                return (change.op != site.op || !query.ignoresOwnThreads) &&
                       origins.mayBeChanged(*origin, change.memory,
                                            query.getOtherAccess) &&
                       order.mayRunOnTwoThreads(parallel, change.op, site.op);
              }))
        return found->op;
    }
  }
  return nullptr;
}

Operation *ConflictFinder::findConcurrentOp(const Query &query,
                                            Origins::Set memory) {
  const CallSite &site = query.site;
  GetOtherAccess getOtherAccess = query.getOtherAccess;
  // If the function around the call may run concurrently with its own callers,
  // assume that they write any exposed memory. If the call outlives that
  // function, they may also write the arguments that they gave it.
  Origins::Set unseen = origins.getReachableByUnseenCode();
  if (site.caller && order.hasConcurrentCaller(*site.caller) &&
      origins.mayBeChanged(memory, unseen, getOtherAccess))
    return site.op;
  if (order.mayOutliveFunction(site.op) &&
      origins.mayBeChanged(memory, unseen,
                           [](Value) { return OtherAccess::Unknown; }))
    return site.op;
  if (Operation *other = findOtherThread(query, memory))
    return other;

  if (!order.hasTasks())
    return nullptr;
  const ChangeIndex &index = getIndexOf(site.caller);
  Window window = order.getWindow(site.op);
  for (const Origin *origin : origins.members(memory))
    if (const Change *found =
            index.find(*origin, window, [&](const Change &change) {
              return origins.mayBeChanged(*origin, change.memory,
                                          getOtherAccess) &&
                     (order.mayBeRunningAt(change.op, site.op) ||
                      order.mayBeRunningAt(site.op, change.op));
            }))
      return found->op;
  return nullptr;
}

//===----------------------------------------------------------------------===//
// Conflicts
//===----------------------------------------------------------------------===//

std::optional<Conflict> ConflictFinder::find(const Query &query) {
  const CallSite &site = query.site;
  GetOtherAccess getOtherAccess = query.getOtherAccess;
  OpOperand &use = site.arguments[query.index];
  Origins::Set memory = origins.of(use.get());
  if (!(origins.getKinds(memory) & ~origin::NeverChanges))
    return std::nullopt;

  std::optional<Conflict> ofOperands =
      findConflictOfOperands(site, use, getOtherAccess);
  if (ofOperands && ofOperands->isCertain)
    return ofOperands;
  Origins::Set hidden = query.hidden;
  if (isWholeGlobal(use.get()) && !site.target &&
      llvm::is_contained(origins.members(hidden),
                         *origins.members(memory).begin()))
    return Conflict{Conflict::Callee, site.op, kNone, /*isCertain=*/true};
  if (ofOperands)
    return ofOperands;
  if (origins.mayBeChanged(memory, hidden, getOtherAccess))
    return Conflict{Conflict::Callee, site.op, kNone, /*isCertain=*/false};
  if (Operation *other = findConcurrentOp(query, memory))
    return Conflict{Conflict::Concurrent, other, kNone, /*isCertain=*/false};
  return findOverlappingTensor(query, memory);
}

std::string constmemref::describeConflict(const Conflict &conflict,
                                          const CallSite &site) {
  StringRef verb = conflict.isRead ? "read" : "change";
  if (conflict.kind == Conflict::Concurrent)
    return llvm::formatv("code that is still running may {0} it", verb);
  if (conflict.kind == Conflict::Callee && conflict.isCertain)
    return llvm::formatv("the callee {0}s that global", verb);
  if (conflict.kind == Conflict::Callee)
    return llvm::formatv(
        "the callee may {0} it through a global or an escaped reference", verb);
  if (conflict.operand == kNone)
    return llvm::formatv("the callee may {0} it through a stored reference",
                         verb);
  return llvm::formatv(
      "it {0} argument #{1}, which the callee may {2}",
      conflict.isCertain ? "overlaps" : "may overlap",
      conflict.operand - site.arguments.front().getOperandNumber(), verb);
}
