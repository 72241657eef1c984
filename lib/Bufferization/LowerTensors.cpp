//===- LowerTensors.cpp - The first half of --const-to-llvm ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Verifies, bufferizes and deallocates. Each step is skipped if the module has
// nothing for it to do, which shows only when the pipeline runs. So this is a
// pass.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/Checker.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "IR/Access/DataFlow.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTLOWERTENSORSPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

/// Returns the types of the values that `op` defines or, as a function, takes.
static SmallVector<Type> getDefinedTypes(Operation *op) {
  SmallVector<Type> types(op->getResultTypes());
  if (auto function = dyn_cast<FunctionOpInterface>(op)) {
    llvm::append_range(types, function.getArgumentTypes());
    llvm::append_range(types, function.getResultTypes());
  }
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(types, block.getArgumentTypes());
  return types;
}

/// Returns whether `module` has tensors. Reports an error if one is sparse.
static FailureOr<bool> hasDenseTensors(ModuleOp module) {
  bool found = false;
  WalkResult result = module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (Type type : getDefinedTypes(op)) {
      auto tensor = dyn_cast<TensorType>(type);
      found |= !!tensor;
      if (!tensor || !isSparseTensor(tensor))
        continue;
      emitError(op->getLoc())
          << "cannot lower a tensor with a sparse encoding; "
             "run the sparsifier first";
      return WalkResult::interrupt();
    }
    return WalkResult::advance();
  });
  if (result.wasInterrupted())
    return failure();
  return found;
}

/// Returns whether a function in `module` may come to own a buffer, or may hand
/// one to its caller.
static bool mayOwnBuffers(ModuleOp module) {
  WalkResult result = module.walk([](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    TypeRange types = function ? TypeRange(function.getResultTypes())
                               : TypeRange(op->getResults());
    bool isNew = llvm::any_of(types, llvm::IsaPred<BaseMemRefType>) &&
                 (function || isa<CallOpInterface>(op) ||
                  hasEffect<MemoryEffects::Allocate>(op));
    return isNew ? WalkResult::interrupt() : WalkResult::advance();
  });
  return result.wasInterrupted();
}

namespace {
struct LowerTensorsPass
    : constmemref::impl::ConstLowerTensorsPassBase<LowerTensorsPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    createConvertElementwiseToLinalgPass()->getDependentDialects(registry);
    createConstBufferizePass()->getDependentDialects(registry);
    createConstDeallocatePass()->getDependentDialects(registry);
  }

  void runOnOperation() override {
    if (failed(lower(getOperation())))
      signalPassFailure();
  }

private:
  LogicalResult lower(ModuleOp module);
};
} // namespace

LogicalResult LowerTensorsPass::lower(ModuleOp module) {
  auto reject = [&](const Twine &message) -> LogicalResult {
    return emitError(module.getLoc(), message);
  };
  if (!llvm::is_contained({"auto", "true", "false"}, StringRef(deallocate)))
    return reject("'deallocate' must be 'true', 'false' or 'auto'");
  std::unique_ptr<Pass> bufferize = createConstBufferizePass();
  if (failed(bufferize->initializeOptions(bufferizeOptions, reject)))
    return failure();
  FailureOr<bool> hasTensors = hasDenseTensors(module);
  if (failed(hasTensors))
    return failure();

  OpPassManager pipeline(ModuleOp::getOperationName());
  if (*hasTensors) {
    // What the rules say about views cannot be checked once they are gone.
    pipeline.addPass(createConstVerifyPass());
    pipeline.addPass(createConvertElementwiseToLinalgPass());
    pipeline.addPass(std::move(bufferize));
  }
  if (deallocate != "false" && (*hasTensors || mayOwnBuffers(module))) {
    // Deallocation could hide an error. Warnings are left to erasure.
    if (!*hasTensors) {
      FailureOr<std::vector<Finding>> findings = checkProgram(module);
      if (failed(findings) ||
          (llvm::any_of(*findings, std::mem_fn(&Finding::isError)) &&
           failed(emitFindings(*findings, /*strict=*/false))))
        return failure();
    }
    pipeline.addPass(
        createConstDeallocatePass({/*externalMayOwn=*/deallocate == "auto"}));
  }
  if (pipeline.empty()) {
    markAllAnalysesPreserved();
    return success();
  }
  return runPipeline(pipeline, module);
}
