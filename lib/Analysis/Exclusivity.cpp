//===- Exclusivity.cpp - Has an argument no other name? -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Exclusivity.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"

using namespace mlir;
using namespace mlir::constmemref;

Exclusivity::Exclusivity(FlowAnalysis &flow, Origins &origins,
                         const Changes &changes, const ExecutionOrder &order)
    : flow(flow), origins(origins), changes(changes), order(order),
      reads(flow, origins, order, Changes::Reads),
      writers(flow, origins, changes, order),
      readers(flow, origins, reads, order),
      footprints(flow, origins, changes, reads, order) {
  findParameters();
}

bool Exclusivity::isWritten(const Function &function, unsigned index) {
  if (function.mayRunUnseenBody)
    return !flow.isProvenReadOnly(function.op, index);
  return flow.mayMeet(function.op.getArgument(index), use::Change);
}

//===----------------------------------------------------------------------===//
// The function itself
//===----------------------------------------------------------------------===//

/// Returns an op at which the function's own threads may synchronize.
Operation *Exclusivity::findSynchronization(const Function &function) {
  auto [it, isNew] = synchronizations.try_emplace(&function);
  if (!isNew)
    return it->second;
  for (const Change &change : changes.getIn(&function)) {
    const CallSite *site = flow.getCallGraph().lookupCall(change.op);
    if (change.isHidden && (!site || changes.mayRunUnseenCode(*site)) &&
        !order.getParallelAncestors(change.op).empty())
      return it->second = change.op;
  }
  return nullptr;
}

