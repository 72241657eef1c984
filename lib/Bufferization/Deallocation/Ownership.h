//===- Ownership.h - Which block owns which buffer ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The two `addOwnership` functions end each block with a
// `bufferization.dealloc` of the buffers that the block may own. PlaceFrees.h
// turns those into frees.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_OWNERSHIP_H
#define CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_OWNERSHIP_H

#include "Bufferization/Deallocation/Manageable.h"

namespace mlir::constmemref {

/// The buffers of one function, as they are before any function is changed.
struct OwnershipPlan {
  OwnershipPlan(const BufferGraph &graph, ManagedBuffers managed,
                bool mayCopyConstants);

  /// An allocation or the result of a call. The function owns it if
  /// `isManaged`, and it is none of `aliasedOperands` at run time.
  struct Root {
    Value value;
    bool isManaged;
    SmallVector<Value> aliasedOperands;
  };

  Operation *function;
  ManagedBuffers managed;
  SmallVector<Root, 0> roots;
  /// If a const view may keep a buffer alive in another block, all const
  /// values.
  SmallVector<Value> constValues;
  /// For each result: it may be new or a constant, so the constant is copied.
  SmallVector<bool> copiesConstant;
  /// The returns that get `const.allow` for that.
  SmallVector<Operation *> waived;

  /// Returns whether the function may have to free or to copy anything.
  bool isNeeded() const;

  /// Returns whether `addOwnershipWithinBlocks` is not enough.
  bool crossesBlocks() const {
    return managed.outliveBlocks || llvm::is_contained(copiesConstant, true);
  }
};

/// Lets each block own the buffers that it defines.
void addOwnershipWithinBlocks(const OwnershipPlan &plan);

/// Returns an op in `function` that `addOwnershipAcrossBlocks` cannot deal
/// with.
Operation *findUnsupportedOp(Operation *function);

/// Runs upstream's ownership-based deallocation, which passes ownership from
/// block to block.
LogicalResult addOwnershipAcrossBlocks(const OwnershipPlan &plan,
                                       SymbolTableCollection &symbolTables);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_DEALLOCATION_OWNERSHIP_H
