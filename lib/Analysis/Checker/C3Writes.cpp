//===- C3Writes.cpp - A read-only value is never written ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/ReadOnlyUses.h"

#include "IR/Messages.h"

using namespace mlir;
using namespace mlir::constmemref;

void constmemref::checkC3Writes(ReadOnlyUses &uses) {
  uses.forEach(use::Write, [&](const Violation &write) {
    // The sparsifier writes to the buffers of tensors, so that is a warning.
    bool isTensor = write.reason.kind == ReadOnlyKind::TensorBuffer;
    StringRef remedy = messages::kWriteRemedy;
    if (isTensor)
      remedy = "--const-legalize-casts=on-write=copy gives the write a buffer "
               "of its own";
    uses.report(write, 3, uses.describe(write, "writes to it"),
                /*isWarning=*/isTensor, remedy);
  });
}
