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

/// Comparisons allowed for each change and call. Past them, concurrent ops are
/// taken to conflict, which keeps the cost linear.
constexpr size_t kBudgetPerOp = 1024;

Immutability::Immutability(FlowAnalysis &flow, const Origins &origins,
                           const Changes &changes, const ExecutionOrder &order)
    : callGraph(flow.getCallGraph()), graph(flow.getGraph()), origins(origins),
      changes(changes), order(order) {
  groupConcurrentChanges();
  findExclusiveParameters();
}

//===----------------------------------------------------------------------===//
// Other operands of the call
//===----------------------------------------------------------------------===//

bool Immutability::mayBeWidened(Value value) {
  if (!widened) {
    std::vector<Reachability::Seed> seeds;
    for (const Edge &edge : graph.getEdges())
      if (edge.staysInFunction() && mayReinterpret(edge.op))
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
  std::optional<Conflict> possible;
  for (const Change &change : changes.getAt(site.op)) {
    if (change.isHidden || change.operand == use.getOperandNumber() ||
        !origins.mayBeChanged(origins.of(use.get()), change.memory,
                              isExclusive))
      continue;
    Overlap overlap = Overlap::Possible;
    if (change.operand != kNone) {
      // Disjoint views stay so only if the callee keeps within them.
      Value other = site.op->getOperand(change.operand);
      overlap = compareViews(use.get(), other);
      if (overlap == Overlap::None && !mayBeWidened(use.get()) &&
          !mayBeWidened(other) && !(change.kinds & use::AnyFree))
        continue;
    }
    Conflict conflict{Conflict::OtherArgument, site.op, change.operand,
                      overlap == Overlap::Certain};
    if (conflict.isCertain)
      return conflict;
    possible = possible.value_or(conflict);
  }
  return possible;
}

//===----------------------------------------------------------------------===//
// Other threads
//===----------------------------------------------------------------------===//

void Immutability::groupConcurrentChanges() {
  auto group = [&](const Function *function) {
    for (const Change &change : changes.getIn(function)) {
      budget += kBudgetPerOp;
      if (order.isAsynchronous(change.op))
        asynchronousChanges[function].push_back(change);
      for (Operation *parallel : order.getParallelAncestors(change.op))
        parallelChanges[parallel].push_back(change);
    }
  };
  budget = kBudgetPerOp * callGraph.getCallSites().size();
  for (const Function &function : callGraph.getFunctions())
    if (!function.calls.empty())
      group(&function);
  group(nullptr);
}

bool Immutability::isOutOfBudget() {
  budget -= budget != 0;
  return budget == 0;
}

/// Returns a change that another thread of a parallel op around the call makes.
Operation *Immutability::findParallelWriter(const CallSite &site,
                                            Origins::Set read,
                                            IsExclusive isExclusive) {
  for (Operation *parallel : order.getParallelAncestors(site.op)) {
    auto it = parallelChanges.find(parallel);
    if (it == parallelChanges.end())
      continue;
    for (const Origin *origin : origins.members(read)) {
      if (origin->isPrivateToThreadOf(parallel))
        continue;
      for (const Change &change : it->second)
        if (isOutOfBudget() ||
            origins.mayBeChanged(*origin, change.memory, isExclusive))
          return change.op;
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

  ArrayRef<Change> candidates;
  if (order.isAsynchronous(site.op))
    candidates = changes.getIn(site.caller);
  else if (auto it = asynchronousChanges.find(site.caller);
           it != asynchronousChanges.end())
    candidates = it->second;
  for (const Change &change : candidates)
    if (isOutOfBudget() ||
        (origins.mayBeChanged(read, change.memory, isExclusive) &&
         (order.mayBeRunningAt(change.op, site.op) ||
          order.mayBeRunningAt(site.op, change.op))))
      return change.op;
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
           isDeclaredImmutable(function.op, index)) &&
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
           isDeclaredImmutable(site.caller->op,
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
