//===- compile_time.cpp - Times passes against parsing --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: constmemref-compile-time FILE PASS...
//
// Parses the file and runs the passes in turn, on one thread. For parsing,
// which includes the IR verifier, for that verifier alone, and for each pass,
// it prints a name, the CPU seconds taken, and the peak memory so far in KiB.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Registration.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

#include <ctime>

using namespace mlir;

static void measure(StringRef name, function_ref<void()> step) {
  std::clock_t start = std::clock();
  step();
  double seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
  // The peak of `getrusage` starts at that of the process which started this
  // one.
  auto status = llvm::MemoryBuffer::getFileAsStream("/proc/self/status");
  StringRef peak = status ? (*status)->getBuffer().split("VmHWM:").second : "";
  llvm::outs() << name << " " << seconds << " " << peak.split("kB").first.trim()
               << "\n";
}

int main(int argc, char **argv) {
  if (argc < 2) {
    llvm::errs() << "usage: " << argv[0] << " FILE PASS...\n";
    return 2;
  }
  constmemref::registerConstPasses();
  registerCanonicalizerPass();
  registerSymbolPrivatizePass();
  DialectRegistry registry;
  registry
      .insert<arith::ArithDialect, func::FuncDialect, memref::MemRefDialect,
              scf::SCFDialect, async::AsyncDialect,
              bufferization::BufferizationDialect, cf::ControlFlowDialect>();
  constmemref::registerConstDialect(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadAllAvailableDialects();
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);

  OwningOpRef<ModuleOp> module;
  measure("parse", [&] {
    module = parseSourceFile<ModuleOp>(argv[1], sources, &context);
  });
  if (!module)
    return 1;
  measure("verifier", [&] { (void)verify(*module); });

  bool passed = true;
  for (const char *pass : ArrayRef(argv + 2, argv + argc)) {
    PassManager pm(&context);
    pm.enableVerifier(false);
    if (failed(parsePassPipeline(pass, pm)))
      return 2;
    measure(pass, [&] { passed &= succeeded(pm.run(*module)); });
  }
  // Taking a million ops apart would only keep the caller waiting.
  (void)module.release();
  return passed ? 0 : 1;
}
