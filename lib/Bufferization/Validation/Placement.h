//===- Placement.h - Which tensors are copied -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Decides for each tensor operand whether its op works in place or on a copy.
// For one function:
//
//   1. If no write has an obstacle with all operands in place, that is it.
//   2. Otherwise all start out copied. From the last to the first, each copy
//      is dropped unless `WriteCheck` finds an obstacle nearby.
//   3. Each write that is in place is proved safe, or gets a copy after all.
//
// Only step 3 is needed for a right result. The others choose few copies.
//
// Functions are taken callees first, so that a call is judged by a summary of
// what its callee does in the end. In a cycle of calls the summaries start
// empty and only grow, as does the set of copies after the first visit.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_PLACEMENT_H
#define CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_PLACEMENT_H

#include "Bufferization/Validation/WriteCheck.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::constmemref {

/// Completes "copy needed: " in a function that an option has left out.
constexpr StringLiteral kNotAnalyzed = "its function was not analyzed";

/// Which tensor operands of one module are copied. The modules in it are left
/// out. It is invalid once an op with tensors changes.
class Placement {
public:
  /// In a function for which `mayWorkInPlace` is false, each write gets a copy,
  /// if that leaves a valid placement.
  Placement(Operation *module, const CallSummaries &calls,
            const bufferization::BufferizationOptions &options,
            std::function<bool(Operation *)> mayWorkInPlace)
      : mayWorkInPlace(std::move(mayWorkInPlace)), module(module), calls(calls),
        models(options) {}

  /// Settles the copies. Reports an error if one is needed where none can be.
  LogicalResult place();

  /// Returns the graph of each isolated op that has tensors.
  auto getGraphs() const {
    return llvm::make_pointee_range(llvm::make_second_range(graphs));
  }

  /// Returns the buffers and tensors of one of those ops, as they are placed.
  BufferGraph buildBufferGraph(const TensorGraph &graph) const;

  /// Returns whether a copy of `operand` can stand in for it.
  bool canCopy(OpOperand &operand) const;

  /// Marks `operand` as copied. After `place`, its contents must not be
  /// needed: such a copy reads nothing, so no other write becomes unsafe.
  void addCopy(OpOperand &operand, Obstacle reason);

  /// Returns the first writes to the buffer of `tensor`, or none unless each of
  /// them would do as well with a new buffer.
  SmallVector<OpOperand *> findOverwrites(Value tensor,
                                          const TensorGraph &graph) const;

  /// Returns why `operand`, which is copied, is.
  Obstacle getReason(OpOperand &operand) const { return reasons.at(&operand); }

  const std::function<bool(Operation *)> mayWorkInPlace;

private:
  TensorSummary &getSummary(func::FuncOp function);
  const TensorSummary *lookupCallee(Operation *op);
  void pinDestinations(const TensorGraph &graph);
  void copyEachWrite(const TensorGraph &graph);
  void chooseCopies(const TensorGraph &graph);
  void copyReturnedMemRefs(const TensorGraph &graph);
  OpOperand *addMissingCopies(const WriteCheck &check,
                              const TensorGraph &graph);
  FailureOr<bool> place(Operation *scope);

  Operation *module;
  const CallSummaries &calls;
  const bufferization::AnalysisState models;
  SymbolTableCollection symbols;
  llvm::MapVector<Operation *, std::unique_ptr<TensorGraph>> graphs;
  /// By function. Graphs hold pointers to the entries.
  std::map<Operation *, TensorSummary> summaries;
  DenseSet<OpOperand *> copied;
  /// The operands by which a write has to reach a memref of the program.
  DenseSet<OpOperand *> pinned;
  DenseMap<OpOperand *, Obstacle> reasons;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_PLACEMENT_H
