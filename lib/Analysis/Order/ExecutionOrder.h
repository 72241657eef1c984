//===- ExecutionOrder.h - May B run after, or during, A? ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One order for the ops of a function, over blocks and regions:
//
//     %t = async.execute { A }
//     cf.br ^next
//   ^next:
//     B                       may run during A: no wait stands between them
//     async.await %t
//     C                       runs after A, and never during it
//
// When unsure, the answer is "may". A region that we do not know may repeat,
// and may run on several threads. Work counts as running until a wait is proved
// to cover it. So does a call, if its callee may return with work unfinished.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ORDER_EXECUTIONORDER_H
#define CONSTMEMREF_LIB_ANALYSIS_ORDER_EXECUTIONORDER_H

#include "Analysis/Calls/CallGraph.h"
#include "Analysis/Order/OpPositions.h"
#include "Analysis/Order/TeamOrder.h"
#include "mlir/IR/Dominance.h"

namespace mlir::constmemref {

/// The ops of a query must be in one function. Ops may be added to the IR
/// afterwards, if they are neither asynchronous nor parallel.
class ExecutionOrder {
public:
  ExecutionOrder(const CallGraph &callGraph, AccessModel &model);

  /// Returns whether any part of `later` may run after `op` has started, in one
  /// call of their function. If `held` is given, paths that run its definition
  /// again, such as the next iteration of a loop, are ignored.
  bool mayRunAfter(Operation *op, Operation *later, Value held = {}) const;

  /// Returns whether `use` may read, after `op` has started, the very value
  /// that its operand has at `op`.
  bool mayUseAfter(Operation *op, OpOperand &use) const;

  /// Returns whether every path to `later` goes through `op`.
  bool alwaysRunsBefore(Operation *op, Operation *later) const;

  /// Returns whether no path leads to `op`. Such code may use its own results.
  bool isUnreachable(Operation *op) const;

  /// Returns whether `value` is defined on every path to `op`.
  bool isDefinedAt(Value value, Operation *op) const {
    return dominance.properlyDominates(value, op);
  }

  /// Returns whether `region` may run more than once each time that its op
  /// does.
  bool mayRepeat(Region &region) const;

  /// Returns whether work that `op` started may not be done when `other` runs.
  bool mayBeRunningAt(Operation *op, Operation *other) const;

  /// Returns a stretch that holds `op`, and each op at which its work may be
  /// running.
  Window getWindow(Operation *op) const;

  /// Returns whether two threads of `parallel` may run `lhs` and `rhs` at once.
  bool mayRunOnTwoThreads(Operation *parallel, Operation *lhs,
                          Operation *rhs) const;

  /// Returns the ops, from `op` outwards, whose regions several threads may run
  /// at once.
  SmallVector<Operation *, 2> getParallelAncestors(Operation *op) const;

  /// Returns a barrier after which the threads of a team go on working.
  Operation *findNonFinalBarrier(const Function &function) const {
    return teams.findNonFinalBarrier(function.op);
  }

  bool hasTasks() const { return !tasks.empty(); }

  /// Returns whether `op` or an op around it is asynchronous.
  bool isAsynchronous(Operation *op) const;

  /// Returns whether `op` may still be running when its function returns.
  bool mayOutliveFunction(Operation *op) const;

  /// Returns whether that is so of any op.
  bool mayLeaveWorkRunning() const;

  /// Returns whether a caller in the program may do other work while it runs
  /// `function`.
  bool hasConcurrentCaller(const Function &function) const {
    return concurrentlyCalled[function.index];
  }

private:
  /// What is known of the end of one asynchronous op.
  struct Task {
    /// The *span* of a task is the ops at which it may be running. It starts at
    /// this op, which is the task or an op around it.
    Operation *spanStart = nullptr;
    /// The ops that start only once it is done.
    SmallVector<Operation *, 1> successors;
    /// Those among them that block, so that the ops after them do too.
    SmallVector<Operation *, 1> waits;
    /// Tasks form a chain if each waits for the token of the one before. This
    /// is the last task of that chain, so two tasks of one chain have the same
    /// value.
    Operation *lastOfChain = nullptr;
    bool hasPredecessor = false;
    /// The `gpu.launch` or the like that it ends with at the latest, if any.
    Operation *endsWith = nullptr;
    /// For each block of the region of `spanStart` that it may be running in:
    /// the wait that ends it there, or null.
    DenseMap<Block *, Operation *> runsUntil;
    /// Some path leaves that region without a wait.
    bool leavesRegion = false;
    /// Some path comes back to the block of `spanStart` without a wait.
    bool comesBack = false;
    /// It may start again without a wait. The wait that follows has only the
    /// newer token, so the older work is never known to end.
    bool isAbandoned = false;

    bool mayOutliveFunction() const {
      return (leavesRegion || isAbandoned) && !endsWith;
    }
  };

  /// Returns the op around `op`, or null if that is the end of its function.
  static Operation *getParentInFunction(Operation *op);
  void addUnawaitedCalls(const CallGraph &callGraph);
  void findConcurrentCallers(const CallGraph &callGraph);
  bool mayFollow(Operation *op, Operation *later, Value held) const;

  // In Tasks.cpp.
  void addTask(Operation *op, ArrayRef<Value> tokens);
  void findWaits(Operation *op, ArrayRef<Value> tokens, Task &task);
  static void
  findSpan(Task &task,
           function_ref<Operation *(Block *, Operation *)> findWait);
  void findSpanInTeam(Operation *op, Task &task);
  bool isInSuccessor(Operation *asyncOp, const Task &task, Operation *op) const;
  bool isRunningAt(Operation *asyncOp, const Task &task, Operation *op) const;

  AccessModel &model;
  TeamOrder teams;
  DominanceInfo dominance;
  DenseSet<Operation *> parallelOps;
  llvm::MapVector<Operation *, Task> tasks;
  /// The ops that wait for each token, in the order of the IR.
  DenseMap<Value, SmallVector<Operation *, 1>> waiters;
  /// Filled only if there is a task.
  OpPositions positions;
  std::vector<bool> concurrentlyCalled;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ORDER_EXECUTIONORDER_H
