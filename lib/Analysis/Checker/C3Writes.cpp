//===- C3Writes.cpp - A read-only value is never written ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/ReadOnlyUses.h"

#include "IR/ConstAttributes.h"
#include "IR/Messages.h"
#include "llvm/Support/FormatVariadic.h"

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

void constmemref::checkC3LLVMPromises(FlowAnalysis &flow, Findings &findings) {
  for (const Function &function : flow.getCallGraph().getFunctions()) {
    if (!function.isDefined || !function.op.getArgAttrsAttr())
      continue;
    for (unsigned index : llvm::seq(function.op.getNumArguments())) {
      // A write to a const argument is an error already.
      if (!hasLLVMReadOnly(function.op, index) ||
          isDeclaredReadOnly(function.op, index))
        continue;
      const Reachability &writes = flow.findForbiddenUses(use::Write);
      Value argument = function.op.getArgument(index);
      NodeId node = flow.getGraph().lookup(argument);
      if (!writes.reaches(node))
        continue;
      Finding *finding =
          findings.add(function.op, index, 3,
                       llvm::formatv("promises LLVM not to write argument #{0} "
                                     "of {1}, but may write it",
                                     index, symbolName(function)),
                       /*isWarning=*/true);
      if (!finding)
        continue;
      explainUse(finding->notes, flow, flow.getUse(writes, node), function.op);
      finding->addNote(
          argument.getLoc(),
          "remove 'llvm.readonly' or 'llvm.readnone', or write to a copy");
    }
  }
}
