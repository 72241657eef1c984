//===- ImmutableArguments.cpp - Keeping const.immutable true --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/ImmutableArguments.h"

#include "Analysis/ProgramAnalysis.h"
#include "IR/ConstAttributes.h"

using namespace mlir;
using namespace mlir::constmemref;

static bool holds(ProgramAnalysis &analysis, Argument argument,
                  Evidence evidence) {
  const Function &function = *analysis.getCallGraph().lookup(argument.function);
  return analysis.getCallGraph().findPossibleCalls(function).empty() ||
         (analysis.getImmutability().holdsAtEveryCall(function,
                                                      argument.index) &&
          analysis.getValidity(evidence).holdsAtEveryCall(function,
                                                          argument.index));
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
  SmallVector<Argument> arguments = findArguments(module, isPromisedImmutable);
  if (arguments.empty())
    return {};
  ProgramAnalysis analysis(module);
  return llvm::filter_to_vector(arguments, [&](Argument argument) {
    return holds(analysis, argument, Evidence::Promise);
  });
}

void constmemref::dropUnprovenImmutable(Operation *module,
                                        SmallVector<Argument> arguments,
                                        Evidence evidence) {
  // A call may hold only because its caller's own argument is immutable.
  for (size_t before = 0; !arguments.empty() && arguments.size() != before;) {
    before = arguments.size();
    ProgramAnalysis analysis(module);
    auto *broken = llvm::partition(arguments, [&](Argument argument) {
      return holds(analysis, argument, evidence);
    });
    for (auto [function, index] : llvm::make_range(broken, arguments.end()))
      dropImmutable(function, index);
    arguments.erase(broken, arguments.end());
  }
}

void constmemref::dropStaleInferences(Operation *module) {
  SmallVector<Argument> arguments = findArguments(module, isInferred);
  if (arguments.empty())
    return;
  // No proof rests on an inferred attribute, so one round is enough.
  ProgramAnalysis analysis(module);
  llvm::erase_if(arguments, [&](Argument argument) {
    return analysis.isProvedImmutable(
        *analysis.getCallGraph().lookup(argument.function), argument.index);
  });
  for (auto [function, index] : arguments)
    dropImmutable(function, index);
}
