//===- MLIRVersion.h - What differs between MLIR 21 and 22 ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No other source file tests the version. Once MLIR 21 is dropped, each use of
// a name below can take the first branch of its definition.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SUPPORT_MLIRVERSION_H
#define CONSTMEMREF_LIB_SUPPORT_MLIRVERSION_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/TargetParser/Triple.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Support/DebugLog.h"
#else
#define LDBG() llvm::nulls()
#endif

namespace mlir::constmemref {

/// In MLIR 21, a pass instrumentation can fail a pass only before it runs.
constexpr bool kCanFailAfterPass = LLVM_VERSION_MAJOR >= 22;

/// In MLIR 21, an `emitc.expression` has no operands.
constexpr bool kExpressionsTakeOperands = LLVM_VERSION_MAJOR >= 22;

// MLIR 21 has no `create` for the constants of one type.

inline Value createIndex(OpBuilder &builder, Location loc, int64_t value) {
  return arith::ConstantOp::create(builder, loc, builder.getIndexAttr(value));
}

inline Value createFlag(OpBuilder &builder, Location loc, bool value) {
  return arith::ConstantOp::create(builder, loc, builder.getBoolAttr(value));
}

/// MLIR 21 has no `ub.unreachable`.
inline bool isUnreachableOp(Operation *op) {
  return op->getName().getStringRef() == "ub.unreachable";
}

/// The values that each operand is passed on to.
using ForwardedOperands = DenseMap<OpOperand *, SmallVector<Value>>;

#if LLVM_VERSION_MAJOR >= 22

using DistinctObjectsOp = memref::DistinctObjectsOp;

/// Returns what `op` forwards into its regions or, as a terminator, out of one.
inline ForwardedOperands getForwardedByRegions(Operation *op) {
  ForwardedOperands edges;
  if (auto branch = dyn_cast<RegionBranchOpInterface>(op))
    branch.getSuccessorOperandInputMapping(edges, RegionBranchPoint::parent());
  else if (auto exit = dyn_cast<RegionBranchTerminatorOpInterface>(op))
    if (auto parent = dyn_cast<RegionBranchOpInterface>(op->getParentOp()))
      parent.getSuccessorOperandInputMapping(edges, RegionBranchPoint(exit));
  return edges;
}

inline Value getViewDest(ViewLikeOpInterface view) {
  return view.getViewDest();
}

/// Returns `op` as One-Shot's functions for a module take it.
inline Operation *asOneShotModule(Operation *op) { return op; }

/// Returns nothing if the default data layout of `triple` is not known.
inline std::optional<std::string> getDataLayout(const llvm::Triple &triple) {
  return triple.computeDataLayout();
}

/// Builds the run-time checks of `op`. `describe` gives the text of each
/// message; MLIR 21 ignores it.
template <typename OpT, typename Describe>
void generateChecks(OpT op, OpBuilder &builder, Location loc,
                    Describe describe) {
  op.generateRuntimeVerification(builder, loc, describe);
}

inline void addClampExpansion(OpPassManager &pm) {
  math::MathExpandOpsPassOptions options;
  options.opMnemonics = {"clampf"};
  pm.addPass(math::createMathExpandOpsPass(options));
}

inline void populateClampAndExp2Patterns(RewritePatternSet &patterns) {
  math::populateExpansionPatterns(patterns, {"clampf", "exp2"});
}

#else

/// MLIR 21 has no `memref.distinct_objects`. The alias is used only to drop
/// hints for SPIR-V, so another hint op can stand in.
using DistinctObjectsOp = memref::AssumeAlignmentOp;

inline ForwardedOperands getForwardedByRegions(Operation *op) {
  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  auto exit = dyn_cast<RegionBranchTerminatorOpInterface>(op);
  SmallVector<RegionSuccessor> successors;
  if (branch)
    branch.getSuccessorRegions(RegionBranchPoint::parent(), successors);
  else if (exit)
    if (auto parent = dyn_cast<RegionBranchOpInterface>(op->getParentOp()))
      parent.getSuccessorRegions(op->getParentRegion(), successors);

  ForwardedOperands edges;
  for (const RegionSuccessor &successor : successors) {
    OperandRange operands = branch ? branch.getEntrySuccessorOperands(successor)
                                   : exit.getSuccessorOperands(successor);
    for (auto [operand, input] :
         llvm::zip(MutableArrayRef(operands.getBase(), operands.size()),
                   successor.getSuccessorInputs()))
      edges[&operand].push_back(input);
  }
  return edges;
}

inline Value getViewDest(ViewLikeOpInterface view) {
  return view->getResult(0);
}

inline ModuleOp asOneShotModule(Operation *op) { return ModuleOp(op); }

inline std::optional<std::string> getDataLayout(const llvm::Triple &) {
  return std::nullopt;
}

template <typename OpT, typename Describe>
void generateChecks(OpT op, OpBuilder &builder, Location loc, Describe) {
  op.generateRuntimeVerification(builder, loc);
}

// There is no `math.clampf`.

inline void addClampExpansion(OpPassManager &) {}

inline void populateClampAndExp2Patterns(RewritePatternSet &patterns) {
  populateExpandExp2FPattern(patterns);
}

#endif

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SUPPORT_MLIRVERSION_H
