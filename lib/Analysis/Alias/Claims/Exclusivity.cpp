//===- Exclusivity.cpp - Has an argument no other name? -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/Claims/Exclusivity.h"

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
  return it->second = order.findNonFinalBarrier(function);
}

std::optional<Misuse> constmemref::findFreeOfParameter(FlowAnalysis &flow,
                                                       const Function &function,
                                                       unsigned index) {
  if (!function.isDefined)
    return std::nullopt;
  for (UseKinds kind : {use::Free, use::ConditionalFree})
    if (auto free = flow.findUse(function.op.getArgument(index), kind))
      return Misuse{free->op, kind == use::Free ? "frees it" : "may free it",
                    /*isCertain=*/kind == use::Free};
  return std::nullopt;
}

std::optional<Misuse> Exclusivity::findMisuse(const Function &function,
                                              unsigned index) {
  if (!function.isDefined || !isWritten(function, index))
    return std::nullopt;
  if (std::optional<Misuse> free = findFreeOfParameter(flow, function, index))
    return free;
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
                          unsigned index,
                          Origins::GetOtherAccess getOtherAccess) {
  if (site.op->getDiscardableAttr(ConstDialect::kDisjointAttrName) &&
      isPromisedExclusive(callee.op, index))
    return std::nullopt;

  // An external callee is taken to reach all exposed memory. But a local
  // allocation that was never stored is exposed only by being passed to such
  // code, and the declaration promises not to use another name for it.
  bool onlyCalleeCanNameIt =
      !callee.isDefined &&
      llvm::all_of(origins.members(origins.of(site.arguments[index].get())),
                   [](const Origin *origin) {
                     return (origin->kind & origin::Fresh) &&
                            origin->exposure != Exposure::Retained;
                   });
  // The threads of a callee that cannot synchronize may share the buffer.
  auto find = [&](ConflictFinder &finder, const Changes &accesses) {
    return finder.find(
        {site, index,
         onlyCalleeCanNameIt ? Origins::kEmpty : accesses.getHidden(callee),
         getOtherAccess,
         /*ignoresOwnThreads=*/!changes.mayRunUnseenCode(callee)});
  };

  std::optional<Conflict> writer = find(writers, changes);
  if ((writer && writer->isCertain) || !isWritten(callee, index))
    return writer;
  std::optional<Conflict> reader = find(readers, reads);
  // C7 reports one conflict. A certain reader goes before a possible writer,
  // and any reader before a tensor, which C7 would not report.
  if (!reader || (writer && !writer->isTensor && !reader->isCertain))
    return writer;
  reader->isRead = true;
  return reader;
}

//===----------------------------------------------------------------------===//
// All parameters at once
//===----------------------------------------------------------------------===//

/// Whoever keeps the promises on all other buffers of a function cannot make
/// its output overlap them. The out-parameter of a tensor function is such an
/// output.
bool Exclusivity::isImpliedByPromises(const Function &function, unsigned index,
                                      Origins::GetOtherAccess getOtherAccess) {
  Value output = function.op.getArgument(index);
  Footprint footprint = findFootprint(function);
  return footprint.buffers.size() > 1 &&
         llvm::all_of(footprint.buffers, [&](auto buffer) {
           auto argument =
               dyn_cast_if_present<BlockArgument>(buffer.first->value);
           return argument == output ||
                  (argument &&
                   hasPromise(function.op, argument.getArgNumber()) &&
                   getOtherAccess(argument) == OtherAccess::Exclusive);
         });
}

/// Takes as exclusive the parameters of `function` that may be, and lists what
/// must hold for that.
void Exclusivity::addCandidates(const Function &function) {
  SmallVector<unsigned> promised, unpromised;
  for (auto [index, type] : llvm::enumerate(function.op.getArgumentTypes())) {
    if (!isa<BaseMemRefType>(dropConst(type)) || findMisuse(function, index))
      continue;
    // `const.immutable` says nothing of other readers, which matter once a
    // waiver lets the argument be written. Unknown code may free what it is
    // given.
    if (isPromisedExclusive(function.op, index) ||
        (isPromisedImmutable(function.op, index) &&
         !isWritten(function, index)))
      promised.push_back(index);
    else if (!hasPromise(function.op, index) && !function.mayRunUnseenBody &&
             !flow.mayMeet(function.op.getArgument(index), use::Escape))
      unpromised.push_back(index);
  }

  // Unknown callers prove nothing. An unpromised parameter can then be
  // exclusive only if it is the sole written one, and the other buffers carry
  // promises.
  if (!function.areAllCallsKnown()) {
    llvm::erase_if(unpromised,
                   [&](unsigned index) { return !isWritten(function, index); });
    if (unpromised.size() == 1 && !promised.empty())
      exclusive.addObligation({&function, unpromised.front(), nullptr});
    else
      unpromised.clear();
  }
  for (unsigned index : llvm::concat<unsigned>(promised, unpromised))
    exclusive.addCandidate(function, index, flow.getCallGraph());
}

void Exclusivity::findParameters() {
  for (const Function &function : flow.getCallGraph().getFunctions())
    if (function.isDefined)
      addCandidates(function);
  exclusive.dropRefuted([&](const ParameterSet::Obligation &obligation,
                            Origins::GetOtherAccess assume) {
    auto [function, index, site] = obligation;
    if (!site)
      return isImpliedByPromises(*function, index, assume);
    return index < site->arguments.size() &&
           !findConflict(*site, *function, index, assume);
  });
}
