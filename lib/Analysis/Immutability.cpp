//===- Immutability.cpp - Who else may write an argument? -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Immutability.h"

#include "Analysis/Overlap.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "IR/Views.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "const-immutability"

using namespace mlir;
using namespace mlir::constmemref;

Immutability::Immutability(FlowAnalysis &flow, const Origins &origins,
                           const Changes &changes, const ExecutionOrder &order)
    : callGraph(flow.getCallGraph()), graph(flow.getGraph()), origins(origins),
      changes(changes), order(order), distinctness(flow, origins, order) {
  findExclusiveParameters();
}

//===----------------------------------------------------------------------===//
// Other operands of the call
//===----------------------------------------------------------------------===//

bool Immutability::mayBeWidened(Value value) {
  if (!widened) {
    std::vector<Reachability::Seed> seeds;
    for (const Edge &edge : graph.getEdges())
      if (edge.staysInFunction() && edge.kind != Edge::Variant &&
          mayReinterpret(edge.op))
        seeds.push_back({edge.from, edge.from});
    widened.emplace(graph, Reachability::Backward, seeds, [](const Edge &edge) {
      return edge.isLocalOrIntoCallee();
    });
  }
  return widened->reaches(graph.lookup(value));
}

/// Returns a certain conflict with another operand if there is one, or else a
/// possible one.
std::optional<Conflict>
Immutability::findConflictOfOperands(const CallSite &site, OpOperand &use,
                                     IsExclusive isExclusive) {
  Origins::Set read = origins.of(use.get());
  std::optional<Conflict> found;
  auto isCertainConflict = [&](const Change &change) {
    if (change.isHidden || change.operand == use.getOperandNumber() ||
        !origins.mayBeChanged(read, change.memory, isExclusive))
      return false;
    bool isCertain = false;
    if (change.operand != kNone) {
      Value other = site.op->getOperand(change.operand);
      isCertain = compareViews(use.get(), other) == Overlap::Certain;
      // Disjoint views stay so only if the callee keeps within them.
      bool mayShareAllocation = !mayBeWidened(use.get()) &&
                                !mayBeWidened(other) &&
                                !(change.kinds & use::AnyFree);
      if (!isCertain &&
          (found || distinctness.areDistinct(use.get(), other,
                                             mayShareAllocation, isExclusive)))
        return false;
    }
    if (isCertain || !found)
      found = {Conflict::OtherArgument, site.op, change.operand, isCertain};
    return isCertain;
  };

  constexpr size_t kManyChanges = 16;
  ArrayRef<Change> atCall = changes.getAt(site.op);
  if (atCall.size() < kManyChanges) {
    (void)llvm::any_of(atCall, isCertainConflict);
    return found;
  }
  const ChangeIndex &index =
      callIndices.try_emplace(site.op, atCall, origins).first->second;
  for (const Origin *origin : origins.members(read))
    if (index.find(*origin, {}, isCertainConflict))
      break;
  return found;
}

//===----------------------------------------------------------------------===//
// Other threads
//===----------------------------------------------------------------------===//

const ChangeIndex &Immutability::getIndexOf(const Function *function) {
  auto getWindow = [&](const Change &change) {
    return order.getWindow(change.op);
  };
  return functionIndices
      .try_emplace(function, changes.getIn(function), origins, getWindow)
      .first->second;
}

const ChangeIndex &Immutability::getIndexOf(Operation *parallel,
                                            const Function *function) {
  if (groupedFunctions.insert(function).second)
    for (const Change &change : changes.getIn(function))
      for (Operation *ancestor : order.getParallelAncestors(change.op))
        parallelChanges[ancestor].push_back(change);
  return parallelIndices
      .try_emplace(parallel, parallelChanges[parallel], origins)
      .first->second;
}

/// Returns a change that another thread of a parallel op around the call makes.
Operation *Immutability::findParallelWriter(const CallSite &site,
                                            Origins::Set read,
                                            IsExclusive isExclusive) {
  for (Operation *parallel : order.getParallelAncestors(site.op)) {
    const ChangeIndex &index = getIndexOf(parallel, site.caller);
    for (const Origin *origin : origins.members(read)) {
      if (origin->isPrivateToThreadOf(parallel))
        continue;
      if (const Change *found =
              index.find(*origin, {}, [&](const Change &change) {
                return origins.mayBeChanged(*origin, change.memory,
                                            isExclusive) &&
                       order.mayRunOnTwoThreads(parallel, change.op, site.op);
              }))
        return found->op;
    }
  }
  return nullptr;
}

