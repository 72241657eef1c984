//===- Immutability.cpp - Who else may write an argument ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Immutability.h"

#include "Analysis/Overlap.h"
#include "Analysis/Validity.h"
#include "IR/AccessTable.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Comparisons allowed for each change and call. Past them, concurrent ops are
/// taken to conflict, which keeps the cost linear.
constexpr size_t kBudgetPerOp = 1024;

Immutability::Immutability(FlowAnalysis &analysis)
    : analysis(analysis), program(analysis.getProgram()),
      graph(analysis.getGraph()), roots(analysis),
      infos(program.getFunctions().size() + 1) {
  collectChanges();
  propagateThroughCalls();
  groupConcurrentChanges();
  solve();
}

//===----------------------------------------------------------------------===//
// What each function changes
//===----------------------------------------------------------------------===//

/// Returns whether `op` may write through a handle or by means unknown.
static bool hasUnseenEffects(Operation *op, AccessModel &model) {
  if (!op->isRegistered())
    return !model.isDescribed(op);
  StringRef dialect = op->getName().getDialectNamespace();
  bool takesHandle = llvm::any_of(op->getOperandTypes(), [](Type type) {
    return !isData(type) && !isBuffer(type) && !isa<FunctionType>(type) &&
           !isToken(type);
  });
  return (takesHandle && dialect != "async" && !isMemoryEffectFree(op)) ||
         isOp(op, "llvm.inline_asm") || isOp(op, "emitc.call_opaque");
}

void Immutability::collectChanges() {
  auto add = [&](Operation *op, NodeId node, uint32_t operand, bool isCall) {
    Change change{op, roots.of(node),
                  graph.getNode(node).level ? kNone : operand};
    changes.push_back(change);
    if (isCall)
      changesAtCall[op].push_back(change);
  };
  for (const Sink &sink : graph.getSinks())
    if (sink.kind != Sink::Kept)
      add(sink.op, sink.node, sink.operand, program.isCall(sink.op));
  for (const Edge &edge : graph.getEdges())
    if (edge.kind == Edge::Pass && analysis.mayChange(edge.to))
      add(edge.op, edge.from, edge.operand, true);

  program.getRoot()->walk([&](Operation *op) {
    if (hasUnseenEffects(op, analysis.getModel()) && !program.isCall(op))
      changes.push_back({op, roots.getOpaque(), kNone});
    bool isAsynchronous = timeline.addIfAsynchronous(op);
    if (!isAsynchronous && !isParallel(op))
      return;
    const Function *own = program.lookup(op);
    FunctionInfo &info = getInfo(own ? own : program.getEnclosing(op));
    info.isConcurrent = true;
    info.leavesWorkRunning |= isAsynchronous && timeline.mayOutliveFunction(op);
  });

  for (const Change &change : changes) {
    Roots::Set hidden = roots.withoutLocals(change.roots);
    if (hidden == Roots::kEmpty)
      continue;
    FunctionInfo &info = getInfo(program.getEnclosing(change.op));
    info.hidden = roots.unite(info.hidden, hidden);
  }
}

Roots::Set Immutability::getHidden(const CallSite &site) {
  Roots::Set hidden = site.mayCallUnknown ? roots.getOpaque() : Roots::kEmpty;
  for (const Function *callee : site.callees)
    hidden = roots.unite(hidden, getInfo(callee).hidden);
  return hidden;
}

void Immutability::propagateThroughCalls() {
  for (const CallSite &site : program.getCallSites()) {
    FunctionInfo &caller = getInfo(site.caller);
    if (site.mayCallUnknown)
      caller.hidden = roots.unite(caller.hidden, roots.getOpaque());
  }
  SmallVector<const Function *> pending;
  for (const Function &function : program.getFunctions()) {
    FunctionInfo &info = getInfo(&function);
    if (!function.isDefined && !isRunnerUtilsReader(function.op.getName()))
      info.hidden = roots.getOpaque();
    if (info.hidden != Roots::kEmpty || info.leavesWorkRunning)
      pending.push_back(&function);
  }
  while (!pending.empty()) {
    const Function *callee = pending.pop_back_val();
    const FunctionInfo &info = getInfo(callee);
    for (const CallSite *site : callee->callSites) {
      FunctionInfo &caller = getInfo(site->caller);
      Roots::Set hidden = roots.unite(caller.hidden, info.hidden);
      bool grew = std::exchange(caller.hidden, hidden) != hidden;
      if (info.leavesWorkRunning) {
        timeline.addUnawaited(site->op);
        caller.isConcurrent = true;
        grew |= !std::exchange(caller.leavesWorkRunning, true);
      }
      if (grew && site->caller)
        pending.push_back(site->caller);
    }
  }
}

