//===- Tasks.cpp - Where asynchronous work ends ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The part of `ExecutionOrder` that finds, for each asynchronous op, the
// stretch of its function in which its work may be running:
//
//   %t = async.execute { A }       ┐
//   B                              │ the span of A
//   async.await %t                 ┘
//
// A wait is an op that takes the task's token, or for OpenMP the next one that
// `TeamOrder` finds.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Order/ExecutionOrder.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The most ops that are looked at to find the waits for one task, nearest
/// first. A wait beyond them is missed, so the work seems to run longer.
constexpr size_t kMaxWaiters = 64;

//===----------------------------------------------------------------------===//
// Waits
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

/// Follows `tokens` to the ops that wait for them, and on through the tokens of
/// those. A token that goes through a block argument, memory or a call is not
/// followed.
void ExecutionOrder::findWaits(Operation *op, ArrayRef<Value> tokens,
                               Task &task) {
  SmallVector<std::pair<Operation *, Value>> pending;
  for (Value token : tokens)
    pending.emplace_back(op, token);
  size_t budget = kMaxWaiters;
  for (size_t next = 0; next < pending.size(); ++next) {
    auto [producer, token] = pending[next];
    ArrayRef<Operation *> all = waiters[token];
    size_t nearest =
        llvm::partition_point(all,
                              [&, producer = producer](Operation *user) {
                                return positions[user].first <=
                                       positions[producer].first;
                              }) -
        all.begin();
    // A wait in another block may come earlier in the text, so wrap around.
    for (size_t step = 0; step < all.size() && budget; ++step, --budget) {
      Operation *user = all[(nearest + step) % all.size()];
      if (!alwaysRunsBefore(producer, user) || !isSameTransfer(producer, user))
        continue;
      OpTiming timing = model.getTiming(user);
      task.successors.push_back(user);
      if (!timing.isAsynchronous)
        task.waits.push_back(user);
      for (Value later : timing.tokens)
        pending.emplace_back(user, later);
    }
  }

  // A chain may be longer than `kMaxWaiters`. Tasks are added last to first, so
  // this one can inherit the waits of its first successor.
  auto *next = task.successors.empty() ? tasks.end()
                                       : tasks.find(task.successors.front());
  if (next == tasks.end()) {
    task.lastOfChain = op;
    return;
  }
  if (task.waits.empty())
    task.waits = next->second.waits;
  bool isFirst = !std::exchange(next->second.hasPredecessor, true);
  task.lastOfChain = isFirst ? next->second.lastOfChain : op;
}

//===----------------------------------------------------------------------===//
// Spans
//===----------------------------------------------------------------------===//

/// Walks the blocks that follow `task.spanStart` in its region, up to the
/// waits. `findWait` gives the first of those in a block after an op, or after
/// its start if that is null.
void ExecutionOrder::findSpan(
    Task &task, function_ref<Operation *(Block *, Operation *)> findWait) {
  Block *home = task.spanStart->getBlock();
  task.runsUntil.clear();
  task.leavesRegion = task.comesBack = false;
  SmallVector<Block *> pending = {home};
  while (!pending.empty()) {
    Block *block = pending.pop_back_val();
    if (task.runsUntil.contains(block)) {
      task.comesBack |= block == home;
      continue;
    }
    Operation *end = findWait(block, block == home ? task.spanStart : nullptr);
    task.runsUntil[block] = end;
    if (end)
      continue;
    task.leavesRegion |= block->hasNoSuccessors();
    if (task.leavesRegion)
      return;
    llvm::append_range(pending, block->getSuccessors());
  }
}

/// An OpenMP wait takes no token, so one after a loop covers the tasks of every
/// iteration. The span is therefore sought in each region around the task in
/// turn, until one has a wait on every path.
void ExecutionOrder::findSpanInTeam(Operation *op, Task &task) {
  bool isChild = true;
  for (task.spanStart = op;; task.spanStart = task.spanStart->getParentOp()) {
    findSpan(task, [&](Block *block, Operation *after) {
      return teams.findWait(block, after, isChild);
    });
    if (!task.leavesRegion)
      return;
    Operation *parent = task.spanStart->getParentOp();
    if (teams.joinsTasks(parent)) {
      task.endsWith = parent;
      break;
    }
    if (!teams.staysInTask(parent) && !model.hasRole(parent, role::InTeam))
      break;
    isChild &= teams.staysInTask(parent);
  }
  task.spanStart = op;
}

