//===- LocalSlots.h - Which stores may a load see? ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A front end keeps a variable of memref type in a container of its own. A
// store there replaces what the slot held:
//
//   %variable = memref.alloca() : memref<memref<4xf32>>
//   memref.store %input, %variable[]
//   memref.store %copy, %variable[]
//   %m = memref.load %variable[]             is %copy, and never %input
//
// This is known only of a *local* container: an allocation whose contents
// only loads and stores touch, which one thread runs in order.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_REFINE_LOCALSLOTS_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_REFINE_LOCALSLOTS_H

#include "mlir/IR/Operation.h"

#include <map>

namespace mlir::constmemref {

/// The indices of a slot, or the path to a field.
using Position = SmallVector<int64_t, 2>;

/// Returns whether `op` loads or stores one element of a memref.
bool isElementAccess(Operation *op);

/// Returns the slot of such an op, if its indices are constants and no other
/// indices name the same element.
std::optional<Position> getConstantSlot(Operation *op);

/// The stores whose value a load may get.
struct ReachingStores {
  /// Unless the search is complete, the load may get the value of any store.
  enum Outcome : uint8_t { Complete, NotLocal, HitBound };
  Outcome outcome;
  SmallVector<Operation *> stores = {};
};

class LocalSlots {
public:
  ReachingStores findReachingStores(Operation *load, const Position &slot);

private:
  /// For each block, the ops that are or contain one of some stores, in order.
  using StoresByBlock = DenseMap<Block *, SmallVector<Operation *, 1>>;

  struct Container {
    bool isLocal = false;
    /// The stores to each constant slot.
    std::map<Position, StoresByBlock> stores;
    StoresByBlock storesToAnySlot;
  };

  static Container findStores(Value memref);

  DenseMap<Value, Container> containers;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_REFINE_LOCALSLOTS_H
