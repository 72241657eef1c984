//===- ToNVVM.cpp - The --const-to-nvvm pipeline --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pipelines/ToNVVM.h"

#include "ConstMemRef/Transforms/Passes.h"
#include "Shield/PassAccess.h"
#include "mlir/Dialect/GPU/Pipelines/Passes.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
struct ConstToNVVMOptions : gpu::GPUToNVVMPipelineOptions {
  Option<bool> facts{*this, "facts",
                     llvm::cl::desc("Tell LLVM what const has proved"),
                     llvm::cl::init(true)};
};
} // namespace

static void buildPipeline(OpPassManager &pm,
                          const ConstToNVVMOptions &options) {
  pm.addPass(createConstDeviceConstantsPass());
  // Outlined first, a kernel has parameters that can have facts.
  pm.addPass(createGpuKernelOutliningPass());
  if (options.facts)
    pm.addPass(createConstInferPass());
  pm.addPass(createConstErasePass({/*keepFacts=*/options.facts}));

  // The facts go in just before the kernels are compiled.
  OpPassManager stock(ModuleOp::getOperationName());
  gpu::buildLowerToNVVMPassPipeline(stock, options);
  TypeID compiler = createGpuModuleToBinaryPass()->getTypeID();
  for (std::unique_ptr<Pass> &pass : takePasses(stock)) {
    if (options.facts && pass->getTypeID() == compiler)
      pm.addPass(createConstApplyFactsPass());
    pm.addPass(std::move(pass));
  }
}

void constmemref::registerConstToNVVMPipeline() {
  PassPipelineRegistration<ConstToNVVMOptions>(
      "const-to-nvvm",
      "Verify and erase const, and run the stock NVVM pipeline with facts",
      buildPipeline);
}
