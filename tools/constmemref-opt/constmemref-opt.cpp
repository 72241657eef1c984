//===- constmemref-opt.cpp - mlir-opt with const --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Pipelines/VerifyEach.h"
#include "ConstMemRef/Registration.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "ConstMemRef/Transforms/WithoutTypes.h"
#include "Support/ForeignIR.h"
#include "Support/Limits.h"
#include "Support/Version.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ToolOutputFile.h"

using namespace mlir;

static LogicalResult processFile(StringRef inputName, StringRef outputName,
                                 DialectRegistry &registry,
                                 const MlirOptMainConfig &config) {
  std::unique_ptr<llvm::MemoryBuffer> input =
      constmemref::openInputWithinLimits(inputName, registry);
  if (!input)
    return failure();
  if (config.shouldAllowUnregisteredDialects() && config.getIrdlFile().empty())
    constmemref::allowOpaqueMemorySpaces(registry, input->getBuffer());
  std::string error;
  std::unique_ptr<llvm::ToolOutputFile> output =
      openOutputFile(outputName, &error);
  if (!output) {
    llvm::errs() << error << "\n";
    return failure();
  }
  if (failed(MlirOptMain(output->os(), std::move(input), registry, config)))
    return failure();
  output->keep();
  return success();
}

static int run(int argc, char **argv) {
  constmemref::setVersionPrinter();
  registerAllPasses();
  constmemref::registerConstPasses();
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerAllGPUToLLVMIRTranslations(registry);
  constmemref::registerConstDialect(registry);
  constmemref::allowOpaqueElements(registry);

  static llvm::cl::opt<bool> verifyEach(
      "const-verify-each",
      llvm::cl::desc("Check the const rules after each pass, and name the "
                     "first pass that breaks one"));
  auto [input, output] = registerAndParseCLIOptions(
      argc, argv, "MLIR optimizer with const memrefs\n", registry);
  const MlirOptMainConfig stock = MlirOptMainConfig::createFromCLOptions();
  if (stock.shouldShowDialects() || stock.shouldListPasses())
    return asMainReturnCode(MlirOptMain(argc, argv, input, output, registry));

  llvm::InitLLVM init(argc, argv);
  MlirOptMainConfig config = stock;
  config.setPassPipelineSetupFn([&](PassManager &pm) {
    if (failed(stock.setupPassPipeline(pm)))
      return failure();
    if (verifyEach && pm.empty())
      pm.addPass(constmemref::createConstVerifyPass());
    if (verifyEach)
      constmemref::enableConstVerifyEach(pm);
    return constmemref::wrapStockPasses(pm);
  });
  return asMainReturnCode(processFile(input, output, registry, config));
}

int main(int argc, char **argv) {
  return constmemref::runOnLargeStack([&] { return run(argc, argv); });
}
