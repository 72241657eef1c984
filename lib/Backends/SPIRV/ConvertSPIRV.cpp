//===- ConvertSPIRV.cpp - Convert device code to SPIR-V -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   gpu.module { gpu.func @k(%m: memref<...>) kernel }
//     =>
//   spirv.module { spirv.func @k(%m: !spirv.ptr<...>) }
//
// It first expands what a shader cannot have, with ExpandSPIRV.h, and checks
// the buffers, with CheckSPIRVLayout.h. Then it runs upstream's patterns for
// all the dialects that device code may use.
//
//===----------------------------------------------------------------------===//

#include "Backends/SPIRV/CheckSPIRVLayout.h"
#include "Backends/SPIRV/ExpandSPIRV.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "Support/MLIRVersion.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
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
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTCONVERTSPIRVPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;

/// Lets an error name a place, though linalg builds some ops without one.
static void inheritLocations(gpu::GPUModuleOp device) {
  device.getBody()->walk<WalkOrder::PreOrder>([](Operation *op) {
    if (isa<UnknownLoc>(op->getLoc()))
      op->setLoc(op->getParentOp()->getLoc());
  });
}

/// Rewrites the ops that the stock conversion lacks, or gets wrong. It reports
/// those that stay.
static void expandOps(gpu::GPUModuleOp device) {
  RewritePatternSet patterns(device.getContext());
  constmemref::populateSCFExpansionPatterns(patterns);
  constmemref::populateAccessExpansionPatterns(patterns);
  populateAffineToStdConversionPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  constmemref::populateClampAndExp2Patterns(patterns);
  vector::populateVectorContractLoweringPatterns(
      patterns, vector::VectorContractLowering::Dot);
  vector::populateVectorMultiReductionLoweringPatterns(
      patterns, vector::VectorMultiReductionLowering::InnerReduction);
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  vector::populateVectorMaskOpLoweringPatterns(patterns);
  vector::populateVectorMaskMaterializationPatterns(
      patterns, /*force32BitVectorIndices=*/true);
  vector::populateVectorScanLoweringPatterns(patterns);
  vector::populateVectorExtractStridedSliceToExtractInsertChainPatterns(
      patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  (void)applyPatternsGreedily(device, frozen);

  WalkResult oversized = device.walk([](Operation *op) {
    bool fits = llvm::all_of(op->getResultTypes(), [](Type type) {
      auto vector = dyn_cast<VectorType>(type);
      return !vector || vector.isScalable() ||
             (vector.getRank() <= 1 && vector.getNumElements() <= 4);
    });
    return fits ? WalkResult::advance() : WalkResult::interrupt();
  });
  if (!oversized.wasInterrupted())
    return;
  (void)spirv::unrollVectorsInFuncBodies(device);
  (void)applyPatternsGreedily(device, frozen);
}

/// Removes the helpers and tables that were copied to their uses.
static void eraseUnusedSymbols(gpu::GPUModuleOp device) {
  SymbolTableCollection symbols;
  SymbolUserMap users(symbols, device);
  for (Operation &op : llvm::make_early_inc_range(*device.getBody())) {
    auto function = dyn_cast<func::FuncOp>(op);
    auto global = dyn_cast<memref::GlobalOp>(op);
    if (((function && function.isPrivate()) ||
         (global && global.getConstant())) &&
        users.useEmpty(&op))
      op.erase();
  }
}

/// Reports what the stock conversion accepts, but logical addressing forbids.
static LogicalResult checkPointers(spirv::ModuleOp module) {
  if (module.getAddressingModel() != spirv::AddressingModel::Logical)
    return success();
  auto isPointer = llvm::IsaPred<spirv::PointerType>;
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    if (isa<spirv::AddressOfOp, spirv::AccessChainOp>(op))
      return WalkResult::advance();
    bool makesPointer = llvm::any_of(op->getResultTypes(), isPointer);
    if (auto variable = dyn_cast<spirv::VariableOp>(op))
      makesPointer = isPointer(
          cast<spirv::PointerType>(variable.getType()).getPointeeType());
    bool passesPointer =
        isa<BranchOpInterface, spirv::FunctionCallOp, spirv::ReturnValueOp>(
            op) &&
        llvm::any_of(op->getOperandTypes(), isPointer);
    if (!makesPointer && !passesPointer)
      return WalkResult::advance();
    return emitError(op->getLoc())
           << "a shader cannot cast a buffer, pass it on, or choose it at run "
              "time";
  });
  return failure(result.wasInterrupted());
}

/// Replaces `device`, or reports the op that has no form in SPIR-V.
static LogicalResult convertDevice(gpu::GPUModuleOp device) {
  inheritLocations(device);
  if (failed(constmemref::structureControlFlow(device)))
    return failure();
  expandOps(device);
  eraseUnusedSymbols(device);

  spirv::TargetEnvAttr environment = spirv::lookupTargetEnvOrDefault(device);
  SPIRVTypeConverter types(environment);
  spirv::MemorySpaceToStorageClassMap mapSpace =
      types.allows(spirv::Capability::Kernel)
          ? spirv::mapMemorySpaceToOpenCLStorageClass
          : spirv::mapMemorySpaceToVulkanStorageClass;
  if (failed(constmemref::checkSPIRVLayout(device, types, mapSpace)))
    return failure();
  spirv::MemorySpaceToStorageClassConverter spaces(mapSpace);
  spirv::convertMemRefTypesAndAttrs(device, spaces);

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
  Block::iterator next = std::next(device->getIterator());
  if (failed(applyFullConversion(device,
                                 *SPIRVConversionTarget::get(environment),
                                 std::move(patterns))))
    return failure();
  return checkPointers(cast<spirv::ModuleOp>(*std::prev(next)));
}

namespace {
struct ConvertSPIRVPass
    : constmemref::impl::ConstConvertSPIRVPassBase<ConvertSPIRVPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<affine::AffineDialect, scf::SCFDialect, ub::UBDialect,
                    vector::VectorDialect>();
  }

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
