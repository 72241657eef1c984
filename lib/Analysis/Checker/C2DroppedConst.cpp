//===- C2DroppedConst.cpp - Const is not dropped unseen -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most casts and unknown ops that drop const are checked like a borrow: the
// flow graph follows their result. This reports those that it cannot follow:
//
//   %g = builtin.unrealized_conversion_cast %f
//       : (memref<f32>) -> () to (!const.memref<f32>) -> ()
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/Findings.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::constmemref;

void constmemref::checkC2DroppedConst(FlowAnalysis &flow, Findings &findings) {
  for (auto [operand, to] : flow.getGraph().unfollowedDrops) {
    Operation *op = operand->getOwner();
    Finding *finding = findings.add(
        op, operand->getOperandNumber(), 2,
        "may drop const inside a type, where it cannot be followed");
    if (!finding)
      continue;
    finding
        ->addNote(op->getLoc(), llvm::formatv("it may turn '{0}' into '{1}'",
                                              operand->get().getType(), to))
        .addNote(op->getLoc(),
                 "make the two types agree on const, or say why it is safe "
                 "with const.allow = \"why\"");
  }
}
