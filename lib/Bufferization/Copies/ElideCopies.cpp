//===- ElideCopies.cpp - The --const-elide-copies pass --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Removes a defensive copy that nobody can tell from its source:
//
//   %copy = memref.alloc()
//   memref.copy %m, %copy
//   %x = memref.load %copy[%i]      =>      %x = memref.load %m[%i]
//   memref.dealloc %copy
//
// The first two ops are a `const.clone` in other words. So this pass makes them
// one, and lets clone elision decide. If the clone stays, they come back as
// they were.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Copies/Alignment.h"
#include "Bufferization/Copies/ElideClones.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTELIDECOPIESPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

/// Returns the allocation that `copy` fills, if no other use comes before.
static memref::AllocOp findFilledAllocation(memref::CopyOp copy) {
  auto alloc = copy.getTarget().getDefiningOp<memref::AllocOp>();
  Block *block = copy->getBlock();
  if (!alloc || alloc->getBlock() != block || copy.getSource() == alloc ||
      !alloc.getType().getLayout().isIdentity() ||
      !isa<MemRefType>(copy.getSource().getType()) ||
      isa<ConstMemRefType>(alloc.getType().getElementType()))
    return nullptr;
  bool isFirstUse = llvm::none_of(alloc->getUsers(), [&](Operation *user) {
    Operation *ancestor = block->findAncestorOpInBlock(*user);
    return ancestor && ancestor->isBeforeInBlock(copy);
  });
  return isFirstUse ? alloc : nullptr;
}

namespace {
/// The stock ops that a clone stands in for.
struct StockCopy {
  memref::AllocOp alloc;
  /// It is out of its block while the clone exists.
  OwningOpRef<memref::CopyOp> copy;
};
} // namespace

static CloneOp replaceWithClone(memref::AllocOp alloc, memref::CopyOp copy) {
  OpBuilder builder(copy);
  Value view = CastOp::create(builder, copy.getLoc(), copy.getSource());
  auto clone = CloneOp::create(builder, copy.getLoc(), alloc.getType(), view);
  clone->setDiscardableAttrs(alloc->getDiscardableAttrDictionary());
  alloc.replaceAllUsesWith(clone.getResult());
  copy->remove();
  copy->dropAllReferences();
  return clone;
}

static void restore(CloneOp clone, StockCopy &stock) {
  auto view = clone.getSource().getDefiningOp<CastOp>();
  stock.copy.get()->setOperands({view.getSource(), stock.alloc});
  OpBuilder(clone).insert(stock.copy.release());
  clone.replaceAllUsesWith(stock.alloc.getResult());
  clone.erase();
  view.erase();
}

/// Returns how many copies it has removed.
static unsigned elideCopies(Operation *root) {
  SmallVector<std::pair<memref::AllocOp, memref::CopyOp>> candidates;
  root->walk([&](memref::CopyOp copy) {
    if (memref::AllocOp alloc = findFilledAllocation(copy))
      candidates.emplace_back(alloc, copy);
  });
  if (candidates.empty())
    return 0;
  {
    FlowAnalysis flow(root);
    AlignmentCheck alignment(flow, candidates);
    llvm::erase_if(candidates, [&](auto &candidate) {
      auto [alloc, copy] = candidate;
      auto source = cast<MemRefType>(copy.getSource().getType());
      return source.getMemorySpace() != alloc.getType().getMemorySpace() ||
             alignment.mayNeedCopy(alloc, copy.getSource());
    });
  }

  llvm::MapVector<Operation *, StockCopy> clones;
  for (auto [alloc, copy] : candidates)
    clones[replaceWithClone(alloc, copy)] = {alloc, copy};
  SmallVector<Operation *> kept;
  elideClones(
      root, [&](Operation *clone, Obstacle) { kept.push_back(clone); },
      [&](Operation *clone) { return clones.contains(clone); });
  for (Operation *clone : kept)
    restore(cast<CloneOp>(clone), clones[clone]);
  // `restore` has released the copy of each clone that stays. One that is still
  // held was elided, so its allocation is dead.
  for (StockCopy &stock : llvm::make_second_range(clones))
    if (stock.copy)
      stock.alloc.erase();
  return clones.size() - kept.size();
}

namespace {
struct ElideCopiesPass
    : constmemref::impl::ConstElideCopiesPassBase<ElideCopiesPass> {
  void runOnOperation() override { numRemoved += elideCopies(getOperation()); }
};
} // namespace
