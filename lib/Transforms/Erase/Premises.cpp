//===- Premises.cpp - What a proof about calls rests on -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Erase/Premises.h"

#include "Analysis/Flow/Explain.h"
#include "IR/References.h"
#include "Transforms/Erase/Facts.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::constmemref;

static constexpr StringLiteral kNoOutsideCallers = "no_outside_callers";
static constexpr StringLiteral kSignature = "signature";
static constexpr StringLiteral kCopyRemoved = "copy_removed";

static DictionaryAttr getPremise(Operation *function) {
  return dyn_cast_if_present<DictionaryAttr>(
      function->getDiscardableAttr(kPremiseAttrName));
}

bool constmemref::needsNoOutsideCallers(Operation *function) {
  DictionaryAttr premise = getPremise(function);
  return premise && premise.contains(kNoOutsideCallers);
}

bool constmemref::hasRemovedCopy(Operation *function) {
  DictionaryAttr premise = getPremise(function);
  return premise && premise.contains(kCopyRemoved);
}

bool constmemref::awaitsBufferization(Operation *root) {
  auto touches = [](Operation *op, auto isKind) {
    return llvm::any_of(op->getOperandTypes(), isKind) ||
           llvm::any_of(op->getResultTypes(), isKind);
  };
  WalkResult result = root->walk([&](Operation *op) {
    bool tiesThem = touches(op, llvm::IsaPred<TensorType>) &&
                    touches(op, isBuffer) && !isa<CallOpInterface>(op);
    return tiesThem ? WalkResult::interrupt() : WalkResult::advance();
  });
  return result.wasInterrupted();
}

//===----------------------------------------------------------------------===//
// Recording
//===----------------------------------------------------------------------===//

/// Adds to the premise that `function` may have already.
static void addPremise(const Function &function, bool needsAllCalls,
                       bool isReliedOn) {
  Builder builder(function.op.getContext());
  NamedAttrList premise(getPremise(function.op));
  // A caller cannot choose the memory of a function without parameters.
  if (needsAllCalls && !function.hasUnknownCallers &&
      function.op.getNumArguments() != 0) {
    premise.erase(kSignature);
    premise.set(kNoOutsideCallers, builder.getUnitAttr());
  } else if (!premise.get(kNoOutsideCallers)) {
    premise.set(kSignature, TypeAttr::get(builder.getFunctionType(
                                function.op.getArgumentTypes(),
                                function.op.getResultTypes())));
  }
  if (isReliedOn)
    premise.set(kCopyRemoved, builder.getUnitAttr());
  function.op->setDiscardableAttr(kPremiseAttrName,
                                  premise.getDictionary(builder.getContext()));
}

void constmemref::recordPremises(const CallGraph &callGraph,
                                 ArrayRef<ProvedByCalls> proofs,
                                 bool isReliedOn) {
  SetVector<const Function *> callers;
  bool isAnyAddressTaken = false;
  auto addCallersOf = [&](const Function &function) {
    isAnyAddressTaken |= function.isAddressTaken;
    for (const CallSite *site : function.callSites)
      if (site->caller)
        callers.insert(site->caller);
  };
  for (auto [function, needsAllCalls] : proofs) {
    if (needsAllCalls || isReliedOn || !function->callSites.empty())
      addPremise(*function, needsAllCalls, isReliedOn);
    addCallersOf(*function);
  }
  for (size_t next = 0; next < callers.size(); ++next)
    addCallersOf(*callers[next]);
  // A function value may pass through any function on its way to a call.
  if (isAnyAddressTaken)
    for (const Function &function : callGraph.getFunctions())
      if (function.isDefined)
        callers.insert(&function);
  // Even a promise may have been confirmed by what all calls of a caller pass.
  bool needsAllCalls =
      !isReliedOn ||
      llvm::any_of(proofs, std::mem_fn(&ProvedByCalls::needsAllCalls));
  for (const Function *caller : callers)
    addPremise(*caller, needsAllCalls, isReliedOn);
}

void ReliedPremises::record(Operation *root) const {
  if (byCalls.empty() && bySignature.empty())
    return;
  AccessModel model;
  SymbolTableCollection symbols;
  CallGraph callGraph(root, model, symbols);
  for (bool needsAllCalls : {true, false}) {
    SmallVector<ProvedByCalls> proofs;
    for (Operation *op : needsAllCalls ? byCalls : bySignature)
      if (const Function *function = callGraph.lookup(op))
        proofs.push_back({function, needsAllCalls});
    recordPremises(callGraph, proofs, /*isReliedOn=*/true);
  }
  // Unlike a fact, the linkage cannot wait for `--const-apply-facts`, which a
  // pipeline need not run. It is parsed, since the core does not link its
  // dialect.
  for (const Function &function : callGraph.getFunctions())
    if (isa<func::FuncOp>(*function.op) && needsNoOutsideCallers(function.op) &&
        getLinkage(function.op).empty())
      function.op->setDiscardableAttr(
          "llvm.linkage",
          parseAttribute("#llvm.linkage<internal>", root->getContext()));
}

