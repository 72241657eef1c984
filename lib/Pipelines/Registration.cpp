//===- Registration.cpp - Adding ConstMemRef to a tool --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Registration.h"

#include "Bufferization/Models.h"
#include "ConstMemRef/Pipelines/Pipelines.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "Lowering/Unerased.h"

using namespace mlir;

void constmemref::registerConstDialect(DialectRegistry &registry) {
  registry.insert<ConstDialect>();
  registerBufferizationModels(registry);
  registerUnerasedCheck(registry);
}

void constmemref::registerConstPasses() {
  registerConstMemRefPasses();
  registerConstToLLVMPipeline();
  registerConstToSPIRVPipeline();
}
