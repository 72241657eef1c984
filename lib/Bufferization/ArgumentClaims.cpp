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

NamedAttrList &ArgumentAttributes::operator[](Argument argument) {
  SmallVector<NamedAttrList, 0> &all = lists[argument.function];
  if (all.empty())
    for (unsigned index : llvm::seq(argument.function.getNumArguments()))
      all.emplace_back(argument.function.getArgAttrDict(index));
  return all[argument.index];
}

void ArgumentAttributes::apply() {
  for (auto &[function, all] : lists) {
    SmallVector<DictionaryAttr> dictionaries;
    for (NamedAttrList &list : all)
      dictionaries.push_back(list.getDictionary(function->getContext()));
    cast<FunctionOpInterface>(function).setAllArgAttrs(dictionaries);
  }
}

/// Returns the promise of `argument` that the program speaks against, if any.
static StringRef findBroken(ProgramAnalysis &analysis, Argument argument,
                            Evidence evidence) {
  auto [op, index] = argument;
  const Function &function = *analysis.getCallGraph().lookup(op);
  Claims &claims = analysis.getClaims();
  if (isPromisedExclusive(op, index) &&
      !claims.holds(function, index, Claim::Exclusive))
    return ConstDialect::kExclusiveAttrName;
  if (isPromisedImmutable(op, index) &&
      !claims.holds(function, index, Claim::Immutable, evidence))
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

using Attributes = SmallVector<std::pair<Argument, StringRef>>;

/// The analysis reads these attributes, so they go once it has answered.
static void drop(const Attributes &attributes) {
  ArgumentAttributes changed;
  for (auto [argument, name] : attributes)
    dropClaim(changed[argument], name);
  changed.apply();
}

void constmemref::dropBrokenPromises(Operation *module,
                                     ArrayRef<Argument> arguments,
                                     Evidence evidence) {
  // A call may hold only thanks to a promise on its caller's own argument.
  for (bool hasDropped = !arguments.empty(); hasDropped;) {
    ProgramAnalysis analysis(module);
    Attributes broken;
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
  Attributes stale;
  for (Argument argument : arguments) {
    auto [op, index] = argument;
    const Function &function = *analysis.getCallGraph().lookup(op);
    if (isDeclaredImmutable(op, index) &&
        !analysis.getClaims().holds(function, index, Claim::Immutable))
      stale.emplace_back(argument, ConstDialect::kImmutableAttrName);
    if (isDeclaredExclusive(op, index) &&
        !analysis.getClaims().holds(function, index, Claim::Exclusive))
      stale.emplace_back(argument, ConstDialect::kExclusiveAttrName);
  }
  drop(stale);
}
