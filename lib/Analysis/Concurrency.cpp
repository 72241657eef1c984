//===- Concurrency.cpp - Which ops may run at the same time ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Concurrency.h"

#include "IR/References.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The longest chain of tokens that is followed to find a wait.
constexpr size_t kMaxTokenUsers = 64;

static bool isOneOf(Operation *op, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, op->getName().getStringRef());
}

bool constmemref::isParallel(Operation *op) {
  if (!op->getNumRegions())
    return false;
  if (isOneOf(op, {"gpu.func"}) || op->getDiscardableAttr("gpu.kernel"))
    return true;
  return !op->isRegistered() ||
         isOneOf(op, {"acc.kernels", "acc.parallel", "affine.parallel",
                      "gpu.launch", "omp.parallel", "omp.teams", "scf.forall",
                      "scf.parallel"});
}

static bool isDmaStart(Operation *op) {
  return isOneOf(op, {"affine.dma_start", "memref.dma_start"});
}

static bool startsAsynchronously(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (dialect == "gpu")
    return llvm::any_of(op->getResultTypes(), [](Type type) {
      return type.getAbstractType().getName() == "gpu.async_token";
    });
  if (dialect == "acc")
    return op->hasAttr("asyncOnly") || op->hasAttr("asyncOperandsDeviceType");
  return isDmaStart(op) ||
         isOneOf(op, {"async.call", "async.execute",
                      "async.runtime.await_and_resume", "async.runtime.resume",
                      "mpi.irecv", "nvgpu.device_async_copy",
                      "nvgpu.tma.async.load", "nvgpu.tma.async.store",
                      "omp.task"}) ||
         (dialect == "omp" && op->hasAttr("nowait"));
}

static bool isWait(Operation *op) {
  return isOneOf(op,
                 {"affine.dma_wait", "async.await", "async.await_all",
                  "memref.dma_wait", "mpi.wait", "nvgpu.device_async_wait"}) ||
         (isOneOf(op, {"gpu.wait"}) && !op->getNumResults());
}

static OpOperand &getTag(Operation *dma) {
  return *llvm::find_if(
      llvm::reverse(dma->getOpOperands()),
      [](OpOperand &operand) { return isBuffer(operand.get().getType()); });
}

/// Returns whether `wait` names the very element of the tag that `start` does.
static bool hasSameTag(Operation *start, Operation *wait) {
  ValueRange indices = wait->getOperands().drop_front().drop_back();
  ValueRange own =
      start->getOperands().drop_front(getTag(start).getOperandNumber() + 1);
  return start->getAttr("tag_map") == wait->getAttr("tag_map") &&
         llvm::all_of(llvm::zip(own, indices), [](auto pair) {
           return isEqualConstantIntOrValue(std::get<0>(pair),
                                            std::get<1>(pair));
         });
}

/// Returns the values by which `op` can be waited for.
static SmallVector<Value> getTokens(Operation *op) {
  if (isDmaStart(op))
    return {getTag(op).get()};
  if (isOneOf(op, {"async.add_to_group"}))
    return {op->getOperand(1)};
  return SmallVector<Value>(
      llvm::make_filter_range(op->getResults(), [](Value result) {
        return !isData(result.getType()) &&
               !isa<BaseMemRefType>(result.getType());
      }));
}

/// Returns later ops of the block that wait for `op`, or start only after it.
static SmallVector<Operation *> findDependents(Operation *op) {
  SmallVector<Operation *> found = {op};
  size_t budget = kMaxTokenUsers;
  for (size_t next = 0; next < found.size(); ++next) {
    Operation *current = found[next];
    for (Value token :
         isWait(current) ? SmallVector<Value>() : getTokens(current))
      for (Operation *user : token.getUsers()) {
        if (budget == 0)
          return found;
        --budget;
        bool depends = isWait(user) || isOneOf(user, {"async.execute"}) ||
                       isOneOf(user, {"async.add_to_group",
                                      "nvgpu.device_async_create_group"}) ||
                       user->getName().getDialectNamespace() == "gpu";
        if (isDmaStart(current))
          depends = isWait(user) && hasSameTag(current, user);
        if (depends && user->getBlock() == op->getBlock() &&
            current->isBeforeInBlock(user))
          found.push_back(user);
      }
  }
  return found;
}

bool Timeline::addIfAsynchronous(Operation *op) {
  if (!startsAsynchronously(op))
    return false;
  Operation *wait = nullptr;
  for (Operation *dependent : findDependents(op))
    if (isWait(dependent) && (!wait || dependent->isBeforeInBlock(wait)))
      wait = dependent;
  waits[op] = wait;
  return true;
}

bool Timeline::isAsynchronous(Operation *op) const {
  for (; op && !waits.empty(); op = op->getParentOp())
    if (waits.contains(op))
      return true;
  return false;
}

/// Returns the op of `block` by which `op` has finished, or null if none is
/// known.
Operation *Timeline::findEnd(Operation *op, Block *block) const {
  for (;; op = op->getParentOp()) {
    Operation *end = waits.lookup_or(op, op);
    if (!end || op->getBlock() == block)
      return end;
  }
}

bool Timeline::mayOutliveFunction(Operation *op) const {
  return !findEnd(op, nullptr);
}

static bool mayRunAgain(Operation *op) {
  for (; op->getBlock() && !isa<FunctionOpInterface>(op);
       op = op->getParentOp())
    if (!op->getParentRegion()->hasOneBlock() ||
        isa<LoopLikeOpInterface>(op->getParentOp()))
      return true;
  return false;
}

bool Timeline::mayOverlap(Operation *lhs, Operation *rhs) const {
  Operation *first = lhs, *second = nullptr;
  while (!(second = first->getBlock()->findAncestorOpInBlock(*rhs)))
    first = first->getParentOp();
  if (first != second && second->isBeforeInBlock(first)) {
    std::swap(first, second);
    std::swap(lhs, rhs);
  }
  if ((mayOutliveFunction(lhs) || mayOutliveFunction(rhs)) &&
      mayRunAgain(first))
    return true;
  if (lhs == rhs)
    return false;

  Operation *end = findEnd(lhs, first->getBlock());
  if (end && (first == second || !second->isBeforeInBlock(end)))
    return false;
  // A token orders what the op itself does, not what it leaves running.
  for (Operation *inner = lhs; inner != first; inner = inner->getParentOp())
    if (!waits.lookup_or(inner, inner))
      return true;
  return !waits.contains(first) ||
         !llvm::is_contained(findDependents(first), second);
}
