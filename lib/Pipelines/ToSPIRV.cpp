//===- ToSPIRV.cpp - From typed IR to the spirv dialect -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Pipelines/Pipelines.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/SPIRV/Transforms/Passes.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

void constmemref::buildConstToSPIRVPipeline(
    OpPassManager &pm, const ConstToSPIRVOptions &options) {
  // Outlined first, a kernel takes the const values that it uses as const.
  pm.addPass(createGpuKernelOutliningPass());
  pm.addPass(createConstErasePass({/*keepFacts=*/options.facts}));
  pm.addPass(createConstPrepareSPIRVPass());

  OpPassManager &device = pm.nest<gpu::GPUModuleOp>();
  device.addPass(createConvertLinalgToLoopsPass());
  device.addPass(createLowerAffinePass());
  pm.addPass(createConstConvertSPIRVPass());

  OpPassManager &converted = pm.nest<spirv::ModuleOp>();
  converted.addPass(spirv::createSPIRVLowerABIAttributesPass());
  converted.addPass(spirv::createSPIRVUpdateVCEPass());
  if (options.facts)
    pm.addPass(createConstApplyFactsPass());
}

void constmemref::registerConstToSPIRVPipeline() {
  PassPipelineRegistration<ConstToSPIRVOptions>(
      "const-to-spirv",
      "Verify and erase const, and lower device code to the spirv dialect",
      buildConstToSPIRVPipeline);
}
