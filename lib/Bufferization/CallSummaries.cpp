//===- CallSummaries.cpp - What a call does to its buffers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/BufferGraph.h"
#include "Bufferization/Steps.h"

using namespace mlir;
using namespace mlir::constmemref;

FunctionOpInterface CallSummaries::getCallee(CallOpInterface call) {
  auto symbol = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
  return symbol ? symbolTables.lookupNearestSymbolFrom<FunctionOpInterface>(
                      call, symbol)
                : nullptr;
}

SmallVector<Operation *> CallSummaries::findDefinitions(CallOpInterface call) {
  if (auto target = dyn_cast<Value>(call.getCallableForCallee()))
    return definitionsByType.lookup(target.getType());
  Operation *callee = getCallee(call);
  if (summaries.contains(callee))
    return {callee};
  return {};
}

SmallVector<const CallSummary *> CallSummaries::lookup(CallOpInterface call) {
  SmallVector<const CallSummary *> found;
  for (Operation *definition : findDefinitions(call))
    found.push_back(&summaries.find(definition)->second);
  return found;
}

/// Returns what the caller may take memory to be that `aliases` refer to.
static OriginKinds asSeenByCaller(OriginKinds kinds, const Aliases &aliases) {
  kinds &= ~(origin::Argument | origin::ImmutableArgument);
  if (kinds & (origin::Stack | origin::Tensor))
    return origin::Unknown;
  if (!(kinds & (origin::Heap | origin::External)))
    return kinds;
  if (aliases.kinds & use::Keep)
    return origin::Unknown;
  return aliases.kinds & (use::Lend | use::Unknown) ? kinds | origin::External
                                                    : kinds;
}

/// Adds to the summary of `function` what its body shows, given the present
/// summaries of its callees. Returns whether there was anything to add.
bool CallSummaries::update(FunctionOpInterface function) {
  BufferGraph graph(function, *this);
  CallSummary &summary = summaries.find(function)->second;
  bool changed = false;
  auto join = [&](auto &known, auto found) {
    changed |= (known | found) != known;
    known |= found;
  };
  join(summary.callsOut, !graph.getCallsOut().empty());
  join(summary.changesShared, !graph.getBlindWrites().empty());
  join(summary.freesTensors, graph.freesTensors());

  for (Value root : graph.getValues()) {
    OriginKinds kinds = graph.getOriginKinds(root);
    if (!kinds)
      continue;
    Aliases aliases = graph.follow(root, /*intoClones=*/false);
    llvm::SmallSetVector<unsigned, 2> results;
    for (BufferUse use : aliases.uses)
      if (use.kinds & use::Return &&
          use.operand->getOperandNumber() < summary.results.size())
        results.insert(use.operand->getOperandNumber());

    if (kinds & (origin::Argument | origin::ImmutableArgument)) {
      CallSummary::Parameter &parameter =
          summary.parameters[cast<BlockArgument>(root).getArgNumber()];
      join(parameter.kinds, aliases.kinds & ~use::Return);
      changed |= parameter.results.set_union(results);
      continue;
    }
    join(summary.changesShared,
         (kinds & origin::Shared) && (aliases.kinds & use::Change));
    for (unsigned result : results) {
      join(summary.results[result], asSeenByCaller(kinds, aliases));
      for (unsigned other : results)
        if (other != result)
          changed |= summary.overlappingResults.insert({result, other});
    }
  }
  return changed;
}

static bool hasIndirectCall(ModuleOp module) {
  WalkResult result = module.walk([](CallOpInterface call) {
    return isa<Value>(call.getCallableForCallee()) ? WalkResult::interrupt()
                                                   : WalkResult::advance();
  });
  return result.wasInterrupted();
}

CallSummaries::CallSummaries(Operation *root) {
  // An indirect call cannot reach a private function whose address nobody
  // takes.
  auto module = dyn_cast<ModuleOp>(root);
  DenseSet<Operation *> addressTaken;
  if (module && hasIndirectCall(module))
    addressTaken = findAddressTaken(module, symbolTables);

  SetVector<Operation *> pending;
  root->walk([&](FunctionOpInterface function) {
    if (function.isExternal())
      return;
    CallSummary &summary = summaries[function];
    summary.parameters.resize(function.getNumArguments());
    summary.results.resize(function.getNumResults());
    if (!module || !function.isPrivate() || addressTaken.contains(function))
      definitionsByType[function.getFunctionType()].push_back(function);
    pending.insert(function);
  });

  DenseMap<Operation *, SmallVector<Operation *>> callers;
  for (Operation *function : pending)
    function->walk([&](CallOpInterface call) {
      for (Operation *callee : findDefinitions(call))
        callers[callee].push_back(function);
    });
  while (!pending.empty()) {
    Operation *function = pending.pop_back_val();
    if (update(cast<FunctionOpInterface>(function)))
      pending.insert_range(callers[function]);
  }
}
