//===- FunctionValues.cpp - The targets of indirect calls -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each `func.constant` flows through selects, branches and direct calls to the
// indirect calls that use it:
//
//   %r = func.constant @reader
//   %f = arith.select %p, %r, %argument
//   func.call_indirect %f(%m)               callees: @reader, or an unknown one
//
// A value with an input that is not modelled may be an unknown function. A
// function whose value meets a use that is not modelled has unknown callers.
// The calling context is left to UseConditions.cpp.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Calls/CallGraph.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::constmemref;

/// A value with more targets counts as unknown, which keeps the cost linear.
constexpr size_t kMaxTargets = 256;

/// Returns whether all that enters and leaves `function` is seen at direct
/// calls.
static bool isOnlyCalledDirectly(const Function &function) {
  return !function.mayRunUnseenBody && function.areAllCallsKnown() &&
         !function.isAddressTaken;
}

void CallGraph::addFunctionValueUse(OpOperand &use) {
  Operation *op = use.getOwner();
  SmallVector<Value> next;
  if (const CallSite *site = lookupCall(op)) {
    std::optional<unsigned> index = site->getArgumentIndex(use);
    if (!index && use.get() == site->target)
      return;
    const Function *callee =
        site->callees.size() == 1 ? site->callees[0] : nullptr;
    if (index && callee && !callee->mayRunUnseenBody &&
        *index < callee->op.getNumArguments())
      next.push_back(callee->op.getArgument(*index));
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
  info.escapes |= next.empty();
  for (Value value : next) {
    if (value.getType() == use.get().getType())
      info.flowsTo.push_back(value);
    else
      info.escapes = true;
  }
}

void CallGraph::propagateFunctionValues() {
  // Each item is a value and one more thing that it may be; null is unknown.
  SmallVector<std::pair<Value, Function *>> pending;
  DenseSet<Value> fed;
  for (auto &[value, info] : functionValues)
    fed.insert_range(info.flowsTo);
  // A call's result is fed only if all calls are in sight.
  auto hasOnlyKnownInputs = [&](Value value) {
    if (!fed.contains(value))
      return false;
    if (const Function *owner = getOwnerOfArgument(value))
      return isOnlyCalledDirectly(*owner);
    Operation *op = value.getDefiningOp();
    if (op && lookupCall(op))
      return true;
    // `addFunctionValueUse` follows only control flow. Any other op with a
    // region may pass its own operands in.
    Block *block = value.getParentBlock();
    if (!op && block->isEntryBlock())
      op = block->getParentOp();
    return (!op || isa<SelectLikeOpInterface, RegionBranchOpInterface>(op)) &&
           model.knowsAllInputs(value);
  };
  for (auto &[value, info] : functionValues) {
    if (auto constant = value.getDefiningOp<func::ConstantOp>())
      pending.emplace_back(value,
                           lookupSymbol(constant, constant.getValueAttr()));
    else if (!hasOnlyKnownInputs(value))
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
      info.hitBound |= info.targets.size() == kMaxTargets;
      target = nullptr;
      if (std::exchange(info.mayBeUnknown, true))
        continue;
    }
    for (Value next : info.flowsTo)
      pending.emplace_back(next, target);
  }
}

void CallGraph::resolveFunctionValues() {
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
  propagateFunctionValues();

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
