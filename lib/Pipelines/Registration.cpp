//===- Registration.cpp - Adding ConstMemRef to a tool --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Registration.h"

#include "Bufferization/OneShot/Models.h"
#include "ConstMemRef/Pipelines/Pipelines.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "Pipelines/ToNVVM.h"

using namespace mlir;

void constmemref::registerConstDialect(DialectRegistry &registry) {
  registerConstCore(registry);
  registerBufferizableModels(registry);
}

void constmemref::registerConstPasses() {
  registerConstMemRefPasses();
  registerConstToLLVMPipeline();
  registerConstToNVVMPipeline();
  registerConstToSPIRVPipeline();
}