//===----------------------------------------------------------------------===//
// Checking
//===----------------------------------------------------------------------===//

/// Returns what has happened to `function` that may void a proof about its
/// callees or itself, or an empty string.
static StringRef findBreach(const Function &function,
                            IsLoweredFrom isLoweredFrom) {
  FunctionOpInterface op = function.op.getInterface();
  // Skip a C wrapper: the function that it wraps counts as exported. Skip a
  // `spirv.func`, which no longer shows its launches. Vulkan forbids its
  // buffers to overlap with or without facts.
  if (!op || isCWrapper(op) || op->getName().getDialectNamespace() == "spirv")
    return {};
  // The lowerings for GPUs give each helper a C wrapper, which no host can
  // call.
  if (op.isPrivate() && op->getParentOp() &&
      op->getParentOp()->getName().getStringRef() == "gpu.module" &&
      (!getPremise(op) || needsNoOutsideCallers(op)))
    return {};
  DictionaryAttr premise = getPremise(op);
  // This matters only if the function now calls one that has a premise.
  if (!premise)
    return function.isExported ? "is a new caller that is visible outside" : "";
  auto recorded = premise.getAs<TypeAttr>(kSignature);
  if (!recorded)
    return function.isExported ? "can now be called from outside" : "";
  auto signature = dyn_cast<FunctionType>(recorded.getValue());
  bool isUnchanged =
      signature &&
      (isLowered(op) ? !isLoweredFrom || isLoweredFrom(op, signature)
                     : takesSameBuffers(op, signature));
  return isUnchanged ? "" : "has changed its signature";
}

namespace {
struct Breach {
  const Function *function;
  StringRef what;
};
} // namespace

/// Returns each function that has a breach or is called by one that has, with
/// the nearest such breach.
static llvm::MapVector<const Function *, Breach>
findAffected(const CallGraph &callGraph, IsLoweredFrom isLoweredFrom) {
  llvm::MapVector<const Function *, Breach> affected;
  std::optional<Breach> anyBrokenPremise;
  for (const Function &function : callGraph.getFunctions()) {
    StringRef what = findBreach(function, isLoweredFrom);
    if (what.empty())
      continue;
    affected[&function] = {&function, what};
    if (getPremise(function.op))
      anyBrokenPremise = affected[&function];
  }
  // After a lowering, the call graph no longer follows function values.
  if (anyBrokenPremise)
    for (const Function &function : callGraph.getFunctions())
      if (function.isAddressTaken || function.hasOpaqueUses)
        affected.try_emplace(&function, *anyBrokenPremise);
  for (size_t next = 0; next < affected.size(); ++next) {
    auto [function, breach] = *(affected.begin() + next);
    for (const CallSite *site : function->calls)
      for (const Function *callee : site->callees)
        affected.try_emplace(callee, breach);
  }
  return affected;
}

LogicalResult constmemref::enforcePremises(Operation *root,
                                           IsLoweredFrom isLoweredFrom) {
  WalkResult search = root->walk<WalkOrder::PreOrder>([](Operation *op) {
    if (getPremise(op))
      return WalkResult::interrupt();
    return isa<FunctionOpInterface>(op) ? WalkResult::skip()
                                        : WalkResult::advance();
  });
  if (!search.wasInterrupted())
    return success();

  AccessModel model;
  SymbolTableCollection symbols;
  CallGraph callGraph(root, model, symbols);
  DenseSet<const Function *> reported;
  for (auto [function, breach] : findAffected(callGraph, isLoweredFrom)) {
    Operation *op = function->op;
    if (!getPremise(op))
      continue;
    if (hasRemovedCopy(op)) {
      if (!reported.insert(breach.function).second)
        continue;
      InFlightDiagnostic error = emitError(breach.function->op.getLoc());
      error << symbolName(*breach.function) << " " << breach.what
            << ", but an earlier pass has removed a copy or reordered loops, "
               "which is right only if the calls stay as they were";
      error.attachNote() << "make this change before '--const-bufferize', "
                            "'--const-elide-clones', '--const-elide-copies' or "
                            "'--const-reorder-loops'";
      continue;
    }
    op->removeDiscardableAttr(kPremiseAttrName);
    if (!op->removeDiscardableAttr(kFactsAttrName))
      continue;
    InFlightDiagnostic warning = emitWarning(op->getLoc());
    warning << "dropping the const facts of '" << function->op.getName()
            << "', which rest on its calls";
    warning.attachNote(breach.function->op.getLoc())
        << symbolName(*breach.function) << " " << breach.what;
  }
  return success(reported.empty());
}
