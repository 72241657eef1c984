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
#include "ConstMemRef/Transforms/Passes.h"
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

/// A C wrapper has a copy of its function's record, but takes pointers to
/// descriptors, of which the facts say nothing.
static bool isCWrapper(LLVM::LLVMFuncOp function) {
  return function.getName().starts_with("_mlir_ciface_") &&
         function->hasAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName());
}

namespace {
struct ApplyFactsPass
    : constmemref::impl::ConstApplyFactsPassBase<ApplyFactsPass> {
  using Base::Base;

  void runOnOperation() override {
    SymbolTableCollection symbols;
    EmitCFacts emitC(emitCRestrict);
    getOperation()->walk([&](FunctionOpInterface function) {
      if (Attribute record = function->getDiscardableAttr(kFactsAttrName))
        if (consume(function, record, symbols, emitC))
          function->removeDiscardableAttr(kFactsAttrName);
    });
    emitC.finish(getOperation(), symbols);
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
      if (isCWrapper(lowered))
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

    if (failed(applied)) {
      InFlightDiagnostic warning = emitWarning(function.getLoc());
      warning << "dropping the const facts of '" << function.getName()
              << "', whose signature has changed";
      warning.attachNote() << "they were recorded for " << facts->signature;
    }
    return true;
  }
};
} // namespace
