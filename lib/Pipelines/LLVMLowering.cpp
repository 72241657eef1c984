//===- LLVMLowering.cpp - From buffers to the llvm dialect ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pipelines/LLVMLowering.h"

#include "ConstMemRef/Transforms/Passes.h"
#include "Support/MLIRVersion.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/BufferizationToMemRef/BufferizationToMemRef.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVMPass.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Leaves branches, loads and stores, and vector ops of one dimension.
static void addLoweringToBranches(OpPassManager &pm) {
  pm.addPass(createConvertBufferizationToMemRefPass());
  pm.addPass(createConvertLinalgToLoopsPass());
  pm.addPass(memref::createExpandReallocPass());
  pm.addPass(memref::createExpandOpsPass());
  pm.addNestedPass<func::FuncOp>(vector::createLowerVectorMaskPass());
  pm.addNestedPass<func::FuncOp>(vector::createLowerVectorMultiReductionPass());
  pm.addPass(createConstExpandAccessesPass());
  pm.addPass(createConvertVectorToSCFPass());
  pm.addPass(memref::createExpandStridedMetadataPass());
  pm.addPass(createLowerAffinePass());
  pm.addPass(createConstExpandAllocaScopesPass());
  pm.addPass(createConstExpandCopiesPass());
  pm.addPass(createSCFToControlFlowPass());
}

/// Prefers an intrinsic, which LLVM can vectorize, to a call.
static void addMathLowering(OpPassManager &pm) {
  pm.addPass(createConvertComplexToStandardPass());
  addClampExpansion(pm);
  // `llvm.powi` takes an exponent of at most 32 bits.
  ConvertMathToFuncsOptions outline;
  outline.minWidthOfFPowIExponent = 33;
  pm.addPass(createConvertMathToFuncs(outline));
  pm.addPass(createConvertMathToLLVMPass());
  pm.addPass(createConvertMathToLibmPass());
}

void constmemref::addLLVMLowering(OpPassManager &pm,
                                  const ConstToLLVMOptions &options) {
  pm.addPass(createConstErasePass({/*keepFacts=*/options.facts}));
  addLoweringToBranches(pm);
  addMathLowering(pm);
  pm.addPass(
      createConstPrepareLLVMPass({options.barePointers, options.alignedAlloc}));
  pm.addPass(createConvertVectorToLLVMPass());
  pm.addPass(createConvertComplexToLLVMPass());
  // `memref.generic_atomic_rmw` is lowered only after its body.
  pm.addPass(createArithToLLVMConversionPass());
  pm.addPass(createFinalizeMemRefToLLVMConversionPass());
  ConvertFuncToLLVMPassOptions convention;
  convention.useBarePtrCallConv = options.barePointers;
  pm.addPass(createConvertFuncToLLVMPass(convention));
  pm.addPass(createConvertControlFlowToLLVMPass());
  pm.addPass(createConvertIndexToLLVMPass());
  pm.addPass(createUBToLLVMConversionPass());
  pm.addPass(createConstConvertOpenMPPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
  pm.addPass(createConstCheckLoweredPass());
  if (options.facts)
    pm.addPass(createConstApplyFactsPass());
}
