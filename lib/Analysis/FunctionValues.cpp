//===- FunctionValues.cpp - The targets of indirect calls -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Function values are followed through control flow and direct calls, without
// regard to the calling context.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Program.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::constmemref;

/// A value with more targets counts as unknown, which keeps the cost linear.
constexpr size_t kMaxTargets = 256;

/// Returns whether all that enters and leaves `function` is seen at direct
/// calls.
static bool isOnlyCalledDirectly(const Function &function) {
  return function.isDefined && !function.hasUnknownCallers &&
         !function.isAddressTaken && !function.callSites.empty();
}

void Program::addFunctionValueUse(OpOperand &use) {
  Operation *op = use.getOwner();
  SmallVector<Value> next;
  if (isCall(op)) {
    const CallSite &site = getCallSite(op);
    size_t index = &use - site.arguments.begin();
    if (index >= site.arguments.size() && use.get() == site.target)
      return;
    if (site.callees.size() == 1 && isOnlyCalledDirectly(*site.callees[0]) &&
        index < site.callees[0]->op.getNumArguments())
      next.push_back(site.callees[0]->op.getArgument(index));
  } else if (const Function *function = getReturnedFrom(op)) {
    if (isOnlyCalledDirectly(*function))
      for (const CallSite *site : function->callSites)
        if (site->op->getNumResults() == op->getNumOperands())
          next.push_back(site->op->getResult(use.getOperandNumber()));
  } else if (isa<SelectLikeOpInterface, RegionBranchOpInterface>(op) ||
             op->hasTrait<OpTrait::IsTerminator>()) {
    llvm::append_range(next, model.get(use).aliases);
  }

  FunctionValue &info = functionValues[use.get()];
  if (next.empty() || llvm::any_of(next, [&](Value value) {
        return value.getType() != use.get().getType();
      }))
    info.escapes = true;
  else
    llvm::append_range(info.flowsTo, next);
}

void Program::spreadFunctionValues() {
  // Each item is a value and one more thing that it may be; null is unknown.
  SmallVector<std::pair<Value, Function *>> pending;
  DenseSet<Value> fed;
  for (auto &[value, info] : functionValues)
    fed.insert_range(info.flowsTo);
  for (auto &[value, info] : functionValues) {
    if (auto constant = value.getDefiningOp<func::ConstantOp>())
      pending.emplace_back(value,
                           lookupSymbol(constant, constant.getValueAttr()));
    else if (!fed.contains(value))
      pending.emplace_back(value, nullptr);
  }

  while (!pending.empty()) {
    auto [value, target] = pending.pop_back_val();
    FunctionValue &info = functionValues[value];
    if (target && llvm::is_contained(info.targets, target))
      continue;
    if (target && (info.escapes || info.targets.size() == kMaxTargets))
      target->hasUnknownCallers = true;
    if (target && info.targets.size() < kMaxTargets) {
      info.targets.push_back(target);
    } else {
      target = nullptr;
      if (std::exchange(info.mayBeUnknown, true))
        continue;
    }
    for (Value next : info.flowsTo)
      pending.emplace_back(next, target);
  }
}

void Program::resolveFunctionValues() {
  auto add = [&](Value value) {
    if (isa<FunctionType>(value.getType()))
      functionValues[value];
  };
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    llvm::for_each(op->getResults(), add);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::for_each(block.getArguments(), add);
    if (auto constant = dyn_cast<func::ConstantOp>(op))
      if (Function *function = lookupSymbol(op, constant.getValueAttr()))
        function->isAddressTaken = true;
  });
  for (auto &[value, info] : functionValues)
    for (OpOperand &use : value.getUses())
      addFunctionValueUse(use);
  spreadFunctionValues();

  for (CallSite &site : callSites) {
    auto *it = functionValues.find(site.target);
    if (it == functionValues.end())
      continue;
    site.callees = it->second.targets;
    site.mayCallUnknown = it->second.mayBeUnknown;
    for (Function *callee : site.callees)
      callee->callSites.push_back(&site);
  }
}
