//===- TensorGraph.h - Which tensors share a buffer -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tensors of one function, linked as if every op worked in place. A copy is
// a mark on an operand, which cuts the links that start there:
//
//   %a = tensor.insert %x into %t[%i]      %t ─► %a
//   %b = tensor.insert %y into %t[%i]      %t    %b, if that operand is copied
//
// So copies can be tried and taken back without a change to the IR.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORGRAPH_H
#define CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORGRAPH_H

#include "Analysis/Order/OpPositions.h"
#include "Bufferization/Validation/TensorUse.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::constmemref {

/// Returns the summary of what a call runs, or null for any other op.
using LookupCallee = std::function<const TensorSummary *(Operation *)>;

class TensorGraph {
public:
  /// `scope` is an isolated op without unreachable blocks. The set of `copied`
  /// operands is the caller's, and may change between queries.
  TensorGraph(Operation *scope, const bufferization::AnalysisState &models,
              LookupCallee lookupCallee, const DenseSet<OpOperand *> &copied);

  Operation *getScope() const { return scope; }

  auto getTensors() const { return llvm::make_first_range(linksInto); }

  /// Returns all tensor operands. Those that run first come first.
  auto getOperands() const { return llvm::make_first_range(uses); }
  const TensorUse &getUse(OpOperand &operand) const {
    assert(uses.contains(&operand) && "no tensor operand of this scope");
    return uses.find(&operand)->second;
  }
  bool isCopied(OpOperand &operand) const { return copied.contains(&operand); }
  const TensorSummary *getCallee(Operation *op) const {
    return lookupCallee(op);
  }

  /// Returns the links into `value` that no copy cuts.
  SmallVector<const TensorLink *, 2> getLinksInto(Value value) const;

  /// If `value` is a result of a call, returns the other results of that call
  /// that may share its buffer.
  SmallVector<Value> getSharingResults(Value value) const;

  /// Returns `values`, and all tensors that they may have their buffers from.
  SetVector<Value> findSources(ArrayRef<Value> values) const;

  /// Returns whether the op of `operand`, or a later one, depends on what the
  /// operand holds. Nothing depends on what an empty tensor holds.
  bool needsContents(OpOperand &operand) const {
    return initialized.contains(operand.get()) && looksAtContents(operand);
  }

  /// Returns whether the op would write the buffer of `operand`, if that were
  /// not copied. A loop does if its body writes what it carries.
  bool writes(OpOperand &operand) const;

  /// Returns whether `value` is itself read-only, as a constant is. Its sources
  /// are not considered.
  bool isReadOnlyRoot(Value value) const { return readOnly.contains(value); }

  /// Orders values so that of two which exist at one point, the one that was
  /// defined later has the higher position. Those defined together are equal.
  uint32_t getPosition(Value value) const;

  /// Returns the position of the results of `op`.
  uint32_t getPosition(Operation *op) const { return positions.lookup(op); }

  /// Returns a window that holds each op from which control may reach `use`
  /// while its value stays the same. That value may also be a memref.
  Window getLifetime(OpOperand &use) const;

private:
  void findLoopsOfBlocks(ArrayRef<Block *> blocks);
  void add(Region &region);
  void add(Operation *op);
  bool isWritable(Value value) const;
  bool looksAtContents(OpOperand &operand) const;
  void findNeeded();
  void findInitialized();

  Operation *scope;
  const bufferization::AnalysisState &models;
  LookupCallee lookupCallee;
  const DenseSet<OpOperand *> &copied;

  llvm::MapVector<OpOperand *, TensorUse> uses;
  llvm::MapVector<Value, SmallVector<const TensorLink *, 1>> linksInto;
  DenseMap<llvm::PointerUnion<Operation *, Block *>, uint32_t> positions;
  /// For each block, the last position from which branches may lead back to it.
  DenseMap<Block *, uint32_t> loopEnds;
  /// The tensors whose contents may be looked at, and those that may have any.
  SetVector<Value> needed, initialized;
  DenseSet<Value> readOnly;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORGRAPH_H
