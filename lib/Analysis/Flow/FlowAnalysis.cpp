//===- FlowAnalysis.cpp - What may happen to each reference ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/FlowAnalysis.h"

#include "Analysis/Flow/Build/Steps.h"
#include "IR/Access/Views.h"
#include "IR/ConstAttributes.h"

using namespace mlir;
using namespace mlir::constmemref;

FlowAnalysis::FlowAnalysis(Operation *root, SymbolTableCollection *symbols)
    : callGraph(root, model, symbols ? *symbols : ownSymbols),
      graph(callGraph, model) {
  buildFlowGraph(graph);
}

// Frees and exits travel along fewer edges than the other uses, so one search
// serves only the kinds within one of these groups.
constexpr UseKinds kGroups[] = {use::AnyFree, use::Exit,
                                ~(use::AnyFree | use::Exit)};

Reachability FlowAnalysis::searchFromSinks(UseKinds kinds, Copies copies,
                                           bool onlyForbidden) {
  assert(llvm::count_if(kGroups,
                        [&](UseKinds group) { return kinds & group; }) == 1 &&
         "these kinds need separate searches");
  std::vector<Reachability::Seed> seeds;
  for (auto [index, sink] : llvm::enumerate(graph.sinks))
    if ((sink.kind & kinds) && !(onlyForbidden && sink.isWaived))
      seeds.push_back({sink.node, uint32_t(index)});

  Reachability found(
      graph, Reachability::Backward, seeds, [&](const Edge &edge) {
        // Whoever holds a copy may free or return it.
        if (edge.mayCopy() && (copies == Copies::AreDistinct ||
                               (kinds & (use::AnyFree | use::Exit))))
          return false;
        if (!edge.isLocalOrIntoCallee() || edge.kind == Edge::Variant ||
            (edge.kind == Edge::Pass && (kinds & use::Exit)))
          return false;
        if (!onlyForbidden)
          return true;
        const Node &to = graph.getNode(edge.to);
        if (edge.kind == Edge::Pass)
          return !to.isReadOnlySource && !model.isWaived(edge.op);
        return !to.isConst && !edge.endsReadOnly();
      });
  if (!onlyForbidden)
    found.includeOriginals(graph);
  return found;
}

const Reachability &FlowAnalysis::findUses(UseKinds kinds, Copies copies) {
  auto it = uses.find({kinds, copies});
  if (it == uses.end())
    it = uses.emplace(std::pair(kinds, copies),
                      searchFromSinks(kinds, copies, /*onlyForbidden=*/false))
             .first;
  return it->second;
}

const Reachability &FlowAnalysis::findForbiddenUses(UseKinds kinds) {
  auto it = forbiddenUses.find(kinds);
  if (it == forbiddenUses.end())
    it = forbiddenUses
             .emplace(kinds, searchFromSinks(kinds, Copies::MayAlias,
                                             /*onlyForbidden=*/true))
             .first;
  return it->second;
}

bool FlowAnalysis::mayMeet(NodeId node, UseKinds kinds, Copies copies) {
  return llvm::any_of(kGroups, [&](UseKinds group) {
    return (kinds & group) && findUses(kinds & group, copies).reaches(node);
  });
}

bool FlowAnalysis::mayBeWidened(Value value) {
  if (!widened) {
    std::vector<Reachability::Seed> seeds;
    for (const Edge &edge : graph.edges)
      if (edge.staysInFunction() && edge.kind != Edge::Variant &&
          mayReinterpret(edge.op))
        seeds.push_back({edge.from, edge.from});
    widened.emplace(graph, Reachability::Backward, seeds, [](const Edge &edge) {
      return edge.isLocalOrIntoCallee();
    });
  }
  return widened->reaches(graph.lookup(value));
}

const Reachability &FlowAnalysis::findReadOnly(ReadOnlyKind kind,
                                               Copies copies) {
  std::optional<Reachability> &found = readOnly[size_t(kind)][size_t(copies)];
  if (found)
    return *found;
  std::vector<Reachability::Seed> seeds;
  for (const ReadOnlySource &source : graph.readOnlySources)
    if (source.kind == kind)
      seeds.push_back({source.node, source.node});
  return found.emplace(
      graph, Reachability::Forward, seeds, [&](const Edge &edge) {
        if (edge.endsReadOnly() || edge.kind == Edge::Variant ||
            (edge.mayCopy() && copies == Copies::AreDistinct))
          return false;
        // A read-only parameter is not followed out through a return. The
        // result is read-only only at the calls that pass read-only memory, and
        // their summary edges cover those.
        return edge.staysInFunction() ||
               (edge.kind != Edge::Pass && kind != ReadOnlyKind::Argument);
      });
}

std::optional<FoundUse> FlowAnalysis::findUse(Value value, UseKinds kinds,
                                              Copies copies) {
  NodeId node = graph.lookup(value);
  for (UseKinds group : kGroups)
    if (kinds & group)
      if (const Reachability &found = findUses(kinds & group, copies);
          found.reaches(node))
        return getUse(found, node);
  return std::nullopt;
}

Value FlowAnalysis::findReadOnlySource(Value value, ReadOnlyKind kind) {
  const Reachability &derived = findReadOnly(kind);
  NodeId node = graph.lookup(value);
  return derived.reaches(node) ? graph.getNode(derived.getTag(node)).value
                               : Value();
}

bool FlowAnalysis::mayBeReadOnly(Value value) {
  return llvm::any_of(kReadOnlyKinds, [&](ReadOnlyKind kind) {
    return !!findReadOnlySource(value, kind);
  });
}

std::optional<FoundUse> FlowAnalysis::findReasonToBeMutable(Value argument) {
  // The plainest reason comes first, since it is the one that is explained.
  for (UseKinds kinds : {use::Write, use::Free, use::ConditionalFree,
                         use::Escape, use::Return | use::StoreForCaller})
    if (std::optional<FoundUse> found = findUse(argument, kinds))
      return found;
  return std::nullopt;
}

bool FlowAnalysis::isProvenReadOnly(AnyFunction function, unsigned index) {
  if (callGraph.lookup(function)->mayRunUnseenBody &&
      (!isDeclaredReadOnly(function, index) ||
       model.isDescribedAsChanging(function, index)))
    return false;
  return function.isExternal() ||
         !findReasonToBeMutable(function.getArgument(index));
}
