//===- PrepareSPIRV.cpp - Supply what the conversion to SPIR-V needs ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream converts only a `gpu.module` that names its target:
//
//   module { func.func @k }
//     =>
//   module { gpu.module attributes {spirv.target_env = ...} { ... @k } }
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTPREPARESPIRVPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

/// Only the conversion of a `gpu.func` gives an entry point its bindings.
static LogicalResult convertToKernel(func::FuncOp function) {
  if (function.isExternal() || function.getNumResults() != 0)
    return emitError(function.getLoc())
           << "an entry point needs a body and cannot return a value";
  OpBuilder builder(function);
  auto kernel =
      gpu::GPUFuncOp::create(builder, function.getLoc(), function.getName(),
                             function.getFunctionType());
  for (NamedAttribute attr : function->getDiscardableAttrs())
    kernel->setAttr(attr.getName(), attr.getValue());
  kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                  builder.getUnitAttr());
  kernel.setArgAttrsAttr(function.getArgAttrsAttr());
  kernel.getBody().takeBody(function.getBody());
  function.erase();
  kernel.walk([&](func::ReturnOp op) {
    builder.setInsertionPoint(op);
    gpu::ReturnOp::create(builder, op.getLoc());
    op.erase();
  });
  return success();
}

static LogicalResult moveIntoDeviceModule(ModuleOp module) {
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  auto device = gpu::GPUModuleOp::create(builder, module.getLoc(), "kernels");
  while (Operation *op = device->getNextNode())
    op->moveBefore(device.getBody(), device.getBody()->end());
  for (auto function :
       llvm::make_early_inc_range(device.getOps<func::FuncOp>()))
    if (function->hasAttr(spirv::getEntryPointABIAttrName()) &&
        failed(convertToKernel(function)))
      return failure();
  return success();
}

/// Returns the target of `device`, by default Vulkan 1.1.
static spirv::TargetEnvAttr findTarget(gpu::GPUModuleOp device) {
  if (ArrayAttr targets = device.getTargetsAttr())
    for (Attribute target : targets)
      if (auto environment = dyn_cast<spirv::TargetEnvAttr>(target))
        return environment;
  if (spirv::TargetEnvAttr environment = spirv::lookupTargetEnv(device))
    return environment;
  MLIRContext *context = device.getContext();
  return spirv::TargetEnvAttr::get(
      spirv::VerCapExtAttr::get(
          spirv::Version::V_1_3, {spirv::Capability::Shader},
          {spirv::Extension::SPV_KHR_storage_buffer_storage_class}, context),
      spirv::getDefaultResourceLimits(context));
}

static LogicalResult supplyWorkgroupSize(gpu::GPUFuncOp kernel) {
  if (kernel->hasAttr(spirv::getEntryPointABIAttrName()))
    return success();
  std::optional<ArrayRef<int32_t>> size = kernel.getKnownBlockSize();
  if (!size)
    return emitError(kernel.getLoc())
           << "kernel '" << kernel.getName()
           << "' needs a workgroup size: add 'spirv.entry_point_abi' or "
              "'known_block_size'";
  kernel->setAttr(spirv::getEntryPointABIAttrName(),
                  spirv::getEntryPointABIAttr(kernel.getContext(), *size));
  return success();
}

static void expandCopies(gpu::GPUModuleOp device) {
  device.walk([](memref::CopyOp op) {
    if (!llvm::all_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>))
      return;
    OpBuilder builder(op);
    linalg::CopyOp::create(builder, op.getLoc(), op.getSource(),
                           op.getTarget());
    op.erase();
  });
}

namespace {
struct PrepareSPIRVPass
    : constmemref::impl::ConstPrepareSPIRVPassBase<PrepareSPIRVPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    bool hasDevice =
        module.walk([](gpu::GPUModuleOp) { return WalkResult::interrupt(); })
            .wasInterrupted();
    if (!hasDevice && failed(moveIntoDeviceModule(module)))
      return signalPassFailure();

    module.walk([&](gpu::GPUModuleOp device) {
      spirv::TargetEnvAttr target = findTarget(device);
      if (target != spirv::lookupTargetEnv(device))
        device->setAttr(spirv::getTargetEnvAttrName(), target);
      expandCopies(device);
      for (auto function : device.getOps<gpu::GPUFuncOp>())
        if (function.isKernel() && failed(supplyWorkgroupSize(function)))
          signalPassFailure();
    });
  }
};
} // namespace
