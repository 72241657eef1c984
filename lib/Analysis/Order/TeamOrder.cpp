//===- TeamOrder.cpp - The waits and barriers of OpenMP -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Order/TeamOrder.h"

#include "IR/Access/Views.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

bool TeamOrder::hasRoleAndWaits(Operation *op, Roles role) const {
  return model.hasRole(op, role) && !op->hasAttr("nowait");
}

/// Returns whether `op` is in the region of a team, and not its last op.
bool TeamOrder::isNonFinalInTeam(Operation *op) const {
  Operation *team = op->getParentOp(), *next = op->getNextNode();
  while (team && !model.hasRole(team, role::Team))
    team = team->getParentOp();
  bool isLast = op->getParentOp() == team && next &&
                next->hasTrait<OpTrait::IsTerminator>() &&
                !next->getNumSuccessors();
  return team && !isLast;
}

void TeamOrder::add(Operation *op) {
  bool isBarrier = hasRoleAndWaits(op, role::Barrier);
  if (isBarrier)
    barriers[op->getBlock()].push_back(op);
  if ((isBarrier || model.hasRole(op, role::MaybeBarrier)) &&
      isNonFinalInTeam(op))
    firstNonFinalBarrier.try_emplace(getFunctionAround(op), op);
  // With operands, it waits only for the tasks that those depend on.
  if (isBarrier ||
      (hasRoleAndWaits(op, role::WaitsForChildren) && !op->getNumOperands()))
    waits[op->getBlock()].push_back(op);
}

/// Returns those of `ops`, which are in order, that are not before `first`.
static ArrayRef<Operation *> dropBefore(ArrayRef<Operation *> ops,
                                        Operation *first) {
  return {llvm::partition_point(ops,
                                [&](Operation *op) {
                                  return first && op->isBeforeInBlock(first);
                                }),
          ops.end()};
}

Operation *TeamOrder::findWait(Block *block, Operation *op,
                               bool isChild) const {
  const OpsByBlock &candidates = isChild ? waits : barriers;
  auto it = candidates.find(block);
  if (it == candidates.end() || (op && !op->getNextNode()))
    return nullptr;
  ArrayRef<Operation *> later =
      dropBefore(it->second, op ? op->getNextNode() : nullptr);
  return later.empty() ? nullptr : later.front();
}

bool TeamOrder::joinsTasks(Operation *op) const {
  return hasRoleAndWaits(op, role::Barrier | role::JoinsTasks);
}

bool TeamOrder::staysInTask(Operation *op) const {
  return runsOnOwnThread(op) || model.hasRole(op, role::StaysInTask);
}

/// Returns whether a barrier stands from `first` up to but not including
/// `last`. Null is the start, or the end, of `block`.
bool TeamOrder::isBarrierBetween(Block *block, Operation *first,
                                 Operation *last) const {
  auto it = barriers.find(block);
  if (it == barriers.end())
    return false;
  ArrayRef<Operation *> later = dropBefore(it->second, first);
  return !later.empty() && (!last || later.front()->isBeforeInBlock(last));
}

/// Returns whether control may come back to `op` before `team` ends. Returns
/// nothing if an op between the two is other than a branch or a loop.
static std::optional<bool> mayRepeatWithin(Operation *team, Operation *op) {
  bool mayRepeat = false;
  for (; op != team; op = op->getParentOp()) {
    Operation *parent = op->getParentOp();
    if (parent != team && !runsOnOwnThread(parent))
      return std::nullopt;
    mayRepeat |= !op->getParentRegion()->hasOneBlock() ||
                 isa<LoopLikeOpInterface>(parent);
  }
  return mayRepeat;
}

bool TeamOrder::keepsApart(Operation *team, Operation *lhs,
                           Operation *rhs) const {
  if (!model.hasRole(team, role::Team) || lhs == team || rhs == team)
    return false;
  // The ops that hold the two, in the innermost block that has both.
  Operation *first = lhs, *second = nullptr;
  while (first != team &&
         !(second = first->getBlock()->findAncestorOpInBlock(*rhs)))
    first = first->getParentOp();
  if (first == team)
    return false;

  // One thread runs a `single`. Without its barrier, though, another may run it
  // in the next round of a loop.
  for (Operation *op = first; op != team; op = op->getParentOp()) {
    if (!model.hasRole(op, role::OneThread) || (op == first && op != second))
      continue;
    if (std::optional<bool> mayRepeat = mayRepeatWithin(team, op))
      return !*mayRepeat || !op->hasAttr("nowait");
  }

  std::optional<bool> mayRepeat = mayRepeatWithin(team, first);
  if (!mayRepeat || first == second)
    return false;
  if (second->isBeforeInBlock(first))
    std::swap(first, second);
  Block *block = first->getBlock();
  return isBarrierBetween(block, first, second) &&
         (!*mayRepeat || isBarrierBetween(block, second, nullptr) ||
          isBarrierBetween(block, nullptr, first));
}
