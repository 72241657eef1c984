//===- ApplyFacts.cpp - Hand the facts to a back end ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Hands the record that erasure left on a function to the back end that the
// function has since been lowered to:
//
//   llvm.func     LLVM/LLVMFacts.cpp      parameter attributes
//   spirv.func    SPIRV/SPIRVFacts.cpp    decorations
//   emitc.func    EmitC/EmitCFacts.cpp    const parameters
//
//===----------------------------------------------------------------------===//

#include "Backends/ApplyFacts.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "Transforms/Erase/Premises.h"
#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTAPPLYFACTSPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

static bool isLoweredFrom(FunctionOpInterface function, FunctionType recorded) {
  if (auto lowered = dyn_cast<LLVM::LLVMFuncOp>(*function))
    return hasParametersOf(lowered, recorded);
  return function.getNumArguments() == recorded.getNumInputs();
}

/// The stock lowering leaves a private function with external linkage, so C
/// could call it in a way that the proof has not seen. A kernel must stay
/// visible to the driver.
static void keepOutsideCallersOut(LLVM::LLVMFuncOp function) {
  if (!needsNoOutsideCallers(function) || !function.isPrivate() ||
      function.isExternal() || function->hasAttr("gpu.kernel") ||
      isCWrapper(function) || function.getLinkage() != LLVM::Linkage::External)
    return;
  function.setLinkage(LLVM::Linkage::Internal);
  function.setVisibility_(LLVM::Visibility::Default);
}

namespace {
struct ApplyFactsPass
    : constmemref::impl::ConstApplyFactsPassBase<ApplyFactsPass> {
  using Base::Base;

  void runOnOperation() override {
    Operation *root = getOperation();
    if (isa<emitc::FuncOp, spirv::FuncOp>(root) &&
        root->getDiscardableAttr(kFactsAttrName)) {
      emitError(root->getLoc()) << "run '--const-apply-facts' on the module, "
                                   "since the facts of this '"
                                << root->getName() << "' change ops outside it";
      return signalPassFailure();
    }
    if (failed(enforcePremises(root, isLoweredFrom)))
      return signalPassFailure();
    SymbolTableCollection symbols;
    EmitCFacts emitC(emitCRestrict);
    bool keepsARecord = false;
    SmallVector<Operation *> lowered;
    root->walk([&](FunctionOpInterface function) {
      if (auto llvmFunction = dyn_cast<LLVM::LLVMFuncOp>(*function))
        keepOutsideCallersOut(llvmFunction);
      if (isLowered(function))
        lowered.push_back(function);
      Attribute record = function->getDiscardableAttr(kFactsAttrName);
      if (record && consume(function, record, symbols, emitC))
        function->removeDiscardableAttr(kFactsAttrName);
      else if (record)
        keepsARecord = true;
    });
    // A record that is kept may rest on the premise of a lowered caller.
    if (!keepsARecord)
      for (Operation *function : lowered)
        function->removeDiscardableAttr(kPremiseAttrName);
    emitC.finish(root, symbols);
  }

  /// Returns whether the record is spent, or is to be kept for a later run.
  bool consume(FunctionOpInterface function, Attribute record,
               SymbolTableCollection &symbols, EmitCFacts &emitC) {
    std::optional<FunctionFacts> facts = FunctionFacts::fromAttribute(record);
    if (!facts) {
      emitError(function.getLoc()) << "malformed '" << kFactsAttrName << "'";
      signalPassFailure();
      return false;
    }

    Operation *op = function;
    LogicalResult applied = failure();
    if (auto lowered = dyn_cast<LLVM::LLVMFuncOp>(op)) {
      // A wrapper takes pointers to descriptors, of which no fact speaks.
      if (isCWrapper(function))
        return true;
      applied = applyLLVMFacts(lowered, *facts);
    } else if (auto lowered = dyn_cast<spirv::FuncOp>(op)) {
      // The buffers become variables in `--spirv-lower-abi-attrs`.
      if (op->hasAttr(spirv::getEntryPointABIAttrName()))
        return false;
      applied = applySPIRVFacts(lowered, *facts, symbols);
    } else if (auto lowered = dyn_cast<emitc::FuncOp>(op)) {
      applied = emitC.apply(lowered, *facts);
    } else if (function.getArgumentTypes() == facts->signature.getInputs() &&
               function.getResultTypes() == facts->signature.getResults()) {
      return false;
    }

    if (failed(applied))
      dropOutdatedFacts(function, *facts);
    return true;
  }
};
} // namespace
