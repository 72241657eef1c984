//===- Workarounds.h - Bugs of upstream -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each of these makes up for a bug in MLIR 22. test/Bufferization/Workarounds
// shows each bug on stock MLIR, so a test fails once its workaround can go.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_WORKAROUNDS_WORKAROUNDS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_WORKAROUNDS_WORKAROUNDS_H

#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::constmemref {

//===----------------------------------------------------------------------===//
// Before One-Shot
//===----------------------------------------------------------------------===//

/// Gives a loop that yields a `tensor.empty` from outside one of its own, where
/// One-Shot would copy the shared one in each iteration.
void sinkEmptyTensors(ModuleOp module,
                      const bufferization::BufferizationOptions &options);

/// One-Shot sees no conflict between a read of a block argument and a write in
/// a later block. It does if an op has defined the tensor, so this adds one.
void defineBlockArguments(ModuleOp module);

/// Copies before each write in `op`. Upstream does that with a plain
/// `AnalysisState`, which its model of `func.call` then reads as if it were a
/// `OneShotAnalysisState`.
LogicalResult
copyBeforeEachWrite(Operation *op,
                    bufferization::OneShotBufferizationOptions options,
                    const bufferization::BufferizationState &state);

//===----------------------------------------------------------------------===//
// After One-Shot
//===----------------------------------------------------------------------===//

/// One-Shot infers the layout of a result only after the calls in a cycle have
/// been given a more general one. This makes the calls match their callees.
void adaptRecursiveCalls(ModuleOp module);

/// One-Shot copies an argument whose layout it does not know yet, as happens in
/// a loop that yields a new buffer. This erases those of `copies` for which the
/// layout turned out to be right.
void eraseNeedlessLayoutCopies(ArrayRef<memref::CopyOp> copies);

/// One-Shot leaves a copy of a slice onto itself for later passes to remove.
void eraseSelfCopies(ModuleOp module);

//===----------------------------------------------------------------------===//
// Around ownership-based deallocation
//===----------------------------------------------------------------------===//

/// Deallocation knows no branch with more than two successors. This turns each
/// `cf.switch` into a chain of `cf.cond_br`.
void expandSwitches(Operation *function);

/// Returns whether `use` is in a later block of the region that defines it.
bool isInLaterBlock(OpOperand &use);

/// Deallocation rebuilds ops with regions, and then looks up their old results
/// among those that outlive a block. So what outlives it gets another name, by
/// a cast that folds away afterwards.
void renameResultsAcrossBlocks(Operation *function);

/// Deallocation appends ownership flags to an `affine.for`, but to none of its
/// groups of operands. This puts them into the last.
void repairAffineLoops(Operation *function);

/// The lowering of `bufferization.clone` allocates densely, whatever the type.
/// This replaces each that has another layout by an allocation and a copy.
LogicalResult expandStridedClones(ModuleOp module);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_WORKAROUNDS_WORKAROUNDS_H
