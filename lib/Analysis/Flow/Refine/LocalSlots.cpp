//===- LocalSlots.cpp - Which stores may a load see? ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Refine/LocalSlots.h"

#include "IR/Access/ControlFlow.h"
#include "IR/Access/Views.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The most steps back from one load. Past them, it may see any store.
constexpr size_t kMaxSteps = 256;

static bool isStore(Operation *op) {
  return isa<memref::StoreOp, affine::AffineStoreOp>(op);
}

bool constmemref::isElementAccess(Operation *op) {
  return isStore(op) || isa<LoadOp, memref::LoadOp, affine::AffineLoadOp>(op);
}

/// The operands are the value if there is one, the memref, and the indices.
static OpOperand &getMemRefOperand(Operation *access) {
  return access->getOpOperand(isStore(access) ? 1 : 0);
}

std::optional<Position> constmemref::getConstantSlot(Operation *op) {
  if (!isElementAccess(op))
    return std::nullopt;
  OpOperand &memref = getMemRefOperand(op);
  auto type = cast<MemRefType>(dropConst(memref.get().getType()));
  auto indices = getConstantIntValues(getAsOpFoldResult(
      op->getOperands().drop_front(memref.getOperandNumber() + 1)));
  if (!indices || !type.getLayout().isIdentity())
    return std::nullopt;
  auto map = op->getAttrOfType<AffineMapAttr>("map");
  if (!map || !isa<affine::AffineDialect>(op->getDialect()))
    return Position(indices->begin(), indices->end());

  Builder builder(op);
  SmallVector<Attribute> inputs, results;
  for (int64_t index : *indices)
    inputs.push_back(builder.getIndexAttr(index));
  Position slot;
  if (type.getRank() && failed(map.getValue().constantFold(inputs, results)))
    return std::nullopt;
  for (Attribute result : results)
    slot.push_back(cast<IntegerAttr>(result).getInt());
  return slot;
}

LocalSlots::Container LocalSlots::findStores(Value memref) {
  if (!isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
          memref.getDefiningOp()) ||
      mayBeGraphRegion(*memref.getParentRegion()))
    return Container();
  Container container;
  for (OpOperand &use : memref.getUses()) {
    Operation *user = use.getOwner();
    if (isa<memref::DeallocOp, memref::DimOp>(user))
      continue;
    if (!isElementAccess(user) || &use != &getMemRefOperand(user))
      return Container();
    StoresByBlock *stores = nullptr;
    if (std::optional<Position> slot = getConstantSlot(user); isStore(user))
      stores = slot ? &container.stores[*slot] : &container.storesToAnySlot;
    for (Operation *op = user;; op = op->getParentOp()) {
      if (op != user && !runsOnOwnThread(op))
        return Container();
      if (stores)
        (*stores)[op->getBlock()].push_back(op);
      if (op->getParentRegion() == memref.getParentRegion())
        break;
    }
  }

  auto sort = [](StoresByBlock &stores) {
    for (auto &ops : llvm::make_second_range(stores))
      llvm::sort(ops, [](Operation *lhs, Operation *rhs) {
        return lhs->isBeforeInBlock(rhs);
      });
  };
  llvm::for_each(llvm::make_second_range(container.stores), sort);
  sort(container.storesToAnySlot);
  container.isLocal = true;
  return container;
}

/// Returns the last of `ops` before `end`, or null. A null `end` is that of the
/// block.
static Operation *findLastBefore(ArrayRef<Operation *> ops, Operation *end) {
  const auto *it = llvm::partition_point(
      ops, [&](Operation *op) { return !end || op->isBeforeInBlock(end); });
  return it == ops.begin() ? nullptr : *std::prev(it);
}

ReachingStores LocalSlots::findReachingStores(Operation *load,
                                              const Position &slot) {
  Value memref = getMemRefOperand(load).get();
  auto [it, isNew] = containers.try_emplace(memref);
  Container &container = it->second;
  if (isNew)
    container = findStores(memref);
  if (!container.isLocal)
    return {ReachingStores::NotLocal};
  StoresByBlock &toSlot = container.stores[slot];

  // Each point is an op to search backwards from, or null for the block's end.
  SetVector<std::pair<Block *, Operation *>> points;
  auto searchBefore = [&](Operation *op) {
    points.insert({op->getBlock(), op});
  };
  auto searchExitsOf = [&](Operation *op) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (block.hasNoSuccessors())
          points.insert({&block, nullptr});
  };

  SmallVector<Operation *> stores;
  searchBefore(load);
  for (size_t next = 0; next < points.size(); ++next) {
    if (next == kMaxSteps)
      return {ReachingStores::HitBound};
    auto [block, end] = points[next];
    Operation *toThisSlot = findLastBefore(toSlot[block], end);
    Operation *toAnySlot =
        findLastBefore(container.storesToAnySlot[block], end);
    bool overwritesSlot =
        toThisSlot && !(toAnySlot && toThisSlot->isBeforeInBlock(toAnySlot));
    // The last store before the point, or the last op that holds one.
    Operation *op = overwritesSlot ? toThisSlot : toAnySlot;

    if (op && isStore(op)) {
      stores.push_back(op);
      if (!overwritesSlot)
        searchBefore(op);
    } else if (op) {
      // A loop may run no time at all, and a branch may have no `else`.
      searchExitsOf(op);
      if (isa<LoopLikeOpInterface>(op) ||
          llvm::any_of(op->getRegions(), std::mem_fn(&Region::empty)))
        searchBefore(op);
    } else if (block == memref.getParentBlock()) {
      continue; // Nothing is stored before the allocation.
    } else if (!block->isEntryBlock()) {
      for (Block *predecessor : block->getPredecessors())
        points.insert({predecessor, nullptr});
    } else if (block->getParent() != memref.getParentRegion()) {
      searchBefore(block->getParentOp());
      if (isa<LoopLikeOpInterface>(block->getParentOp()))
        searchExitsOf(block->getParentOp());
    }
  }
  return {ReachingStores::Complete, stores};
}
