//===- OneShotBugs.cpp - Around One-Shot Bufferize ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Workarounds/Workarounds.h"

#include "Bufferization/Scaffold.h"
#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::BufferizationState;
using bufferization::OneShotBufferizationOptions;

namespace {
/// Decides as a plain `AnalysisState` does, with the type that upstream
/// assumes.
struct NoAnalysis : bufferization::OneShotAnalysisState {
  using OneShotAnalysisState::OneShotAnalysisState;

  bool isInPlace(OpOperand &operand) const override {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call)
    return AnalysisState::isInPlace(operand);
  }
  bool areEquivalentBufferizedValues(Value, Value) const override {
    return false;
  }
  bool areAliasingBufferizedValues(Value, Value) const override { return true; }
};
} // namespace

LogicalResult
constmemref::copyBeforeEachWrite(Operation *op,
                                 OneShotBufferizationOptions options,
                                 const BufferizationState &state) {
  options.copyBeforeWrite = true;
  return bufferization::insertTensorCopies(op, NoAnalysis(op, options), state);
}

void constmemref::defineBlockArguments(ModuleOp module) {
  module.walk([](Block *block) {
    if (block->getParent()->hasOneBlock())
      return;
    auto builder = OpBuilder::atBlockBegin(block);
    for (Value argument : block->getArguments()) {
      if (!isa<TensorType>(argument.getType()))
        continue;
      Operation *define = scaffold::DefineOp::create(
          builder, argument.getLoc(), argument.getType(), argument);
      argument.replaceAllUsesExcept(define->getResult(0), define);
    }
  });
}

void constmemref::adaptRecursiveCalls(ModuleOp module) {
  SymbolTableCollection symbolTables;
  module.walk([&](func::CallOp call) {
    auto callee = symbolTables.lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    OpBuilder builder(call);
    builder.setInsertionPointAfter(call);
    for (auto [result, type] :
         llvm::zip_equal(call.getResults(), callee.getResultTypes())) {
      Type general = result.getType();
      if (general == type)
        continue;
      result.setType(type);
      auto cast =
          memref::CastOp::create(builder, call.getLoc(), general, result);
      result.replaceAllUsesExcept(cast, cast);
    }
  });
}

void constmemref::eraseNeedlessLayoutCopies(ArrayRef<memref::CopyOp> copies) {
  for (memref::CopyOp copy : copies) {
    auto cast = copy.getSource().getDefiningOp<memref::CastOp>();
    auto alloc = copy.getTarget().getDefiningOp<memref::AllocOp>();
    if (!cast || !alloc || cast.getSource().getType() != alloc.getType())
      continue;
    copy.erase();
    alloc.replaceAllUsesWith(cast.getSource());
    alloc.erase();
  }
}

void constmemref::eraseSelfCopies(ModuleOp module) {
  module.walk([](memref::CopyOp copy) {
    auto source = copy.getSource().getDefiningOp<memref::SubViewOp>();
    auto target = copy.getTarget().getDefiningOp<memref::SubViewOp>();
    if (copy.getSource() != copy.getTarget() &&
        !(source && target &&
          OperationEquivalence::isEquivalentTo(
              source, target, OperationEquivalence::IgnoreLocations)))
      return;
    copy.erase();
    if (target && target.use_empty())
      target.erase();
  });
}
