//===- KeepPromises.cpp - Attributes through a pass that sees types -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shield/Hiding/KeepPromises.h"

#include "Analysis/Checker/Checker.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/Access/ControlFlow.h"
#include "IR/Access/Views.h"
#include "IR/References.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::constmemref;

void constmemref::recordWaivers(Operation *root, Records &records) {
  // The waived ops around the one that is visited, with their reasons.
  SmallVector<std::pair<Operation *, StringAttr>> open;
  root->walk([&](Operation *op, const WalkStage &stage) {
    if (stage.isBeforeAllRegions() && op != root) {
      if (auto reason = dyn_cast_if_present<StringAttr>(
              op->getDiscardableAttr(ConstDialect::kAllowAttrName)))
        open.emplace_back(op, reason);
      if (!open.empty() && op->getNumOperands()) {
        records.getOrCreate(op).waiver = open.back().second;
        records.hasWaivers = true;
      }
    }
    if (stage.isAfterAllRegions() && !open.empty() && open.back().first == op)
      open.pop_back();
  });
}

/// A waiver goes on each op that could have a finding. It goes on no loop or
/// branch, into which the pass may have moved ops that were not waived.
static bool takesWaiver(Operation *op) {
  if (isConstCast(op) || (op->getNumRegions() && forwardsUnchanged(op)))
    return false;
  return !llvm::all_of(op->getOperandTypes(), isData) ||
         (!op->getNumRegions() && !isMemoryEffectFree(op));
}

void constmemref::restoreWaivers(Operation *root, const Records &records) {
  if (!records.hasWaivers)
    return;
  AccessModel model;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (const OpRecord *record : records.lookupAll(op))
      if (record->waiver && !model.isWaived(op) && takesWaiver(op))
        op->setDiscardableAttr(ConstDialect::kAllowAttrName, record->waiver);
  });
}

TemporaryWaiver::TemporaryWaiver(Operation *op) {
  if (op->getDiscardableAttr(ConstDialect::kAllowAttrName))
    return;
  waived = op;
  op->setDiscardableAttr(
      ConstDialect::kAllowAttrName,
      StringAttr::get(op->getContext(), "checked afterwards"));
}

TemporaryWaiver::~TemporaryWaiver() {
  if (waived)
    waived->removeDiscardableAttr(ConstDialect::kAllowAttrName);
}

/// Returns the values that an attribute makes read-only, and that are misused.
static SmallVector<Value> findViolated(Operation *root) {
  ProgramAnalysis analysis(root);
  if (findErrors(analysis).empty())
    return {};
  FlowAnalysis &flow = analysis.getFlow();
  SmallVector<Value> violated;
  for (const Function &function : analysis.getCallGraph().getFunctions())
    if (function.isDefined && !function.callSites.empty())
      for (BlockArgument argument : function.op.getArguments())
        if (argument.getArgNumber() < function.op.getNumArguments() &&
            function.op.getArgAttr(argument.getArgNumber(),
                                   ConstDialect::kReadonlyAttrName) &&
            isa<BaseMemRefType>(argument.getType()) &&
            flow.findReasonToBeMutable(argument))
          violated.push_back(argument);
  for (const CallSite &site : analysis.getCallGraph().getCallSites())
    for (OpResult result : site.op->getResults())
      if (isa<BaseMemRefType>(result.getType()) &&
          analysis.getCallGraph().mayReturnReadOnly(site,
                                                    result.getResultNumber()) &&
          flow.findReasonToBeMutable(result))
        violated.push_back(result);
  root->walk([&](bufferization::ToBufferOp op) {
    Value buffer = op->getResult(0);
    if (op.getReadOnly() && isa<BaseMemRefType>(buffer.getType()) &&
        flow.mayMeet(buffer, use::Write | use::Free))
      violated.push_back(buffer);
  });
  return violated;
}

bool constmemref::spellOutViolations(Operation *root) {
  SmallVector<Value> violated = findViolated(root);
  // An earlier pass may have done this already.
  llvm::erase_if(violated, [](Value value) {
    return llvm::all_of(value.getUsers(), llvm::IsaPred<CastOp>);
  });
  for (Value value : violated) {
    OpBuilder builder(value.getContext());
    builder.setInsertionPointAfterValue(value);
    auto cast = CastOp::create(builder, value.getLoc(), value);
    value.replaceAllUsesExcept(BorrowOp::create(builder, value.getLoc(), cast),
                               cast);
  }
  return !violated.empty();
}
