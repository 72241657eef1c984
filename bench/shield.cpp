//===- shield.cpp - Times a pipeline with and without the shield ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: constmemref-shield-time TYPED ERASED PIPELINE ROUNDS
//
// Runs the pipeline in four ways, each in a context of its own and on one
// thread. For each round it prints the CPU seconds of each way; see shield.py.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/ConstDialect.h"
#include "ConstMemRef/Registration.h"
#include "ConstMemRef/Transforms/WithoutTypes.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassRegistry.h"

#include <ctime>

using namespace mlir;

namespace {
struct Way {
  const char *file;
  bool hasDialect;
  bool isWrapped;
};
} // namespace

/// Returns the seconds that the passes take, or nothing if they fail.
static std::optional<double> measure(Way way, StringRef pipeline) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  constmemref::registerConstDialect(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  if (way.hasDialect)
    context.loadDialect<constmemref::ConstDialect>();
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(way.file, &context);
  PassManager pm(&context);
  if (!module || failed(parsePassPipeline(pipeline, pm)) ||
      (way.isWrapped && failed(constmemref::wrapStockPasses(pm))))
    return std::nullopt;
  std::clock_t start = std::clock();
  if (failed(pm.run(*module)))
    return std::nullopt;
  return double(std::clock() - start) / CLOCKS_PER_SEC;
}

int main(int argc, char **argv) {
  unsigned rounds = 0;
  if (argc != 5 || StringRef(argv[4]).getAsInteger(10, rounds)) {
    llvm::errs() << "usage: " << argv[0] << " TYPED ERASED PIPELINE ROUNDS\n";
    return 2;
  }
  registerAllPasses();
  const char *typed = argv[1], *erased = argv[2];
  const Way ways[] = {{erased, false, false},
                      {typed, true, false},
                      {typed, true, true},
                      {erased, true, false}};
  for (unsigned round = 0; round < rounds; ++round) {
    double seconds[std::size(ways)];
    for (size_t turn = 0; turn < std::size(ways); ++turn) {
      size_t index = (round + turn) % std::size(ways);
      std::optional<double> measured = measure(ways[index], argv[3]);
      if (!measured)
        return 1;
      seconds[index] = *measured;
    }
    llvm::interleave(seconds, llvm::outs(), " ");
    llvm::outs() << "\n";
  }
  return 0;
}
