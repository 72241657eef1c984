//===- TestPlugin.cpp - The test dialect as a plugin ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TestDialect.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Acme", "0",
          [](mlir::DialectRegistry *registry) {
            registry->insert<acme::AcmeDialect>();
          }};
}
