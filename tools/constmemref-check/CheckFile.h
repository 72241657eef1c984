//===- CheckFile.h - Checking one program ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_CHECKFILE_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_CHECKFILE_H

#include "constmemref-check/Report.h"
#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::constmemref {

struct CheckOptions {
  DialectRegistry registry;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> effectTables;
  bool strict = false;
  bool links = false;
  bool listsUndescribed = false;
};

/// Checks the files at `paths`, of which "-" is standard input, and returns a
/// report for each. Unless they are linked, each part of each is a program of
/// its own. Several threads may call this at once. Whatever goes wrong, even a
/// crash of MLIR's reader, is reported.
std::vector<Report> checkFiles(ArrayRef<std::string> paths,
                               const CheckOptions &options);

/// Returns the problems of the tables alone.
Report checkEffectTables(const CheckOptions &options);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_CHECKFILE_H
