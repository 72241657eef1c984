//===- C6UnsafeCasts.cpp - An unsafe cast needs a waiver ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/Findings.h"

using namespace mlir;
using namespace mlir::constmemref;

void constmemref::checkC6UnsafeCasts(FlowAnalysis &flow, Findings &findings) {
  for (const Sink &sink : flow.getGraph().sinks) {
    if (sink.kind != use::UnsafeCast)
      continue;
    if (Finding *finding =
            findings.add(sink.op, sink.operand, 6, "drops const unchecked"))
      finding->addNote(
          sink.op->getLoc(),
          "use 'const.borrow' to read or 'const.clone' to write, or "
          "say why it is safe with const.allow = \"why\"");
  }
}
