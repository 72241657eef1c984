//===- constmemref-test-opt.cpp - The test dialect and passes -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Build/Steps.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Pipelines/VerifyEach.h"
#include "ConstMemRef/Registration.h"
#include "ConstMemRef/Transforms/Materializations.h"
#include "ConstMemRef/Transforms/WithoutTypes.h"
#include "IR/Access/OpTable/OpTable.h"
#include "TestDialect.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Func/Transforms/FuncConversions.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns which source of knowledge the access model has for an op.
static StringRef classify(RegisteredOperationName op) {
  if (OpTable::lookup(op).describesAccess() ||
      op.hasInterface<OperandAccessOpInterface>())
    return "rule";
  if (op.hasInterface<CallOpInterface>() ||
      op.hasInterface<BranchOpInterface>() ||
      op.hasInterface<RegionBranchOpInterface>() ||
      op.hasInterface<RegionBranchTerminatorOpInterface>() ||
      op.hasInterface<SelectLikeOpInterface>() ||
      op.hasInterface<ViewLikeOpInterface>())
    return "flow";
  return op.hasInterface<MemoryEffectOpInterface>() ? "effects" : "nothing";
}

namespace {
struct ClassifyOpsPass : PassWrapper<ClassifyOpsPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ClassifyOpsPass)

  StringRef getArgument() const final { return "test-classify-ops"; }
  void getDependentDialects(DialectRegistry &registry) const final {
    registerAllDialects(registry);
  }
  void runOnOperation() final {
    for (RegisteredOperationName op : getContext().getRegisteredOperations())
      llvm::outs() << op << " " << classify(op) << "\n";
  }
};

/// Makes const every memref in a function's signature, and nothing else.
struct ConstSignaturesPass : PassWrapper<ConstSignaturesPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ConstSignaturesPass)

  StringRef getArgument() const final { return "test-const-signatures"; }
  void getDependentDialects(DialectRegistry &registry) const final {
    registry.insert<ConstDialect>();
  }
  void runOnOperation() final {
    TypeConverter converter;
    converter.addConversion([](Type type) { return addConst(type); });
    populateConstMaterializations(converter);

    ConversionTarget target(getContext());
    target.addDynamicallyLegalOp<func::FuncOp>([&](func::FuncOp op) {
      return converter.isSignatureLegal(op.getFunctionType());
    });
    target.addDynamicallyLegalOp<func::CallOp, func::ReturnOp>(
        [&](Operation *op) { return converter.isLegal(op); });
    RewritePatternSet patterns(&getContext());
    populateAnyFunctionOpInterfaceTypeConversionPattern(patterns, converter);
    populateCallOpTypeConversionPattern(patterns, converter);
    populateReturnOpTypeConversionPattern(patterns, converter);
    if (failed(applyPartialConversion(getOperation(), target,
                                      std::move(patterns))))
      signalPassFailure();
  }
};

/// Breaks rule C4 in each function called `@victim`.
struct FreeArgumentPass
    : PassWrapper<FreeArgumentPass, OperationPass<func::FuncOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FreeArgumentPass)

  StringRef getArgument() const final { return "test-free-argument"; }
  void getDependentDialects(DialectRegistry &registry) const final {
    registry.insert<ConstDialect, memref::MemRefDialect>();
  }
  void runOnOperation() final {
    func::FuncOp function = getOperation();
    if (function.getName() != "victim")
      return;
    auto builder = OpBuilder::atBlockTerminator(&function.front());
    Value memory = function.getArgument(0);
    if (isa<ConstMemRefType>(memory.getType()))
      memory = BorrowOp::create(builder, function.getLoc(), memory);
    memref::DeallocOp::create(builder, function.getLoc(), memory);
  }
};

/// A host's pass that is not registered, and whose text does not hold its
/// state.
struct ShowTypePass : PassWrapper<ShowTypePass, OperationPass<func::FuncOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ShowTypePass)

  explicit ShowTypePass(StringRef label) : label(label) {}

  void getDependentDialects(DialectRegistry &registry) const final {
    registry.insert<ConstDialect>();
  }
  void runOnOperation() final {
    emitRemark(getOperation().getLoc())
        << label << " " << getOperation().getFunctionType();
  }

  std::string label;
};
} // namespace

static void buildMixedPipeline(OpPassManager &functions) {
  functions.addPass(std::make_unique<ShowTypePass>("before"));
  functions.addPass(createMem2Reg());
  functions.addPass(std::make_unique<ShowTypePass>("after"));
}

static void buildInsidePipeline(OpPassManager &pm) {
  OpPassManager functions(func::FuncOp::getOperationName());
  functions.addPass(std::make_unique<ShowTypePass>("inside"));
  pm.addPass(createConstWithoutTypesPassWith(std::move(functions)));
}

int main(int argc, char **argv) {
  registerConstPasses();
  acme::registerHostPasses();
  acme::registerShieldPasses();
  registerAllPasses();
  PassRegistration<ClassifyOpsPass>();
  PassPipelineRegistration<>("test-mixed", "", [](OpPassManager &pm) {
    buildMixedPipeline(pm.nest<func::FuncOp>());
  });
  PassPipelineRegistration<>("test-mixed-any", "", [](OpPassManager &pm) {
    buildMixedPipeline(pm.nestAny());
  });
  PassPipelineRegistration<>("test-inside", "", buildInsidePipeline);
  PassRegistration<FreeArgumentPass>();
  PassRegistration<ConstSignaturesPass>();
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerConstDialect(registry);
  registry.insert<acme::AcmeDialect>();
  acme::registerHostModels(registry);

  static llvm::cl::opt<bool> verifyEach("test-verify-each");
  static llvm::cl::opt<bool> wrap("test-wrap-stock-passes");
  static llvm::cl::opt<bool> displace("test-displace-handler");
  static llvm::cl::list<Refinement> disabled(
      "test-disable-refinement",
      llvm::cl::values(
          clEnumValN(Refinement::AddressDifferences, "differences", ""),
          clEnumValN(Refinement::Cells, "cells", ""),
          clEnumValN(Refinement::LocalSlots, "local-slots", ""),
          clEnumValN(Refinement::Conditions, "conditions", "")));
  std::string input =
      registerAndParseCLIOptions(argc, argv, "test driver\n", registry).first;
  llvm::for_each(disabled, disableForTesting);
  const MlirOptMainConfig stock = MlirOptMainConfig::createFromCLOptions();
  MlirOptMainConfig config = stock;
  config.setPassPipelineSetupFn([&](PassManager &pm) {
    if (displace)
      pm.getContext()->registerActionHandler(
          [](function_ref<void()> run, const tracing::Action &) { run(); });
    if (verifyEach)
      enableConstVerifyEach(pm);
    return success(succeeded(stock.setupPassPipeline(pm)) &&
                   (!wrap || succeeded(wrapStockPasses(pm))));
  });
  std::unique_ptr<llvm::MemoryBuffer> buffer = openInputFile(input);
  return !buffer ||
         failed(MlirOptMain(llvm::outs(), std::move(buffer), registry, config));
}
