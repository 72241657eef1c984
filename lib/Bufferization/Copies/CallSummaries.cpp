//===- CallSummaries.cpp - What a call does to its buffers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Copies/CallSummaries.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "Transforms/Erase/Premises.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::constmemref;

void CallSummaries::summarize(const Function &function,
                              FunctionSummaries &core) {
  CallSummary &summary = summaries[function.index];
  for (Value argument : function.op.getArguments())
    summary.parameters.push_back({isBuffer(argument.getType())
                                      ? core.describeParameter(argument)
                                      : ParameterSummary()});

  SmallVector<std::pair<const Origin *, unsigned>> allocations;
  for (auto [index, type] : llvm::enumerate(function.op.getResultTypes())) {
    OriginKinds &kinds = summary.results.emplace_back(origin::None);
    if (!isBuffer(type))
      continue;
    for (const Origin *origin : core.findReturned(function, index)) {
      kinds |= origin->getKindForCaller();
      if (origin->kind & origin::Owned)
        allocations.emplace_back(origin, index);
    }
    // A constant that is returned as plain may be copied, so that callers can
    // free it. Behind `const.readonly` it stays what it is, like any global.
    if (kinds & origin::Constant && isPlainReadOnlyResult(function.op, index))
      kinds |= origin::Global;
  }

  // Each result is paired with the first that may have the same allocation. A
  // wildcard may be any, and all results of an external call may be one.
  bool hasWildcard = llvm::any_of(
      allocations, [](auto allocation) { return !allocation.first->value; });
  DenseMap<std::pair<Operation *, Value>, unsigned> firstResults;
  for (auto [origin, index] : allocations) {
    std::pair key(hasWildcard ? nullptr : origin->op,
                  hasWildcard || origin->kind == origin::External
                      ? Value()
                      : origin->value);
    unsigned first = firstResults.try_emplace(key, index).first->second;
    if (first != index)
      summary.overlappingResults.append({{first, index}, {index, first}});
  }
}

/// An external function does not take over its argument. But an unknown callee
/// may be one of our own functions, which may free or keep it.
void CallSummaries::addEffectsOfUnknownCallees() {
  DenseSet<Type> seen;
  UseKinds kinds = use::None;
  OriginKinds results = origin::None;
  for (const CallSite &site : getCallGraph().getCallSites()) {
    if (!site.mayCallUnknown || !site.target ||
        !seen.insert(site.target.getType()).second)
      continue;
    for (const CallSummary *callee : lookup(site)) {
      for (const CallSummary::Parameter &parameter : callee->parameters)
        kinds |= parameter.kinds;
      for (OriginKinds result : callee->results)
        results |= result & (origin::Global | origin::Unknown);
    }
  }
  for (CallSummary &summary : summaries) {
    for (CallSummary::Parameter &parameter : summary.parameters) {
      if (parameter.kinds & use::UnknownCall)
        parameter.kinds |= kinds;
      if (parameter.kinds & use::TrustedUnknownCall)
        parameter.kinds |= kinds & ~(use::Write | use::AnyFree);
    }
    for (OriginKinds &result : summary.results)
      if (result & origin::External)
        result |= results;
  }
}

void CallSummaries::findEffectsBeyondParameters() {
  const CallGraph &callGraph = getCallGraph();
  bool anyFrees = false;
  callGraph.getRoot()->walk([&](bufferization::DeallocTensorOp op) {
    if (const Function *function = callGraph.getEnclosing(op))
      anyFrees = summaries[function->index].freesTensors = true;
  });
  for (Value buffer : analysis.getOrigins().findUntracedBuffers())
    for (Operation *user : buffer.getUsers())
      if (const Function *function = callGraph.getEnclosing(user))
        summaries[function->index].hasUntracedBuffer = true;

  callGraph.updateCalleesFirst([&](const Function &function) {
    CallSummary &own = summaries[function.index];
    std::pair before(own.freesTensors, own.hasUntracedBuffer);
    for (const CallSite *site : function.calls) {
      own.freesTensors |= anyFrees && site->mayCallUnknown;
      for (const Function *callee : site->callees) {
        own.freesTensors |= summaries[callee->index].freesTensors;
        own.hasUntracedBuffer |= summaries[callee->index].hasUntracedBuffer;
      }
    }
    return before != std::pair(own.freesTensors, own.hasUntracedBuffer);
  });
}

