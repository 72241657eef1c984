//===- Unerased.cpp - Keep const out of the stock lowering ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `--convert-to-llvm` and `--convert-to-emitc` skip any op whose types they
// cannot convert. The first then succeeds, and the second leaves invalid IR.
// This makes each op that still has a const type illegal, with an error that
// names `--const-erase`.
//
//===----------------------------------------------------------------------===//

#include "Backends/Unerased.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/References.h"
#include "mlir/Conversion/ConvertToEmitC/ToEmitCInterface.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// Says why the conversion is about to fail.
struct ReportUnerased : RewritePattern {
  explicit ReportUnerased(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &) const override {
    if (usesConstTypes(op))
      emitError(op->getLoc())
          << "const reaches code generation; run '--const-erase' first";
    return failure();
  }
};

void rejectConst(ConversionTarget &target, RewritePatternSet &patterns) {
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return usesConstTypes(op) ? std::optional(false) : std::nullopt;
  });
  patterns.add<ReportUnerased>(patterns.getContext());
}

struct RejectForLLVM : ConvertToLLVMPatternInterface {
  using ConvertToLLVMPatternInterface::ConvertToLLVMPatternInterface;

  void populateConvertToLLVMConversionPatterns(
      ConversionTarget &target, LLVMTypeConverter &,
      RewritePatternSet &patterns) const override {
    rejectConst(target, patterns);
  }
};

struct RejectForEmitC : ConvertToEmitCPatternInterface {
  using ConvertToEmitCPatternInterface::ConvertToEmitCPatternInterface;

  void populateConvertToEmitCConversionPatterns(
      ConversionTarget &target, TypeConverter &,
      RewritePatternSet &patterns) const override {
    rejectConst(target, patterns);
  }
};
} // namespace

void constmemref::registerUnerasedCheck(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *, ConstDialect *dialect) {
    dialect->addInterfaces<RejectForEmitC, RejectForLLVM>();
  });
}