void Immutability::groupConcurrentChanges() {
  if (llvm::none_of(infos, [](const auto &info) { return info.isConcurrent; }))
    return;
  DenseMap<const Function *, SmallVector<const Function *>> callees;
  SmallVector<const Function *> pending;
  for (const CallSite &site : program.getCallSites()) {
    changes.push_back({site.op, getHidden(site), kNone});
    llvm::append_range(callees[site.caller], site.callees);
    if (getInfo(site.caller).isConcurrent)
      llvm::append_range(pending, site.callees);
  }
  while (!pending.empty()) {
    const Function *function = pending.pop_back_val();
    if (!std::exchange(getInfo(function).hasConcurrentCaller, true))
      llvm::append_range(pending, callees[function]);
  }

  budget = kBudgetPerOp * changes.size();
  for (const Change &change : changes) {
    FunctionInfo &info = getInfo(program.getEnclosing(change.op));
    if (!info.isConcurrent || change.roots == Roots::kEmpty ||
        !change.op->getBlock())
      continue;
    info.changes.push_back(change);
    if (timeline.isAsynchronous(change.op))
      info.asynchronousChanges.push_back(change);
    for (Operation *op = change.op; (op = op->getParentOp());)
      if (isParallel(op))
        changesInParallel[op].push_back(change);
  }
}

//===----------------------------------------------------------------------===//
// Conflicts
//===----------------------------------------------------------------------===//

static bool mayBeSame(const Root &read, const Root &written,
                      function_ref<bool(Value)> isExclusive) {
  if (&read == &written || read.kind == Root::Any || written.kind == Root::Any)
    return true;
  if (written.kind == Root::Fresh)
    return read.kind == Root::Unknown && written.isExposed;
  switch (read.kind) {
  case Root::Fresh:
    return written.kind == Root::Unknown && read.isExposed;
  case Root::Argument:
    return (written.kind == Root::Unknown && read.isExposed) ||
           !isExclusive(read.value);
  case Root::Global:
    return written.kind == Root::Unknown
               ? read.isExposed
               : written.kind != Root::Global && read.isChanged;
  case Root::Unknown:
    return written.kind != Root::Global || written.isExposed;
  case Root::AnyGlobal:
  case Root::Any:
    return true;
  }
  llvm_unreachable("unknown kind of root");
}

/// Returns whether a view derived from `value` may show more than it does.
bool Immutability::mayBeWidened(Value value) {
  if (!widened) {
    std::vector<Spread::Seed> seeds;
    for (const Edge &edge : graph.getEdges())
      if (edge.kind == Edge::Address ||
          isOp(edge.op, "memref.reinterpret_cast") ||
          isOp(edge.op, "memref.extract_strided_metadata") ||
          isOp(edge.op, "builtin.unrealized_conversion_cast"))
        seeds.push_back({edge.from, edge.from});
    widened.emplace(graph, Spread::Backward, seeds, [](const Edge &edge) {
      return edge.staysInFunction() || edge.kind == Edge::Pass;
    });
  }
  return widened->reaches(graph.lookup(value));
}

/// Under `parallel`, each thread has its own copy of what it allocates there.
bool Immutability::mayOverlap(Roots::Set read, Roots::Set written,
                              IsExclusive isExclusive, Operation *parallel) {
  for (const Root *root : roots.members(read)) {
    Operation *allocation =
        root->kind == Root::Fresh ? root->value.getDefiningOp() : nullptr;
    if (parallel && allocation && parallel->isAncestor(allocation))
      continue;
    for (const Root *other : roots.members(written))
      if (mayBeSame(*root, *other, isExclusive))
        return true;
  }
  return false;
}

Operation *Immutability::findConcurrentWriter(const CallSite &site,
                                              Roots::Set read,
                                              IsExclusive isExclusive) {
  FunctionInfo &info = getInfo(site.caller);
  if (info.hasConcurrentCaller &&
      mayOverlap(read, roots.getOpaque(), isExclusive))
    return site.op;
  if (!info.isConcurrent)
    return nullptr;
  // Once the caller has returned, its own callers may write their memory.
  if (timeline.mayOutliveFunction(site.op) &&
      mayOverlap(read, roots.getOpaque(), [](Value) { return false; }))
    return site.op;

  auto isSpent = [&] {
    budget -= budget != 0;
    return budget == 0;
  };
  for (Operation *op = site.op; (op = op->getParentOp());)
    if (auto it = changesInParallel.find(op); it != changesInParallel.end())
      for (const Change &change : it->second)
        if (isSpent() || mayOverlap(read, change.roots, isExclusive, op))
          return change.op;
  for (const Change &change : timeline.isAsynchronous(site.op)
                                  ? info.changes
                                  : info.asynchronousChanges)
    if (isSpent() || (timeline.mayOverlap(change.op, site.op) &&
                      mayOverlap(read, change.roots, isExclusive)))
      return change.op;
  return nullptr;
}

