//===- Text.h - Reports for people ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_TEXT_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_TEXT_H

#include "constmemref-check/Report.h"
#include "mlir/Support/LLVM.h"

namespace mlir::constmemref {

/// Prints a finding or a problem of `file` as a compiler would. If its place is
/// elsewhere, a last note names `file`, unless that is empty.
void printEntry(raw_ostream &os, const Entry &entry, StringRef file);

/// Prints a table for `--effects` in which every reference escapes, the most
/// frequent op first.
void printSkeleton(raw_ostream &os,
                   const std::map<std::string, UndescribedOp> &undescribed);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_TEXT_H
