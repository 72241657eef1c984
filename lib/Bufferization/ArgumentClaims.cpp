//===- ArgumentClaims.cpp - Keeping attributes true -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/ArgumentClaims.h"

#include "Analysis/ProgramAnalysis.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns the promise of `argument` that the program speaks against, if any.
static StringRef findBroken(ProgramAnalysis &analysis, Argument argument,
                            Evidence evidence) {
  auto [op, index] = argument;
  const Function &function = *analysis.getCallGraph().lookup(op);
  if (isPromisedExclusive(op, index) &&
      !analysis.getExclusivity().holdsAtEveryCall(function, index))
    return ConstDialect::kExclusiveAttrName;
  if (isPromisedImmutable(op, index) &&
      !analysis.getCallGraph().findPossibleCalls(function).empty() &&
      !(analysis.getImmutability().holdsAtEveryCall(function, index) &&
        analysis.getValidity(evidence).holdsAtEveryCall(function, index)))
    return ConstDialect::kImmutableAttrName;
  return {};
}

static SmallVector<Argument>
findArguments(Operation *module,
              function_ref<bool(FunctionOpInterface, unsigned)> isWanted) {
  SmallVector<Argument> arguments;
  module->walk([&](FunctionOpInterface function) {
    for (unsigned index : llvm::seq(function.getNumArguments()))
      if (isWanted(function, index))
        arguments.push_back({function, index});
  });
  return arguments;
}

SmallVector<Argument> constmemref::findKeptPromises(Operation *module) {
  SmallVector<Argument> arguments = findArguments(module, hasPromise);
  if (arguments.empty())
    return {};
  ProgramAnalysis analysis(module);
  return llvm::filter_to_vector(arguments, [&](Argument argument) {
    return findBroken(analysis, argument, Evidence::Promise).empty();
  });
}

using Claims = SmallVector<std::pair<Argument, StringRef>>;

/// The analysis reads these attributes, so they go once it has answered.
static void drop(const Claims &claims) {
  for (auto [argument, name] : claims)
    dropClaim(argument.function, argument.index, name);
}

void constmemref::dropBrokenPromises(Operation *module,
                                     ArrayRef<Argument> arguments,
                                     Evidence evidence) {
  // A call may hold only thanks to a promise on its caller's own argument.
  for (bool hasDropped = !arguments.empty(); hasDropped;) {
    ProgramAnalysis analysis(module);
    Claims broken;
    for (Argument argument : arguments)
      if (StringRef name = findBroken(analysis, argument, evidence);
          !name.empty())
        broken.emplace_back(argument, name);
    drop(broken);
    hasDropped = !broken.empty();
  }
}

void constmemref::dropStaleInferences(Operation *module) {
  SmallVector<Argument> arguments = findArguments(module, isInferred);
  if (arguments.empty())
    return;
  // No proof rests on an inferred attribute, so one round is enough.
  ProgramAnalysis analysis(module);
  Claims stale;
  for (Argument argument : arguments) {
    auto [op, index] = argument;
    if (isDeclaredImmutable(op, index) &&
        !analysis.isProvedImmutable(*analysis.getCallGraph().lookup(op), index))
      stale.emplace_back(argument, ConstDialect::kImmutableAttrName);
    if (isDeclaredExclusive(op, index) &&
        (op.isExternal() ||
         !analysis.getExclusivity().isExclusive(op.getArgument(index))))
      stale.emplace_back(argument, ConstDialect::kExclusiveAttrName);
  }
  drop(stale);
}
