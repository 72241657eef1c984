//===- ConvertSPIRV.cpp - Convert device code to SPIR-V -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Passes.h"
#include "mlir/Conversion/ArithToSPIRV/ArithToSPIRV.h"
#include "mlir/Conversion/ControlFlowToSPIRV/ControlFlowToSPIRV.h"
#include "mlir/Conversion/FuncToSPIRV/FuncToSPIRV.h"
#include "mlir/Conversion/GPUToSPIRV/GPUToSPIRV.h"
#include "mlir/Conversion/IndexToSPIRV/IndexToSPIRV.h"
#include "mlir/Conversion/MathToSPIRV/MathToSPIRV.h"
#include "mlir/Conversion/MemRefToSPIRV/MemRefToSPIRV.h"
#include "mlir/Conversion/SCFToSPIRV/SCFToSPIRV.h"
#include "mlir/Conversion/UBToSPIRV/UBToSPIRV.h"
#include "mlir/Conversion/VectorToSPIRV/VectorToSPIRV.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTCONVERTSPIRVPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;

/// Replaces `device`, or reports the op that has no form in SPIR-V.
static LogicalResult convertDevice(gpu::GPUModuleOp device) {
  spirv::TargetEnvAttr environment = spirv::lookupTargetEnvOrDefault(device);
  spirv::MemorySpaceToStorageClassConverter spaces(
      spirv::TargetEnv(environment).allows(spirv::Capability::Kernel)
          ? spirv::mapMemorySpaceToOpenCLStorageClass
          : spirv::mapMemorySpaceToVulkanStorageClass);
  spirv::convertMemRefTypesAndAttrs(device, spaces);

  SPIRVTypeConverter types(environment);
  populateMMAToSPIRVCoopMatrixTypeConversion(types);
  ScfToSPIRVContext loops;
  RewritePatternSet patterns(device.getContext());
  arith::populateArithToSPIRVPatterns(types, patterns);
  cf::populateControlFlowToSPIRVPatterns(types, patterns);
  index::populateIndexToSPIRVPatterns(types, patterns);
  populateBuiltinFuncToSPIRVPatterns(types, patterns);
  populateFuncToSPIRVPatterns(types, patterns);
  populateGPUToSPIRVPatterns(types, patterns);
  populateGpuWMMAToSPIRVCoopMatrixKHRConversionPatterns(types, patterns);
  populateMathToSPIRVPatterns(types, patterns);
  populateMemRefToSPIRVPatterns(types, patterns);
  populateSCFToSPIRVPatterns(types, loops, patterns);
  populateVectorToSPIRVPatterns(types, patterns);
  ub::populateUBToSPIRVConversionPatterns(types, patterns);
  return applyFullConversion(device, *SPIRVConversionTarget::get(environment),
                             std::move(patterns));
}

namespace {
struct ConvertSPIRVPass
    : constmemref::impl::ConstConvertSPIRVPassBase<ConvertSPIRVPass> {
  void runOnOperation() override {
    SmallVector<gpu::GPUModuleOp> devices;
    getOperation().walk([&](gpu::GPUModuleOp op) { devices.push_back(op); });
    for (gpu::GPUModuleOp device : devices) {
      // A launch must go on finding its kernel.
      if (!SymbolTable::symbolKnownUseEmpty(device, device->getParentOp()))
        device = cast<gpu::GPUModuleOp>(OpBuilder(device).clone(*device));
      if (failed(convertDevice(device)))
        return signalPassFailure();
    }
  }
};
} // namespace
