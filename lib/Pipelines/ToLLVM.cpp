//===- ToLLVM.cpp - From typed IR to the llvm dialect ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Pipelines/Pipelines.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "Pipelines/LLVMLowering.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"

#include <deque>

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// What `--const-to-llvm` takes on the command line. In C++, a client that
/// wants other than the defaults adds the tensor passes itself.
struct CommandLineOptions : ConstToLLVMOptions {
  CommandLineOptions() {
    llvm::cl::desc help("As in --const-bufferize");
    for (StringRef name :
         {"allow-return-allocs-from-loops", "allow-unknown-ops",
          "bufferize-function-boundaries", "check-parallel-regions",
          "copy-before-write", "dump-alias-sets", "explain",
          "must-infer-memory-space", "print-conflicts", "test-analysis-only",
          "use-encoding-for-memory-space"})
      flags.emplace_back(*this, name, help);
    for (StringRef name :
         {"analysis-fuzzer-seed", "analysis-heuristic", "buffer-alignment",
          "dialect-filter", "function-boundary-type-conversion",
          "no-analysis-func-filter", "unknown-type-conversion"})
      values.emplace_back(*this, name, help);
  }

  /// Passes on only what was given, so that the defaults stand in one place.
  ConstLowerTensorsPassOptions getTensorOptions() const {
    ConstLowerTensorsPassOptions options;
    if (deallocate.hasValue())
      options.deallocate = deallocate ? "true" : "false";
    SmallVector<std::string> given;
    for (const Option<bool> &flag : flags)
      if (flag.hasValue())
        given.push_back((flag.ArgStr + (flag ? "=true" : "=false")).str());
    for (const Option<std::string> &value : values)
      if (value.hasValue())
        given.push_back((value.ArgStr + "=" + value.getValue()).str());
    options.bufferizeOptions = llvm::join(given, " ");
    return options;
  }

  Option<bool> deallocate{
      *this, "deallocate",
      llvm::cl::desc("Free buffers; by default, all but those that external "
                     "code may own")};
  std::deque<Option<bool>> flags;
  std::deque<Option<std::string>> values;
};
} // namespace

void constmemref::buildConstToLLVMPipeline(OpPassManager &pm,
                                           const ConstToLLVMOptions &options) {
  pm.addPass(createConstLowerTensorsPass());
  addLLVMLowering(pm, options);
}

void constmemref::registerConstToLLVMPipeline() {
  PassPipelineRegistration<CommandLineOptions>(
      "const-to-llvm",
      "Bufferize, verify and erase const, and lower to the llvm dialect",
      [](OpPassManager &pm, const CommandLineOptions &options) {
        pm.addPass(createConstLowerTensorsPass(options.getTensorOptions()));
        addLLVMLowering(pm, options);
      });
}