void CallSummaries::findUnchangedParameters() {
  for (const Function &function : getCallGraph().getFunctions())
    if (function.isDefined && function.areAllCallsKnown())
      for (BlockArgument parameter : function.op.getArguments())
        if ((isa<ConstMemRefType>(parameter.getType()) ||
             isDeclaredImmutable(function.op, parameter.getArgNumber())) &&
            analysis.getClaims().holds(function, parameter.getArgNumber(),
                                       Claim::NoOtherWriter))
          withoutOtherWriter.insert(parameter);
}

SetVector<Value> constmemref::findComputedFrom(SetVector<Value> values) {
  auto add = [&](ValueRange candidates) {
    for (Value value : candidates)
      if (isBuffer(value.getType()) || isa<TensorType>(value.getType()))
        values.insert(value);
  };
  DenseSet<Operation *> seen;
  for (size_t next = 0; next < values.size(); ++next) {
    for (Operation *user : values[next].getUsers()) {
      if (!seen.insert(user).second)
        continue;
      add(getDefinedValues(user));
      if (user->hasTrait<OpTrait::IsTerminator>())
        add(user->getParentOp()->getResults());
    }
  }
  return values;
}

bool CallSummaries::handsToAllUnseenCode(Operation *op,
                                         const SetVector<Value> &values) const {
  const CallSite *site = getCallGraph().lookupCall(op);
  if (!site || site->mayCallUnknown || site->callees.size() != 1)
    return false;
  ArrayRef<CallSummary::Parameter> parameters =
      summaries[site->callees.front()->index].parameters;
  return llvm::any_of(llvm::enumerate(site->arguments), [&](auto argument) {
    return values.contains(argument.value().get()) &&
           (argument.index() >= parameters.size() ||
            parameters[argument.index()].goesToAllUnseenCode);
  });
}

/// Returns whether a parameter has lost `goesToAllUnseenCode`.
bool CallSummaries::updateUnseenCode(const Function &function) {
  SmallVector<Operation *> unseen;
  for (const Change &change : changes.getIn(&function)) {
    const CallSite *site = getCallGraph().lookupCall(change.op);
    if (change.isHidden && (!site || changes.mayRunUnseenCode(*site)))
      unseen.push_back(change.op);
  }
  if (unseen.empty())
    return false;

  bool changed = false;
  for (auto [argument, parameter] : llvm::zip(
           function.op.getArguments(), summaries[function.index].parameters)) {
    if (!parameter.goesToAllUnseenCode)
      continue;
    SetVector<Value> values;
    if (isBuffer(argument.getType()) || isa<TensorType>(argument.getType()))
      values.insert(argument);
    values = findComputedFrom(std::move(values));
    parameter.goesToAllUnseenCode = llvm::all_of(unseen, [&](Operation *op) {
      return handsToAllUnseenCode(op, values);
    });
    changed |= !parameter.goesToAllUnseenCode;
  }
  return changed;
}

CallSummaries::CallSummaries(Operation *root)
    : analysis(root), order(analysis.getOrder()),
      changes(analysis.getChanges()),
      summaries(getCallGraph().getFunctions().size()) {
  FunctionSummaries core(analysis.getFlow(), order);
  for (const Function &function : getCallGraph().getFunctions())
    if (function.isDefined)
      summarize(function, core);
  addEffectsOfUnknownCallees();
  findEffectsBeyondParameters();
  findUnchangedParameters();
  getCallGraph().updateCalleesFirst(
      [&](const Function &function) { return updateUnseenCode(function); });
}

SmallVector<const CallSummary *>
CallSummaries::lookup(const CallSite &site) const {
  SmallVector<const CallSummary *> found;
  for (const Function *callee : llvm::concat<const Function *const>(
           getCallGraph().getCandidates(site),
           ArrayRef<const Function *>(site.callees)))
    if (callee->isDefined)
      found.push_back(&summaries[callee->index]);
  return found;
}