Operation *Immutability::findConcurrentWriter(const CallSite &site,
                                              Origins::Set read,
                                              IsExclusive isExclusive) {
  // If the function around the call may run concurrently with its own callers,
  // assume that they write any exposed memory. If the call outlives that
  // function, they may also write the arguments that they gave it.
  Origins::Set unseen = origins.getReachableByUnseenCode();
  if (site.caller && order.hasConcurrentCaller(*site.caller) &&
      origins.mayBeChanged(read, unseen, isExclusive))
    return site.op;
  if (order.mayOutliveFunction(site.op) &&
      origins.mayBeChanged(read, unseen, [](Value) { return false; }))
    return site.op;
  if (Operation *writer = findParallelWriter(site, read, isExclusive))
    return writer;

  if (!order.hasTasks())
    return nullptr;
  const ChangeIndex &index = getIndexOf(site.caller);
  ExecutionOrder::Window window = order.getWindow(site.op);
  for (const Origin *origin : origins.members(read))
    if (const Change *found =
            index.find(*origin, window, [&](const Change &change) {
              return origins.mayBeChanged(*origin, change.memory,
                                          isExclusive) &&
                     (order.mayBeRunningAt(change.op, site.op) ||
                      order.mayBeRunningAt(site.op, change.op));
            }))
      return found->op;
  return nullptr;
}

//===----------------------------------------------------------------------===//
// Conflicts
//===----------------------------------------------------------------------===//

std::optional<Conflict> Immutability::findConflict(const CallSite &site,
                                                   const Function &callee,
                                                   unsigned index,
                                                   IsExclusive isExclusive) {
  OpOperand &use = site.arguments[index];
  Origins::Set read = origins.of(use.get());
  if (!(origins.getKinds(read) & ~origin::NeverChanges))
    return std::nullopt;

  std::optional<Conflict> ofOperands =
      findConflictOfOperands(site, use, isExclusive);
  if (ofOperands && ofOperands->isCertain)
    return ofOperands;
  Origins::Set hidden = changes.getHidden(callee);
  if (isWholeGlobal(use.get()) && !site.target &&
      llvm::is_contained(origins.members(hidden),
                         *origins.members(read).begin()))
    return Conflict{Conflict::Callee, site.op, kNone, /*isCertain=*/true};
  if (ofOperands)
    return ofOperands;
  if (origins.mayBeChanged(read, hidden, isExclusive))
    return Conflict{Conflict::Callee, site.op, kNone, /*isCertain=*/false};
  if (Operation *writer = findConcurrentWriter(site, read, isExclusive))
    return Conflict{Conflict::Concurrent, writer, kNone, /*isCertain=*/false};
  return std::nullopt;
}

/// Finds the greatest set of exclusive parameters. Each starts as exclusive. It
/// stops being so if one of its calls has a conflict, or was free of conflicts
/// only thanks to a parameter of the caller that has stopped.
void Immutability::findExclusiveParameters() {
  DenseMap<Value, SmallVector<Value, 1>> dependents;
  SmallVector<Value> refuted;
  for (const Function &function : callGraph.getFunctions()) {
    if (!function.isDefined)
      continue;

    for (auto [index, type] : llvm::enumerate(function.op.getArgumentTypes())) {
      if (!isBuffer(type))
        continue;
      Value parameter = function.op.getArgument(index);
      auto assumeExclusive = [&](Value callersParameter) {
        dependents[callersParameter].push_back(parameter);
        return true;
      };
      auto hasConflict = [&, index = index](const CallSite *site) {
        bool conflicts = index >= site->arguments.size() ||
                         findConflict(*site, function, index, assumeExclusive);
        if (conflicts) {
          LDBG() << "argument #" << index << " of @" << function.op.getName()
                 << " has a conflict at " << site->op->getLoc();
        }
        return conflicts;
      };
      if ((function.areAllCallsKnown() ||
           isPromisedImmutable(function.op, index)) &&
          llvm::none_of(callGraph.findPossibleCalls(function), hasConflict))
        exclusive.insert(parameter);
      else
        refuted.push_back(parameter);
    }
  }
  while (!refuted.empty())
    if (auto it = dependents.find(refuted.pop_back_val());
        it != dependents.end())
      for (Value dependent : it->second)
        if (exclusive.erase(dependent))
          refuted.push_back(dependent);
}

std::optional<Conflict> Immutability::findConflict(const CallSite &site,
                                                   const Function &callee,
                                                   unsigned index) {
  return findConflict(site, callee, index, [&](Value parameter) {
    return isExclusive(parameter) ||
           isPromisedImmutable(site.caller->op,
                               cast<BlockArgument>(parameter).getArgNumber());
  });
}

bool Immutability::holdsAtEveryCall(const Function &function, unsigned index) {
  return llvm::none_of(
      callGraph.findPossibleCalls(function), [&](const CallSite *site) {
        return index >= site->arguments.size() ||
               findConflict(*site, function, index, [&](Value parameter) {
                 return isExclusive(parameter);
               });
      });
}
