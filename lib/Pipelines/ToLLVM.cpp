//===- ToLLVM.cpp - From typed IR to the llvm dialect ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Pipelines/Pipelines.h"
#include "Pipelines/LLVMLowering.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

void constmemref::buildConstToLLVMPipeline(OpPassManager &pm,
                                           const ConstToLLVMOptions &options) {
  addLLVMLowering(pm, options);
}

void constmemref::registerConstToLLVMPipeline() {
  PassPipelineRegistration<ConstToLLVMOptions>(
      "const-to-llvm", "Verify and erase const, and lower to the llvm dialect",
      buildConstToLLVMPipeline);
}
