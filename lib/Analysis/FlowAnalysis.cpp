//===- FlowAnalysis.cpp - What may happen to each reference ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/FlowAnalysis.h"

#include "IR/ConstAttributes.h"

using namespace mlir;
using namespace mlir::constmemref;

FlowAnalysis::FlowAnalysis(Operation *root, SymbolTableCollection *symbols)
    : program(root, model, symbols ? *symbols : ownSymbols),
      graph(program, model) {}

static Fate toFate(const Sink &sink, bool tellParked) {
  switch (sink.kind) {
  case Sink::Write:
    return Fate::Written;
  case Sink::Free:
    return Fate::Freed;
  case Sink::GuardedFree:
    return Fate::MaybeFreed;
  case Sink::Kept:
    return Fate::Kept;
  case Sink::Lost:
  case Sink::UnsafeCast:
    return tellParked && sink.cause == Sink::PrivateGlobal ? Fate::Parked
                                                           : Fate::Lost;
  }
  llvm_unreachable("unknown kind of sink");
}

Spread FlowAnalysis::spreadFate(Fate fate, bool onlyFaults) {
  std::vector<Spread::Seed> seeds;
  if (fate == Fate::Returned) {
    for (const Port &port : graph.getPorts())
      if (graph.isMutableExit(port))
        graph.forEachIn(port.node, [&](const Edge &edge, uint32_t index) {
          if (edge.staysInFunction() && !edge.isOwned)
            seeds.push_back({edge.from, index});
        });
  } else if (fate == Fate::Stored) {
    for (auto [index, edge] : llvm::enumerate(graph.getEdges()))
      if (edge.kind == Edge::Store)
        seeds.push_back({edge.from, uint32_t(index)});
  } else {
    for (auto [index, sink] : llvm::enumerate(graph.getSinks()))
      if (toFate(sink, onlyFaults || fate == Fate::Parked) == fate &&
          !(onlyFaults && (sink.isWaived || sink.kind == Sink::UnsafeCast)))
        seeds.push_back({sink.node, uint32_t(index)});
  }

  bool needsOwnMemory =
      fate == Fate::Freed || fate == Fate::MaybeFreed || fate == Fate::Returned;
  return {graph, Spread::Backward, seeds, [&](const Edge &edge) {
            if (edge.isOwned && needsOwnMemory)
              return false;
            const Node &to = graph.getNode(edge.to);
            if (edge.kind != Edge::Pass)
              return edge.staysInFunction() && !(onlyFaults && to.isConst);
            if (onlyFaults)
              return !to.isOrigin && !model.isWaived(edge.op);
            return fate != Fate::Returned;
          }};
}

const Spread &FlowAnalysis::getFate(Fate fate) {
  std::optional<Spread> &spread = fates[size_t(fate)];
  if (!spread)
    spread = spreadFate(fate, /*onlyFaults=*/false);
  return *spread;
}

const Spread &FlowAnalysis::getFault(Fate fate) {
  std::optional<Spread> &spread = faults[size_t(fate)];
  if (!spread)
    spread = spreadFate(fate, /*onlyFaults=*/true);
  return *spread;
}

const Spread &FlowAnalysis::getReadOnly(OriginKind kind, bool throughCopies) {
  std::optional<Spread> &spread = readOnly[size_t(kind)][throughCopies];
  if (spread)
    return *spread;
  std::vector<Spread::Seed> seeds;
  for (const Origin &origin : graph.getOrigins())
    if (origin.kind == kind)
      seeds.push_back({origin.node, origin.node});
  return spread.emplace(graph, Spread::Forward, seeds, [&](const Edge &edge) {
    if (edge.isOwned && !throughCopies)
      return false;
    // An argument's claim ends with its function; summaries serve the callers.
    return edge.staysInFunction() ||
           (edge.kind != Edge::Pass && kind != OriginKind::Argument);
  });
}

constexpr Fate kChanges[] = {Fate::Written, Fate::Freed, Fate::MaybeFreed,
                             Fate::Lost};

bool FlowAnalysis::mayChange(NodeId node) {
  return llvm::any_of(kChanges,
                      [&](Fate fate) { return getFate(fate).reaches(node); });
}

std::optional<Fate> FlowAnalysis::findReasonToBeMutable(Value argument) {
  NodeId node = graph.lookup(argument);
  for (Fate fate : kChanges)
    if (getFate(fate).reaches(node))
      return fate;
  if (getFate(Fate::Returned).reaches(node))
    return Fate::Returned;
  return std::nullopt;
}

bool FlowAnalysis::isProvenReadOnly(FunctionOpInterface function,
                                    unsigned index) {
  if (function.isExternal())
    return isDeclaredReadOnly(function, index) &&
           !model.isDescribedAsChanging(function, index);
  return !findReasonToBeMutable(function.getArgument(index));
}
