//===- FactsWatch.cpp - Facts through a pass that ignores them ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shield/FactsWatch.h"

#include "Transforms/Erase/Facts.h"
#include "Transforms/Erase/Premises.h"
#include "Transforms/Erase/ViewResults.h"
#include "llvm/ADT/SmallSet.h"

using namespace mlir;
using namespace mlir::constmemref;

static SmallVector<FunctionOpInterface> findFunctions(Operation *root) {
  SmallVector<FunctionOpInterface> functions;
  root->walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
    functions.push_back(function);
    return WalkResult::skip();
  });
  return functions;
}

static llvm::hash_code hashSignatures(ArrayRef<FunctionOpInterface> functions) {
  llvm::hash_code hash = 0;
  for (FunctionOpInterface function : functions)
    hash = llvm::hash_combine(hash, function->getAttrDictionary());
  return hash;
}

/// The hash of an argument does not depend on the order of its uses, and is 0
/// if it has none.
static SmallVector<size_t> hashArgumentUses(FunctionOpInterface function) {
  SmallVector<size_t> hashes;
  for (BlockArgument argument : function.getArguments()) {
    size_t &hash = hashes.emplace_back(0);
    for (OpOperand &use : argument.getUses())
      hash +=
          llvm::hash_combine(use.getOwner()->getName(),
                             use.getOwner()->getLoc(), use.getOperandNumber());
  }
  return hashes;
}

/// Returns whether an argument now has just the uses that another one had.
static bool haveArgumentsMoved(ArrayRef<size_t> before, ArrayRef<size_t> now) {
  llvm::SmallSet<size_t, 4> departed;
  for (auto [old, current] : llvm::zip(before, now))
    if (old && old != current)
      departed.insert(old);
  return llvm::any_of(llvm::zip(before, now), [&](auto hashes) {
    auto [old, current] = hashes;
    return old != current && departed.contains(current);
  });
}

FactsWatch::FactsWatch(Operation *root) : root(root) {
  SmallVector<FunctionOpInterface> functions = findFunctions(root);
  signatures = hashSignatures(functions);
  for (FunctionOpInterface function : functions)
    if (Attribute record = function->getDiscardableAttr(kFactsAttrName);
        record && !isLowered(function))
      argumentUses[{function.getNameAttr(), record}] =
          hashArgumentUses(function);
}

LogicalResult FactsWatch::updateAfterPass() {
  SmallVector<FunctionOpInterface> functions = findFunctions(root);
  for (FunctionOpInterface function : functions) {
    if (isLowered(function)) {
      // Deallocation never runs on a lowered function.
      function->removeDiscardableAttr(kReturnsViewAttrName);
      // The lowering to LLVM has used this up, and no other back end takes it.
      if (needsNoOutsideCallers(function))
        function->removeDiscardableAttr("llvm.linkage");
      continue;
    }
    Attribute record = function->getDiscardableAttr(kFactsAttrName);
    auto before = argumentUses.find({function.getNameAttr(), record});
    if (before == argumentUses.end())
      continue;
    std::optional<FunctionFacts> facts = FunctionFacts::fromAttribute(record);
    if (facts &&
        (!takesSameBuffers(function, facts->signature) ||
         haveArgumentsMoved(before->second, hashArgumentUses(function))))
      dropOutdatedFacts(function, *facts);
  }
  return hashSignatures(functions) == signatures ? success()
                                                 : enforcePremises(root);
}
