//===- Immutability.cpp - Who else may write an argument? -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Immutability.h"

#include "IR/ConstAttributes.h"
#include "IR/MLIRVersion.h"
#include "IR/References.h"

#define DEBUG_TYPE "const-immutability"

using namespace mlir;
using namespace mlir::constmemref;

Immutability::Immutability(FlowAnalysis &flow, const Origins &origins,
                           const Changes &changes, const ExecutionOrder &order)
    : callGraph(flow.getCallGraph()), changes(changes),
      writers(flow, origins, changes, order) {
  findParameters();
}

bool Immutability::holdsAtEveryCall(const Function &function, unsigned index,
                                    Origins::GetOtherAccess getOtherAccess) {
  auto hasConflict = [&](const CallSite *site) {
    if (index < site->arguments.size() &&
        !writers.find(
            {*site, index, changes.getHidden(function), getOtherAccess}))
      return false;
    LDBG() << "argument #" << index << " of @" << function.op.getName()
           << " has a conflict at " << site->op->getLoc();
    return true;
  };
  return llvm::none_of(callGraph.findPossibleCalls(function), hasConflict);
}

bool Immutability::holdsAtEveryCall(const Function &function, unsigned index) {
  return holdsAtEveryCall(function, index, [&](Value parameter) {
    return getOtherAccess(parameter);
  });
}

/// Finds the greatest set of parameters with no other writer. Each starts in
/// it. It leaves if one of its calls has a conflict, or was free of conflicts
/// only thanks to a parameter of the caller that has left.
void Immutability::findParameters() {
  DenseMap<Value, SmallVector<Value, 1>> dependents;
  SmallVector<Value> refuted;
  for (const Function &function : callGraph.getFunctions()) {
    if (!function.isDefined)
      continue;

    for (auto [index, type] : llvm::enumerate(function.op.getArgumentTypes())) {
      if (!isBuffer(type))
        continue;
      Value parameter = function.op.getArgument(index);
      auto assume = [&](Value callersParameter) {
        dependents[callersParameter].push_back(parameter);
        return OtherAccess::NoOtherWriter;
      };
      if ((function.areAllCallsKnown() || hasPromise(function.op, index)) &&
          holdsAtEveryCall(function, index, assume))
        withoutOtherWriter.insert(parameter);
      else
        refuted.push_back(parameter);
    }
  }
  while (!refuted.empty())
    if (auto it = dependents.find(refuted.pop_back_val());
        it != dependents.end())
      for (Value dependent : it->second)
        if (withoutOtherWriter.erase(dependent))
          refuted.push_back(dependent);
}

std::optional<Conflict> Immutability::findConflict(const CallSite &site,
                                                   const Function &callee,
                                                   unsigned index) {
  auto trustPromises = [&](Value parameter) {
    unsigned own = cast<BlockArgument>(parameter).getArgNumber();
    if (isPromisedExclusive(site.caller->op, own))
      return OtherAccess::Exclusive;
    return isPromisedImmutable(site.caller->op, own)
               ? OtherAccess::NoOtherWriter
               : getOtherAccess(parameter);
  };
  return writers.find({site, index, changes.getHidden(callee), trustPromises});
}
