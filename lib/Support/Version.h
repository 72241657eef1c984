//===- Version.h - What --version says ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SUPPORT_VERSION_H
#define CONSTMEMREF_LIB_SUPPORT_VERSION_H

namespace mlir::constmemref {

/// Returns the version of ConstMemRef, such as "0.1.0".
const char *getVersion();

/// Makes `--version` give it, and that of MLIR.
void setVersionPrinter();

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SUPPORT_VERSION_H
