//===- Version.cpp - What --version says ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Version.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;

const char *constmemref::getVersion() { return CONSTMEMREF_VERSION; }

void constmemref::setVersionPrinter() {
  llvm::cl::SetVersionPrinter([](llvm::raw_ostream &os) {
    os << "ConstMemRef version " << getVersion() << "\n"
       << "LLVM version " LLVM_VERSION_STRING "\n";
  });
}