void ExecutionOrder::addTask(Operation *op, ArrayRef<Value> tokens) {
  Task task;
  task.spanStart = op;
  for (Operation *parent = op;
       !task.endsWith && (parent = getParentInFunction(parent));)
    if (model.hasRole(parent, role::DeviceCode))
      task.endsWith = parent;

  findWaits(op, tokens, task);
  if (model.hasRole(op, role::TeamTask)) {
    findSpanInTeam(op, task);
  } else if (task.waits.empty()) {
    task.leavesRegion = true;
  } else {
    findSpan(task, [&](Block *block, Operation *) {
      Operation *first = nullptr;
      for (Operation *wait : task.waits)
        if (wait->getBlock() == block &&
            (!first || wait->isBeforeInBlock(first)))
          first = wait;
      return first;
    });
    task.isAbandoned = task.comesBack;
  }
  task.isAbandoned |= task.leavesRegion && mayFollow(op, op, Value());
  tasks[op] = std::move(task);
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

/// Returns whether `op` is, or is in, a task that starts only once the one that
/// `asyncOp` began is done.
bool ExecutionOrder::isInSuccessor(Operation *asyncOp, const Task &task,
                                   Operation *op) const {
  for (; op; op = getParentInFunction(op)) {
    const auto *other = tasks.find(op);
    if (llvm::is_contained(task.successors, op) ||
        (other != tasks.end() &&
         other->second.lastOfChain == task.lastOfChain &&
         alwaysRunsBefore(asyncOp, op)))
      return true;
  }
  return false;
}

bool ExecutionOrder::isRunningAt(Operation *asyncOp, const Task &task,
                                 Operation *op) const {
  if (task.endsWith && !task.endsWith->isProperAncestor(op))
    return false;
  // No wait is known for it, or none within the loop or branch around both.
  if (task.isAbandoned ||
      (task.spanStart != asyncOp && task.spanStart->isAncestor(op)))
    return mayFollow(asyncOp, op, Value());
  // It may overlap with its own next run.
  if (task.comesBack && asyncOp->isAncestor(op))
    return true;
  // `op` is part of the work, or is known to come after it.
  if (asyncOp->isAncestor(op) || isInSuccessor(asyncOp, task, op) ||
      llvm::any_of(task.waits,
                   [&](Operation *wait) { return alwaysRunsBefore(wait, op); }))
    return false;
  if (task.leavesRegion)
    return mayFollow(asyncOp, op, Value());

  // Every path has a wait, so see whether `op` stands before it.
  Block *home = task.spanStart->getBlock();
  Operation *ancestor = home->getParent()->findAncestorOpInRegion(*op);
  auto it = task.runsUntil.find(ancestor ? ancestor->getBlock() : nullptr);
  if (it == task.runsUntil.end() || (it->first == home && !task.comesBack &&
                                     ancestor->isBeforeInBlock(task.spanStart)))
    return false;
  // A construct of OpenMP waits only at its end.
  Operation *wait = it->second;
  return !wait || ancestor->isBeforeInBlock(wait) ||
         (ancestor == wait && wait->getNumRegions());
}

Window ExecutionOrder::getWindow(Operation *op) const {
  auto own = positions.find(op);
  if (own == positions.end())
    return {};
  Window window = own->second;
  auto include = [&](Operation *first, Operation *last) {
    window.first = std::min(window.first, positions.at(first).first);
    window.last = std::max(window.last, positions.at(last).last);
  };
  for (; op; op = getParentInFunction(op)) {
    const auto *it = tasks.find(op);
    if (it == tasks.end())
      continue;
    const Task &task = it->second;
    if (task.isAbandoned || task.leavesRegion) {
      if (!task.endsWith)
        return {};
      include(task.endsWith, task.endsWith);
      continue;
    }
    for (auto [block, wait] : task.runsUntil) {
      bool isHome = block == task.spanStart->getBlock() && !task.comesBack;
      include(isHome ? task.spanStart : &block->front(),
              wait ? wait : &block->back());
    }
  }
  return window;
}
