//===- Findings.cpp - Collecting and ordering findings --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/Findings.h"

using namespace mlir;
using namespace mlir::constmemref;

Finding *Findings::add(Operation *op, uint32_t operand, unsigned rule,
                       const Twine &text, bool isWarning) {
  assert(rule >= 2 && rule <= 8 && "no such rule");
  if (flow.getModel().isWaived(op) || !seen.insert({op, operand, rule}).second)
    return nullptr;
  Finding &finding = findings.emplace_back();
  finding.rule = rule;
  if (isWarning)
    finding.severity = DiagnosticSeverity::Warning;
  finding.op = op;
  finding.message = (quoteName(op) + " " + text).str();
  return &finding;
}

std::vector<Finding> Findings::take() {
  DenseMap<Operation *, SmallVector<Finding *, 1>> byOp;
  for (Finding &finding : findings) {
    auto &atOp = byOp[finding.op];
    // Two operands of one op may give the very same finding.
    if (atOp.empty() || atOp.back()->message != finding.message ||
        atOp.back()->notes != finding.notes)
      atOp.push_back(&finding);
  }
  std::vector<Finding> sorted;
  if (!byOp.empty())
    flow.getCallGraph().getRoot()->walk<WalkOrder::PreOrder>(
        [&](Operation *op) {
          for (Finding *finding : byOp.lookup(op))
            sorted.push_back(std::move(*finding));
        });
  findings.clear();
  return sorted;
}
