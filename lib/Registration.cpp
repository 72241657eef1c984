//===- Registration.cpp - Adding the core to a tool -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Registration.h"

#include "ConstMemRef/Transforms/Passes.h"
#include "Shield/Shield.h"
#include "Transforms/RuntimeVerification.h"
#include "Transforms/StockDeallocation.h"

using namespace mlir;

void constmemref::registerConstCore(DialectRegistry &registry) {
  registry.insert<ConstDialect>();
  registerRuntimeVerification(registry);
  registerStockDeallocationCheck(registry);
  registerShield(registry);
}

void constmemref::registerConstCorePasses() {
  registerConstErasePass();
  registerConstInferPass();
  registerConstLegalizeCastsPass();
  registerConstLoadEffectsPass();
  registerConstPrintAnalysisPass();
  registerConstSpecializePass();
  registerConstVerifyPass();
  registerConstWithoutTypesPass();
}