std::optional<Immutability::Conflict>
Immutability::findConflict(const CallSite &site, unsigned index,
                           IsExclusive isExclusive) {
  OpOperand &use = site.arguments[index];
  Roots::Set read = roots.of(graph.lookup(use.get()));
  if (read == Roots::kEmpty)
    return std::nullopt;

  std::optional<Conflict> possible;
  if (auto it = changesAtCall.find(site.op); it != changesAtCall.end()) {
    for (const Change &change : it->second) {
      if (change.operand == use.getOperandNumber() ||
          !mayOverlap(read, change.roots, isExclusive))
        continue;
      Overlap overlap =
          change.operand == kNone
              ? Overlap::Possible
              : compareViews(use.get(), site.op->getOperand(change.operand));
      if (overlap == Overlap::None &&
          (mayBeWidened(use.get()) ||
           mayBeWidened(site.op->getOperand(change.operand))))
        overlap = Overlap::Possible;
      if (overlap == Overlap::Certain)
        return Conflict{Conflict::OtherArgument, site.op, change.operand, true};
      if (!possible && overlap == Overlap::Possible)
        possible = {Conflict::OtherArgument, site.op, change.operand, false};
    }
  }

  Roots::Set hidden = getHidden(site);
  if (isWholeGlobal(use.get()) && !site.target &&
      llvm::is_contained(roots.members(hidden), *roots.members(read).begin()))
    return Conflict{Conflict::Callee, site.op, kNone, true};
  if (possible)
    return possible;
  if (mayOverlap(read, hidden, isExclusive))
    return Conflict{Conflict::Callee, site.op, kNone, false};
  if (Operation *writer = findConcurrentWriter(site, read, isExclusive))
    return Conflict{Conflict::Concurrent, writer, kNone, false};
  return std::nullopt;
}

/// Finds the greatest set of exclusive parameters. Each starts as exclusive,
/// and stops being so when a call has a conflict, or relied on one that
/// stopped.
void Immutability::solve() {
  DenseMap<Value, SmallVector<Value, 1>> dependents;
  SmallVector<Value> refuted;
  for (const Function &function : program.getFunctions()) {
    if (!function.isDefined)
      continue;
    bool seesAllCalls =
        !function.hasUnknownCallers && !function.callSites.empty();
    for (auto [index, type] : llvm::enumerate(function.op.getArgumentTypes())) {
      if (!isBuffer(type))
        continue;
      Value parameter = function.op.getArgument(index);
      auto relyOn = [&](Value argument) {
        dependents[argument].push_back(parameter);
        return true;
      };
      auto conflicts = [&, index = index](const CallSite *site) {
        return index >= site->arguments.size() ||
               findConflict(*site, index, relyOn);
      };
      if ((seesAllCalls || isDeclaredImmutable(function.op, index)) &&
          llvm::none_of(function.callSites, conflicts))
        exclusive.insert(parameter);
      else
        refuted.push_back(parameter);
    }
  }
  while (!refuted.empty())
    if (auto it = dependents.find(refuted.pop_back_val());
        it != dependents.end())
      for (Value dependent : it->second)
        if (exclusive.erase(dependent))
          refuted.push_back(dependent);
}

std::optional<Immutability::Conflict>
Immutability::findConflict(const CallSite &site, unsigned index) {
  // A broken promise is reported where it is broken, and believed from there
  // on.
  return findConflict(site, index, [&](Value argument) {
    return exclusive.contains(argument) ||
           isDeclaredImmutable(site.caller->op,
                               cast<BlockArgument>(argument).getArgNumber());
  });
}

bool Immutability::isValid(Value value) {
  if (!invalid)
    invalid = findInvalidReferences(graph);
  return !invalid->reaches(graph.lookup(value));
}

bool Immutability::holdsAtEveryCall(FunctionOpInterface function,
                                    unsigned index) {
  if (!function.isExternal() && !isValid(function.getArgument(index)))
    return false;
  return llvm::none_of(
      program.lookup(function)->callSites, [&](const CallSite *site) {
        return index >= site->arguments.size() ||
               !isValid(site->arguments[index].get()) ||
               findConflict(*site, index,
                            [&](Value v) { return exclusive.contains(v); });
      });
}
