//===- Checker.cpp - The whole-program checker ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Analysis/Checker.h"

#include "Analysis/Findings.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Reports C6.
static void checkUnsafeCasts(FlowAnalysis &analysis, Findings &findings) {
  for (const Sink &sink : analysis.getGraph().getSinks()) {
    if (sink.kind != Sink::UnsafeCast)
      continue;
    if (Finding *finding =
            findings.add(sink.op, sink.operand, 6, "drops const unchecked"))
      finding->note(sink.op->getLoc(),
                    "use 'const.borrow' to read or 'const.clone' to write, or "
                    "say why it is safe with const.allow = \"why\"");
  }
}

void constmemref::checkAllRules(FlowAnalysis &analysis, Findings &findings) {
  checkAccesses(analysis, findings);
  checkUnsafeCasts(analysis, findings);
  checkImmutability(analysis, findings);
  checkLifetimes(analysis, findings);
}

LogicalResult constmemref::verifyConstRules(Operation *root, bool strict) {
  FlowAnalysis analysis(root);
  Findings findings(analysis);
  checkAllRules(analysis, findings);
  return findings.emit(strict);
}
