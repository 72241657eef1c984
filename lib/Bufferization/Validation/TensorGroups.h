//===- TensorGroups.h - An index of the uses of tensors -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A write can only harm a use whose tensor may have the same buffer, and is
// alive at the write. This index finds those few uses without a walk over the
// function:
//
//   %a = tensor.insert %x into %t[%i]     %t and %a form a *group*
//   %b = tensor.insert %y into %u[%i]     at this write, %t and %a are not
//   tensor.extract %t[%i]                 looked at: %u is in another group
//   tensor.extract %u[%i]                 this use is found
//
// The index may find too much, and never too little. `WriteCheck` decides.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORGROUPS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORGROUPS_H

#include "Bufferization/Validation/TensorGraph.h"

namespace mlir::constmemref {

/// The tensors of a graph, grouped by the links that no copy cuts.
class TensorGroups {
public:
  using Group = unsigned;

  /// A use that looks at contents, and the positions at which a write may
  /// change what it sees.
  using Read = std::pair<OpOperand *, Window>;
  using GetLifetime = function_ref<std::optional<Window>(OpOperand &)>;

  TensorGroups(const TensorGraph &graph, GetLifetime getLifetime);

  Group getGroup(Value tensor) const;

  /// Returns the group of `operand`, and then those that its links lead to.
  SmallVector<Group, 2> getLinkedGroups(OpOperand &operand) const;

  /// Records that `operand` has no copy, which makes its groups one.
  void addInPlace(OpOperand &operand);

  /// Returns a window that holds all reads and writes of `group`.
  Window getLifetime(Group group) const { return groups[group].lifetime; }

  /// Returns the tensors of `group` that may be read after `op` has started.
  SmallVector<Value> findAliveAt(Operation *op, Group group) const;

  /// Returns the reads of `tensor` whose lifetime does not end before `op`.
  ArrayRef<Read> getReadsEndingAfter(Value tensor, Operation *op) const;

  /// Returns those operands of `op` that are in `group`.
  SmallVector<OpOperand *> getOperandsOf(Operation *op, Group group) const;

  /// Returns the first `limit` writes in place to `group` within `window`.
  SmallVector<OpOperand *> findWrites(Group group, Window window,
                                      size_t limit) const;

private:
  struct Tensor {
    Value value;
    /// Sorted by the end of their lifetimes.
    SmallVector<Read, 1> reads = {};
    /// The first position at which one of them is alive.
    uint32_t start = UINT32_MAX;
  };

  /// Tensors are sorted by the length of their lifetime, rounded up to a power
  /// of two, and then by its end. So those of one length that are alive at a
  /// position stand close together.
  using TensorKey = std::tuple</*log2 of the length*/ unsigned,
                               /*end*/ uint32_t, /*index*/ unsigned>;
  /// Operands by the position of their op, and then by their number.
  using Operands = std::map<std::pair<uint32_t, unsigned>, OpOperand *>;

  struct Members {
    /// The group that this one has joined, or its own number.
    Group parent = 0;
    Window lifetime = {UINT32_MAX, 0};
    std::set<TensorKey> readTensors = {};
    Operands operands = {}, writes = {};
  };

  void add(Operands &operands, OpOperand &operand) const;
  void join(Group first, Group second);

  const TensorGraph &graph;
  /// Each tensor starts out in the group that has its index.
  DenseMap<Value, unsigned> indices;
  std::vector<Tensor> tensors;
  std::vector<Members> groups;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORGROUPS_H