std::optional<Misuse> Exclusivity::findMisuse(const Function &function,
                                              unsigned index) {
  if (!function.isDefined || !isWritten(function, index))
    return std::nullopt;
  NodeId node = flow.getGraph().lookup(function.op.getArgument(index));
  for (UseKinds kind : {use::Free, use::ConditionalFree})
    if (const Reachability &frees = flow.findUses(kind); frees.reaches(node))
      return Misuse{flow.getSink(frees, node).op,
                    kind == use::Free ? "frees it" : "may free it",
                    /*isCertain=*/kind == use::Free};
  if (Operation *op = findSynchronization(function))
    return Misuse{op, "may synchronize threads that share it",
                  /*isCertain=*/false};
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Its calls
//===----------------------------------------------------------------------===//

std::optional<Conflict>
Exclusivity::findConflict(const CallSite &site, const Function &callee,
                          unsigned index, Origins::GetSharing getSharing) {
  if (site.op->getDiscardableAttr(ConstDialect::kDisjointAttrName) &&
      isPromisedExclusive(callee.op, index))
    return std::nullopt;

  // What external code does with the memory that only it was given is part of
  // its own promise.
  bool isCalleesAffair =
      !callee.isDefined &&
      llvm::all_of(origins.members(origins.of(site.arguments[index].get())),
                   [](const Origin *origin) {
                     return (origin->kind & origin::Fresh) &&
                            origin->exposure != Exposure::Retained;
                   });
  auto find = [&](ConflictFinder &finder, const Changes &accesses) {
    return finder.find(
        {site, index,
         isCalleesAffair ? Origins::kEmpty : accesses.getHidden(callee),
         getSharing, /*ignoresOwnThreads=*/!changes.mayRunUnseenCode(callee)});
  };

  std::optional<Conflict> writer = find(writers, changes);
  if ((writer && writer->isCertain) || !isWritten(callee, index))
    return writer;
  std::optional<Conflict> reader = find(readers, reads);
  if (!reader || (writer && !reader->isCertain))
    return writer;
  reader->isRead = true;
  return reader;
}

std::optional<Conflict> Exclusivity::findConflict(const CallSite &site,
                                                  const Function &callee,
                                                  unsigned index, Trust trust) {
  return findConflict(site, callee, index, [&](Value parameter) {
    bool isTrusted = trust == Trust::Always &&
                     hasPromise(site.caller->op,
                                cast<BlockArgument>(parameter).getArgNumber());
    return isTrusted || isExclusive(parameter) ? Sharing::Exclusive
                                               : Sharing::Unknown;
  });
}

bool Exclusivity::holdsAtEveryCall(const Function &function, unsigned index) {
  return !findMisuse(function, index) &&
         llvm::all_of(flow.getCallGraph().findPossibleCalls(function),
                      [&](const CallSite *site) {
                        return index < site->arguments.size() &&
                               !findConflict(*site, function, index,
                                             Trust::UnlessRefuted);
                      });
}

//===----------------------------------------------------------------------===//
// All parameters at once
//===----------------------------------------------------------------------===//

bool Exclusivity::isMet(const Obligation &obligation,
                        Origins::GetSharing getSharing) {
  const Function &function = *obligation.function;
  if (const CallSite *site = obligation.site)
    return obligation.index < site->arguments.size() &&
           !findConflict(*site, function, obligation.index, getSharing);

  // Whoever keeps the promises on all other buffers cannot make an output
  // overlap them. The out-parameter of a tensor function is such an output.
  Value output = function.op.getArgument(obligation.index);
  Footprint footprint = findFootprint(function);
  return footprint.buffers.size() > 1 &&
         llvm::all_of(footprint.buffers, [&](auto buffer) {
           auto argument =
               dyn_cast_if_present<BlockArgument>(buffer.first->value);
           return argument == output ||
                  (argument &&
                   hasPromise(function.op, argument.getArgNumber()) &&
                   getSharing(argument) == Sharing::Exclusive);
         });
}

/// Finds the greatest set of exclusive parameters. All candidates start in it.
/// One leaves if an obligation of it is not met, and then those obligations
/// that relied on it are checked again.
void Exclusivity::findParameters() {
  const CallGraph &callGraph = flow.getCallGraph();
  std::deque<Obligation> pending;
  for (const Function &function : callGraph.getFunctions()) {
    if (!function.isDefined)
      continue;
    SmallVector<unsigned> promised, others;
    for (auto [index, type] : llvm::enumerate(function.op.getArgumentTypes()))
      if (isa<BaseMemRefType>(dropConst(type)) && !findMisuse(function, index))
        (hasPromise(function.op, index) ? promised : others).push_back(index);
    // Unknown code may free what it is given.
    llvm::erase_if(others, [&](unsigned index) {
      return function.mayRunUnseenBody ||
             flow.mayMeet(function.op.getArgument(index), use::Escape);
    });
    // `const.immutable` says nothing of other readers.
    llvm::erase_if(promised, [&](unsigned index) {
      return !isPromisedExclusive(function.op, index) &&
             isWritten(function, index);
    });
    if (!function.areAllCallsKnown()) {
      llvm::erase_if(others, [&](unsigned index) {
        return promised.empty() || !isWritten(function, index);
      });
      // With two outputs, neither is apart from the other.
      if (others.size() == 1)
        pending.push_back({&function, others.front(), nullptr});
      else
        others.clear();
    }
    for (unsigned index : llvm::concat<unsigned>(promised, others)) {
      exclusive.insert(function.op.getArgument(index));
      for (const CallSite *site : callGraph.findPossibleCalls(function))
        pending.push_back({&function, index, site});
    }
  }

  DenseMap<Value, SmallVector<Obligation, 1>> dependents;
  for (; !pending.empty(); pending.pop_front()) {
    Obligation obligation = pending.front();
    Value parameter = obligation.function->op.getArgument(obligation.index);
    auto assume = [&](Value other) {
      if (!isExclusive(other))
        return Sharing::Unknown;
      dependents[other].push_back(obligation);
      return Sharing::Exclusive;
    };
    if (!isExclusive(parameter) || isMet(obligation, assume))
      continue;
    exclusive.erase(parameter);
    llvm::append_range(pending, dependents.lookup(parameter));
  }
}
