//===- ConvertOpenMP.cpp - --const-convert-openmp -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `--convert-openmp-to-llvm` also converts whatever functions and memref ops
// are left, with its own calling convention and index width. This takes only
// the ops of OpenMP.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Passes.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/OpenMPToLLVM/ConvertOpenMPToLLVM.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTCONVERTOPENMPPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;

/// A memref becomes a struct, where OpenMP's ops need a pointer. Only a private
/// variable may be of any type.
static WalkResult checkOperands(Operation *op) {
  if (!isa_and_nonnull<omp::OpenMPDialect>(op->getDialect()) ||
      isa<omp::YieldOp>(op))
    return WalkResult::advance();
  auto clauses = dyn_cast<omp::BlockArgOpenMPOpInterface>(op);
  for (Value operand : op->getOperands())
    if (isa<BaseMemRefType>(operand.getType()) &&
        !(clauses && llvm::is_contained(clauses.getPrivateVars(), operand)))
      return emitError(op->getLoc()) << "cannot lower '" << op->getName()
                                     << "' on a memref; pass an '!llvm.ptr'";
  return WalkResult::advance();
}

namespace {
struct ConvertOpenMPPass
    : constmemref::impl::ConstConvertOpenMPPassBase<ConvertOpenMPPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<LLVM::LLVMDialect>();
  }

  void runOnOperation() override {
    MLIRContext *context = &getContext();
    if (!context->getLoadedDialect<omp::OpenMPDialect>())
      return markAllAnalysesPreserved();
    if (getOperation()->walk(checkOperands).wasInterrupted())
      return signalPassFailure();
    LLVMTypeConverter types(
        context,
        LowerToLLVMOptions(context, DataLayout::closest(getOperation())));
    RewritePatternSet patterns(context);
    populateOpenMPToLLVMConversionPatterns(types, patterns);
    ConversionTarget target(*context);
    configureOpenMPToLLVMConversionLegality(target, types);
    // An op that is not known to be legal would be folded.
    target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
    if (failed(applyPartialConversion(getOperation(), target,
                                      std::move(patterns))))
      signalPassFailure();
  }
};
} // namespace
