//===- ExecutionOrder.cpp - May B run after, or during, A? ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ExecutionOrder.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The most uses of tokens that are looked at to find the waits for one op. A
/// wait beyond them is missed, which only makes the work seem to run longer.
constexpr size_t kMaxTokenUses = 64;

/// Returns the op around `op`, or null if that is the end of its function.
static Operation *getParentInFunction(Operation *op) {
  return isa<FunctionOpInterface>(op) ? nullptr : op->getParentOp();
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

bool ExecutionOrder::mayRepeat(Region &region) const {
  Operation *op = region.getParentOp();
  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  return !branch || isa<LoopLikeOpInterface>(op) || parallelOps.contains(op) ||
         branch.isRepetitiveRegion(region.getRegionNumber());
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
        isa<FunctionOpInterface>(parent) ||
        parent->hasTrait<OpTrait::SymbolTable>())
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
  auto branch = dyn_cast<RegionBranchOpInterface>(use.getOwner());
  RegionBranchSuccessorMapping edges;
  if (branch)
    branch.getSuccessorOperandInputMapping(edges, RegionBranchPoint::parent());
  return edges.contains(&use);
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

static bool areEqual(ValueRange lhs, ValueRange rhs) {
  return llvm::equal(lhs, rhs, [](Value left, Value right) {
    return isEqualConstantIntOrValue(left, right);
  });
}

/// The token of a DMA is one element of its tag. Returns whether `wait` is for
/// that element, and for as much data. Any other token is just its value.
static bool isSameTransfer(Operation *start, Operation *wait) {
  if (auto dma = dyn_cast<memref::DmaStartOp>(start)) {
    auto end = dyn_cast<memref::DmaWaitOp>(wait);
    return end && areEqual(dma.getTagIndices(), end.getTagIndices()) &&
           areEqual(dma.getNumElements(), end.getNumElements());
  }
  if (auto dma = dyn_cast<affine::AffineDmaStartOp>(start)) {
    auto end = dyn_cast<affine::AffineDmaWaitOp>(wait);
    return end && dma.getTagMap() == end.getTagMap() &&
           areEqual(dma.getTagIndices(), end.getTagIndices()) &&
           areEqual(dma.getNumElements(), end.getNumElements());
  }
  return true;
}

/// Follows the tokens of `op` to the ops that wait for them, and on through the
/// tokens of those. A token that goes through a block argument, memory or a
/// call is not followed.
void ExecutionOrder::addTask(Operation *op, ArrayRef<Value> tokens,
                             AccessModel &model) {
  Task task;
  SmallVector<std::pair<Operation *, Value>> pending;
  for (Value token : tokens)
    pending.emplace_back(op, token);
  size_t budget = kMaxTokenUses;
  for (size_t next = 0; next < pending.size(); ++next) {
    auto [producer, token] = pending[next];
    for (Operation *user : token.getUsers()) {
      if (budget == 0)
        break;
      --budget;
      OpTiming timing = model.getTiming(user);
      if (!llvm::is_contained(timing.waitsFor, token) ||
          !alwaysRunsBefore(producer, user) || !isSameTransfer(producer, user))
        continue;
      task.successors.push_back(user);
      if (!timing.isAsynchronous)
        task.waits.push_back(user);
      for (Value later : timing.tokens)
        pending.emplace_back(user, later);
    }
  }

  for (Operation *parent = op;
       !task.deviceCode && (parent = getParentInFunction(parent));)
    if (model.hasRole(parent, role::DeviceCode))
      task.deviceCode = parent;
  findExtent(op, task);
  tasks[op] = std::move(task);
}

/// Walks the blocks that follow `op` in its region, up to its waits.
void ExecutionOrder::findExtent(Operation *op, Task &task) const {
  Block *home = op->getBlock();
  task.leavesRegion = task.waits.empty();
  SmallVector<Block *> pending;
  if (!task.leavesRegion)
    pending.push_back(home);
  while (!pending.empty()) {
    Block *block = pending.pop_back_val();
    if (task.runsUntil.contains(block)) {
      task.isAbandoned |= block == home;
      continue;
    }
    Operation *&end = task.runsUntil[block];
    for (Operation *wait : task.waits)
      if (wait->getBlock() == block && (!end || wait->isBeforeInBlock(end)))
        end = wait;
    if (end)
      continue;
    task.leavesRegion |= block->hasNoSuccessors();
    llvm::append_range(pending, block->getSuccessors());
  }
  task.isAbandoned |= task.leavesRegion && mayFollow(op, op, Value());
}

bool ExecutionOrder::isRunningAt(Operation *start, const Task &task,
                                 Operation *op) const {
  if (task.deviceCode && !task.deviceCode->isProperAncestor(op))
    return false;
  if (task.isAbandoned)
    return mayFollow(start, op, Value());
  if (start->isAncestor(op) ||
      llvm::any_of(task.successors,
                   [&](Operation *next) { return next->isAncestor(op); }) ||
      llvm::any_of(task.waits,
                   [&](Operation *wait) { return alwaysRunsBefore(wait, op); }))
    return false;
  if (task.leavesRegion)
    return mayFollow(start, op, Value());

  Operation *ancestor = start->getParentRegion()->findAncestorOpInRegion(*op);
  auto it = task.runsUntil.find(ancestor ? ancestor->getBlock() : nullptr);
  if (it == task.runsUntil.end() ||
      (it->first == start->getBlock() && ancestor->isBeforeInBlock(start)))
    return false;
  return !it->second || ancestor->isBeforeInBlock(it->second);
}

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
void ExecutionOrder::addUnawaitedCalls(const CallGraph &callGraph,
                                       AccessModel &model) {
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
    addTask(site.op, /*tokens=*/{}, model);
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
    : concurrentlyCalled(callGraph.getFunctions().size()) {
  // Outermost first: whether a task repeats depends on the ops around it.
  Operation *root = callGraph.getRoot();
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    OpTiming timing = model.getTiming(op);
    if (timing.isParallel)
      parallelOps.insert(op);
    if (timing.isAsynchronous && op != root)
      addTask(op, timing.tokens, model);
  });
  addUnawaitedCalls(callGraph, model);
  findConcurrentCallers(callGraph);
}
