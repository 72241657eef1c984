//===- Placement.h - Proving One-Shot's decisions -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One-Shot decides for each tensor operand whether it is used in place. This
// takes those decisions as a first guess, and keeps only what it can prove:
//
//   in place, and `WriteCheck` finds an obstacle      a copy is added
//   copied, and it finds none without the copy        the copy goes
//
// Functions are taken callees first, so that a call is judged by a summary of
// what its callee does in the end. In a cycle of calls the summaries start
// empty and only grow, as does the set of copies after the first visit.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_PLACEMENT_H
#define CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_PLACEMENT_H

#include "Bufferization/Validation/WriteCheck.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::constmemref {

/// Completes "copy needed: " in a function that One-Shot was not asked about.
constexpr StringLiteral kNotAnalyzed = "its function was not analyzed";

/// Which tensor operands of one module are copied. The modules in it are left
/// out. It is invalid once an op with tensors changes.
class Placement {
public:
  /// Each write in an isolated op gets a copy unless `mayWorkInPlace`. Where
  /// that is true but `analysis` has not seen the op, all operands start out
  /// copied, and each copy that is provably needless is then dropped.
  Placement(Operation *module, const CallSummaries &calls,
            const bufferization::OneShotAnalysisState &analysis,
            std::function<bool(Operation *)> mayWorkInPlace)
      : mayWorkInPlace(std::move(mayWorkInPlace)), module(module), calls(calls),
        analysis(analysis) {}

  /// Settles the copies. Reports an error if one is needed where none can be.
  LogicalResult validate();

  /// Returns the graph of each isolated op that has tensors.
  auto getGraphs() const {
    return llvm::make_pointee_range(llvm::make_second_range(graphs));
  }

  /// Returns the buffers and tensors of one of those ops, as they are placed.
  BufferGraph buildBufferGraph(const TensorGraph &graph) const;

  /// Returns whether a copy of `operand` can stand in for it.
  bool canCopy(OpOperand &operand) const;

  /// Marks `operand` as copied. After `validate`, its contents must not be
  /// needed: such a copy reads nothing, so no other write becomes unsafe.
  void addCopy(OpOperand &operand, Obstacle reason);

  /// Returns why `operand`, which is copied, is.
  Obstacle getReason(OpOperand &operand) const { return reasons.at(&operand); }

  const std::function<bool(Operation *)> mayWorkInPlace;

private:
  TensorSummary &getSummary(func::FuncOp function);
  const TensorSummary *lookupCallee(Operation *op);
  void takeDecisions(const TensorGraph &graph);
  void pinDestinations(const TensorGraph &graph);
  void addMissingCopies(const TensorGraph &graph);
  OpOperand *findUnsafeWrite(const TensorGraph &graph) const;
  void dropNeedlessCopies(const TensorGraph &graph);
  LogicalResult validate(Operation *scope);

  Operation *module;
  const CallSummaries &calls;
  const bufferization::OneShotAnalysisState &analysis;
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
