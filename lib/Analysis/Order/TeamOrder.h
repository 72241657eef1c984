//===- TeamOrder.h - The waits and barriers of OpenMP ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenMP orders work without tokens. A wait covers the tasks that were started
// before it, and a barrier splits the work of a team into phases:
//
//   omp.parallel {
//     omp.wsloop { A }           ends in a barrier
//     omp.single {
//       omp.task { B }
//       omp.taskwait
//       C                        no thread is still in A, and B is done
//     }
//   }
//
// `ExecutionOrder` asks this class, which knows the ops by their roles.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ORDER_TEAMORDER_H
#define CONSTMEMREF_LIB_ANALYSIS_ORDER_TEAMORDER_H

#include "IR/Access/AccessModel.h"

namespace mlir::constmemref {

class TeamOrder {
public:
  explicit TeamOrder(AccessModel &model) : model(model) {}

  /// Takes note of `op` if it is a wait or a barrier. Ops must come in order.
  void add(Operation *op);

  /// Returns the first op of `block` after `op`, or from its start if that is
  /// null, that waits for a task. `isChild` says that the task was started by
  /// the one that runs `block`.
  Operation *findWait(Block *block, Operation *op, bool isChild) const;

  /// Returns whether all tasks that are started inside `op` end with it.
  bool joinsTasks(Operation *op) const;

  /// Returns whether `op` runs its region once, or as a loop, in the task that
  /// comes to it.
  bool staysInTask(Operation *op) const;

  /// Returns whether two threads of `team` never run `lhs` and `rhs` at once.
  bool keepsApart(Operation *team, Operation *lhs, Operation *rhs) const;

  /// Returns a barrier in `function` after which its own team goes on working.
  Operation *findNonFinalBarrier(Operation *function) const {
    return firstNonFinalBarrier.lookup(function);
  }

private:
  using OpsByBlock = DenseMap<Block *, SmallVector<Operation *, 1>>;

  bool hasRoleAndWaits(Operation *op, Roles role) const;
  bool isNonFinalInTeam(Operation *op) const;
  bool isBarrierBetween(Block *block, Operation *first, Operation *last) const;

  AccessModel &model;
  /// `waits` includes the barriers.
  OpsByBlock barriers, waits;
  /// By function.
  DenseMap<Operation *, Operation *> firstNonFinalBarrier;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ORDER_TEAMORDER_H
