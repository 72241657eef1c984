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
// Before One-Shot's rewrite
//===----------------------------------------------------------------------===//

/// One-Shot's analysis recurses without end on some loops of branches, and
/// takes cubic time on a chain of updates through clones. This returns each
/// isolated op in which a branch has a tensor operand, or which has a
/// `const_scaffold.update`. Those are kept from the analysis.
SetVector<Operation *> findScopesToKeepFromAnalysis(Operation *module);

/// One-Shot has no model of `linalg.pack` and `linalg.unpack`. This lowers them
/// to padding, reshapes and transposes, and reports an error where it cannot.
LogicalResult lowerPacking(Operation *module,
                           const bufferization::BufferizationOptions &options);

/// To infer the layout of a result, One-Shot drops a cast before the return,
/// even one that made a size static. Callers then build invalid ops on the
/// result. So this casts each tensor result of a call to the type that it has
/// already.
void keepShapesOfCallResults(
    Operation *module, const bufferization::BufferizationOptions &options);

/// One-Shot removes `bufferization.writable` from one argument at a time, which
/// takes quadratic memory. This removes it first.
void dropWritableAttributes(Operation *module);

/// One-Shot takes an `scf.execute_region` only with exactly one `scf.yield`.
/// This sends all to one, and reports an error if there is none.
LogicalResult mergeYields(Operation *module,
                          const bufferization::BufferizationOptions &options);

/// One-Shot puts the global for a constant into the nearest `builtin.module`,
/// where an op in a `gpu.module` cannot name it. This makes those globals
/// first.
void makeGlobalsForConstants(
    Operation *module, const bufferization::BufferizationOptions &options);

/// Returns whether `bufferizeBlockArguments` takes the arguments of `block`.
bool areBranchesBufferized(Block *block,
                           const bufferization::BufferizationOptions &options);

/// One-Shot does not know `cf.switch`, fails on a branch with one successor
/// twice, and recurses without end to find the types in some loops of branches.
/// So once all copies are ops, this makes the branches pass buffers.
LogicalResult
bufferizeBlockArguments(Operation *module,
                        const bufferization::BufferizationOptions &options,
                        const bufferization::BufferizationState &state);

/// To pass a tensor in another memory space, One-Shot allocates a buffer of the
/// parameter's type, which is invalid if that type has a dynamic layout. This
/// allocates a dense buffer instead, and casts it.
FailureOr<Value>
allocateForLayout(OpBuilder &builder, Location loc, MemRefType type,
                  ValueRange sizes,
                  const bufferization::BufferizationOptions &options);

//===----------------------------------------------------------------------===//
// After One-Shot
//===----------------------------------------------------------------------===//

/// One-Shot infers the layout of a result only after the calls in a cycle have
/// been given a more general one. This makes the calls match their callees.
void adaptRecursiveCalls(Operation *module);

/// One-Shot copies an argument whose layout it does not know yet, as happens in
/// a loop that yields a new buffer. This erases those of `copies` for which the
/// layout turned out to be right.
void eraseNeedlessLayoutCopies(ArrayRef<memref::CopyOp> copies);

/// One-Shot leaves a copy of a slice onto itself for later passes to remove.
void eraseSelfCopies(Operation *module);

//===----------------------------------------------------------------------===//
// Around ownership-based deallocation
//===----------------------------------------------------------------------===//

/// Deallocation knows no branch with more than two successors. This turns each
/// `cf.switch` into a chain of `cf.cond_br`.
void expandSwitches(Operation *function);

/// Deallocation refuses a loop of branches, though its rules hold for one. And
/// it looks for such loops by walking every path, which takes exponential time.
/// So this makes the blocks a tree: each further branch into a block goes to a
/// stand-in, which goes nowhere. Returns the pairs of stand-in and target.
SmallVector<std::pair<Block *, Block *>> cutJoins(Operation *function);

/// Takes back `cutJoins`.
void restoreJoins(ArrayRef<std::pair<Block *, Block *>> standIns);

/// Deallocation refuses any op with unknown effects, such as `async.await`. One
/// that is given no buffer cannot free one, so this swaps each such op for a
/// stand-in, and returns the pairs of stand-in and original.
SmallVector<std::pair<Operation *, Operation *>>
hideUnknownEffects(Operation *function);

/// Returns whether `hideUnknownEffects` can do so for `op`.
bool canHideUnknownEffects(Operation *op);

/// Takes back `hideUnknownEffects`.
void restoreUnknownEffects(
    ArrayRef<std::pair<Operation *, Operation *>> standIns);

/// Returns whether `use` is in a later block of the region that defines it.
bool isInLaterBlock(OpOperand &use);

/// Deallocation rebuilds ops with regions, and then looks up their old results
/// among those that outlive a block. So what outlives it gets another name, by
/// a cast that folds away afterwards.
void renameResultsAcrossBlocks(Operation *function);

/// Deallocation loses track of a memref that a branch passes on, and that is
/// also used later under its own name. This gives what is passed another name.
void renameBranchOperands(Operation *function);

/// Deallocation appends ownership flags to an `affine.for`, but to none of its
/// groups of operands. This puts them into the last.
void repairAffineLoops(Operation *function);

/// The lowering of `bufferization.clone` allocates densely, whatever the type.
/// This replaces each that has another layout by an allocation and a copy.
LogicalResult expandStridedClones(ModuleOp module);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_WORKAROUNDS_WORKAROUNDS_H
