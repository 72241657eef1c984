//===- ExecutionOrder.cpp - Which op may run after which ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/ExecutionOrder.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

bool constmemref::mayRepeat(Region &region) {
  Operation *op = region.getParentOp();
  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  return !branch || isa<LoopLikeOpInterface>(op) ||
         branch.isRepetitiveRegion(region.getRegionNumber());
}

/// Orders two ops that are, or are nested in, the same op.
static bool mayRunAfterWithin(Operation *parent, Operation *op,
                              Operation *later) {
  if (op == parent)
    return later != parent;
  // Control flow takes its operands on entry. Other ops use them throughout.
  if (later == parent)
    return !isa<RegionBranchOpInterface>(parent);
  for (Region &region : parent->getRegions())
    if (region.findAncestorOpInRegion(*op) &&
        region.findAncestorOpInRegion(*later))
      return false;
  return !insideMutuallyExclusiveRegions(op, later);
}

bool constmemref::mayRunAfter(Operation *op, Operation *later, Value held) {
  Block *definition = held ? held.getParentBlock() : nullptr;
  for (Operation *from = op; from->getBlock(); from = from->getParentOp()) {
    Region *region = from->getParentRegion();
    Operation *to = region->findAncestorOpInRegion(*later);
    if (to && from->getBlock() == to->getBlock() &&
        (from == to ? mayRunAfterWithin(from, op, later)
                    : from->isBeforeInBlock(to)))
      return true;
    if (to && !region->hasOneBlock() && to->getBlock() != definition) {
      SmallPtrSet<Block *, 16> except;
      if (definition)
        except.insert(definition);
      if (from->getBlock()->isReachable(to->getBlock(), std::move(except)))
        return true;
    }
    if ((definition && region == definition->getParent()) ||
        region->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>())
      return false;
    if (to && mayRepeat(*region))
      return true;
  }
  return false;
}

bool constmemref::isAsynchronous(Operation *op) {
  if (isa<memref::DmaStartOp>(op))
    return true;
  StringRef name = op->getName().getStringRef();
  if (llvm::is_contained({"affine.dma_start", "omp.task", "omp.target"}, name))
    return true;
  // These dialects hand out a token to wait on.
  return llvm::any_of(op->getResultTypes(), [](Type type) {
    return llvm::is_contained({"async", "gpu", "mpi", "nvgpu"},
                              type.getDialect().getNamespace());
  });
}
