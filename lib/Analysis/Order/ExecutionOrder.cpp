//===- ExecutionOrder.cpp - May B run after, or during, A? ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Order/ExecutionOrder.h"

#include "IR/Access/ControlFlow.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

Operation *ExecutionOrder::getParentInFunction(Operation *op) {
  return isa<AnyFunction>(op) ? nullptr : op->getParentOp();
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

bool ExecutionOrder::mayRepeat(Region &region) const {
  Operation *op = region.getParentOp();
  if (runsRegionOnce(op))
    return false;
  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  return !branch || isa<LoopLikeOpInterface>(op) || parallelOps.contains(op) ||
         branch.isRepetitiveRegion(region.getRegionNumber());
}

bool ExecutionOrder::alwaysRunsBefore(Operation *op, Operation *later) const {
  // In the region of an unregistered op, dominance ignores the order of the
  // ops.
  Operation *beside =
      op->getBlock() ? op->getBlock()->findAncestorOpInBlock(*later) : nullptr;
  return beside
             ? op->isBeforeInBlock(beside)
             : dominance.properlyDominates(op, later, /*enclosingOpOk=*/false);
}

bool ExecutionOrder::isUnreachable(Operation *op) const {
  for (; op && op->getBlock(); op = getParentInFunction(op))
    if (!dominance.isReachableFromEntry(op->getBlock()))
      return true;
  return false;
}

/// Orders two ops that are, or are nested in, `parent`, for one run of it.
static bool mayFollowWithin(Operation *parent, Operation *op,
                            Operation *later) {
  if (op == parent || later == parent)
    return op != later;
  // Within one region, the caller has compared them already.
  for (Region &region : parent->getRegions())
    if (region.findAncestorOpInRegion(*op) &&
        region.findAncestorOpInRegion(*later))
      return false;
  return !insideMutuallyExclusiveRegions(op, later);
}

/// Returns whether control may reach `later` after `op`. It goes outwards from
/// `op`, and in each region compares the two ancestors.
bool ExecutionOrder::mayFollow(Operation *op, Operation *later,
                               Value held) const {
  Block *definition = held ? held.getParentBlock() : nullptr;
  for (Operation *from = op; from->getBlock(); from = from->getParentOp()) {
    Region *region = from->getParentRegion();
    Operation *to = region->findAncestorOpInRegion(*later);
    if (to && from->getBlock() == to->getBlock() &&
        (from == to ? mayFollowWithin(from, op, later)
                    : from->isBeforeInBlock(to)))
      return true;
    if (to && !region->hasOneBlock() && to->getBlock() != definition) {
      SmallPtrSet<Block *, 16> avoided;
      if (definition)
        avoided.insert(definition);
      if (from->getBlock()->isReachable(to->getBlock(), std::move(avoided)))
        return true;
    }
    Operation *parent = region->getParentOp();
    if ((definition && region == definition->getParent()) ||
        isa<AnyFunction>(parent) || parent->hasTrait<OpTrait::SymbolTable>())
      return false;
    if (to && mayRepeat(*region))
      return true;
  }
  return false;
}

bool ExecutionOrder::mayRunAfter(Operation *op, Operation *later,
                                 Value held) const {
  return mayFollow(op, later, held) || mayBeRunningAt(later, op);
}

/// Returns whether upstream says that `use` is passed into a region on entry.
/// Its op then has no more use for it: the region's argument takes over.
static bool isForwardedOnEntry(OpOperand &use) {
  return isa<RegionBranchOpInterface>(use.getOwner()) &&
         getForwardedByRegions(use.getOwner()).contains(&use);
}

bool ExecutionOrder::mayUseAfter(Operation *op, OpOperand &use) const {
  Operation *user = use.getOwner();
  if (user->isProperAncestor(op) && isForwardedOnEntry(use))
    op = user;
  return isDefinedAt(use.get(), op) && mayRunAfter(op, user, use.get());
}

//===----------------------------------------------------------------------===//
// Asynchronous work
//===----------------------------------------------------------------------===//

bool ExecutionOrder::mayBeRunningAt(Operation *op, Operation *other) const {
  // A wait covers what its op does, and not what that leaves running. So each
  // asynchronous op around `op` is asked in turn.
  for (; op && !tasks.empty(); op = getParentInFunction(op))
    if (const auto *it = tasks.find(op);
        it != tasks.end() && isRunningAt(op, it->second, other))
      return true;
  return false;
}

bool ExecutionOrder::isAsynchronous(Operation *op) const {
  for (; op && !tasks.empty(); op = getParentInFunction(op))
    if (tasks.contains(op))
      return true;
  return false;
}

bool ExecutionOrder::mayOutliveFunction(Operation *op) const {
  for (; op && !tasks.empty(); op = getParentInFunction(op))
    if (const auto *it = tasks.find(op);
        it != tasks.end() && it->second.mayOutliveFunction())
      return true;
  return false;
}

bool ExecutionOrder::mayLeaveWorkRunning() const {
  return llvm::any_of(llvm::make_second_range(tasks),
                      std::mem_fn(&Task::mayOutliveFunction));
}

bool ExecutionOrder::mayRunOnTwoThreads(Operation *parallel, Operation *lhs,
                                        Operation *rhs) const {
  // A barrier of the team waits for no other asynchronous work than its tasks.
  auto mayPassBarrier = [&](Operation *op) {
    for (; op != parallel; op = op->getParentOp())
      if (tasks.contains(op) && !model.hasRole(op, role::TeamTask))
        return true;
    return false;
  };
  return !teams.keepsApart(parallel, lhs, rhs) || mayPassBarrier(lhs) ||
         mayPassBarrier(rhs);
}

SmallVector<Operation *, 2>
ExecutionOrder::getParallelAncestors(Operation *op) const {
  SmallVector<Operation *, 2> ancestors;
  for (; op && !parallelOps.empty(); op = getParentInFunction(op))
    if (parallelOps.contains(op))
      ancestors.push_back(op);
  return ancestors;
}

//===----------------------------------------------------------------------===//
// Across calls
//===----------------------------------------------------------------------===//

/// Makes each call a task that nobody waits for, if its callee may return with
/// work still running.
void ExecutionOrder::addUnawaitedCalls(const CallGraph &callGraph) {
  DenseSet<const Function *> leaveWork;
  for (auto &[op, task] : tasks)
    if (task.mayOutliveFunction())
      leaveWork.insert(callGraph.getEnclosing(op));
  if (leaveWork.empty())
    return;

  auto leavesWork = [&](const Function *callee) {
    return leaveWork.contains(callee);
  };
  auto addIfUnawaited = [&](const CallSite &site) {
    // All work of a kernel ends with the kernel.
    if (model.hasRole(site.op, role::Launch) ||
        (llvm::none_of(site.callees, leavesWork) &&
         llvm::none_of(callGraph.getCandidates(site), leavesWork)))
      return false;
    addTask(site.op, /*tokens=*/{});
    return tasks[site.op].mayOutliveFunction();
  };
  // The driver does not know that an unknown call depends on its candidates. So
  // it runs again whenever one of those may have changed.
  for (bool runsAgain = true; std::exchange(runsAgain, false);)
    callGraph.updateCalleesFirst([&](const Function &function) {
      bool grew = false;
      for (const CallSite *site : function.calls)
        grew |= addIfUnawaited(*site) && leaveWork.insert(&function).second;
      runsAgain |= grew && function.hasUnknownCallers;
      return grew;
    });
  for (const CallSite &site : callGraph.getCallSites())
    if (!site.caller)
      addIfUnawaited(site);
}

void ExecutionOrder::findConcurrentCallers(const CallGraph &callGraph) {
  DenseSet<const Function *> withTasks;
  for (Operation *op : llvm::make_first_range(tasks))
    withTasks.insert(callGraph.getEnclosing(op));
  SmallVector<const Function *> pending;
  for (const CallSite &site : callGraph.getCallSites())
    if (withTasks.contains(site.caller) ||
        !getParallelAncestors(site.op).empty())
      llvm::append_range(pending, site.callees);
  while (!pending.empty()) {
    const Function *function = pending.pop_back_val();
    if (concurrentlyCalled[function->index])
      continue;
    concurrentlyCalled[function->index] = true;
    for (const CallSite *site : function->calls)
      llvm::append_range(pending, site->callees);
  }
}

ExecutionOrder::ExecutionOrder(const CallGraph &callGraph, AccessModel &model)
    : model(model), teams(model),
      concurrentlyCalled(callGraph.getFunctions().size()) {
  Operation *root = callGraph.getRoot();
  SmallVector<std::pair<Operation *, SmallVector<Value, 1>>> started;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    OpTiming timing = model.getTiming(op);
    if (timing.isParallel && !runsRegionOnce(op))
      parallelOps.insert(op);
    for (Value token : timing.waitsFor)
      waiters[token].push_back(op);
    if (timing.isAsynchronous && op != root)
      started.emplace_back(op, timing.tokens);
    teams.add(op);
  });
  if (!started.empty())
    positions = findPositions(root);
  // Last to first, so that a task finds those that wait for it complete.
  for (auto &[op, tokens] : llvm::reverse(started))
    addTask(op, tokens);
  addUnawaitedCalls(callGraph);
  findConcurrentCallers(callGraph);
}
