//===- Origins.cpp - Where may this reference come from? ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/Origins.h"

#include "IR/References.h"

using namespace mlir;
using namespace mlir::constmemref;

/// A larger set is replaced by wildcards. So a set can grow only a bounded
/// number of times, which keeps the propagation linear.
constexpr size_t kMaxOrigins = 16;

//===----------------------------------------------------------------------===//
// Single origins
//===----------------------------------------------------------------------===//

bool Origin::mayHaveSameIdentity(const Origin &other) const {
  if (!op || !other.op)
    return true;
  return op == other.op && (!value || !other.value || value == other.value);
}

/// The program itself names allocations and globals. Returns whether `named`,
/// one of those, may be the memory of `other`.
static bool mayBeNamedMemory(const Origin &named, const Origin &other) {
  if (other.kind & origin::Untraced)
    return named.isExposed();
  if (other.kind == named.kind)
    return named.mayHaveSameIdentity(other);
  // A caller can pass a global, but nothing that is allocated after the call.
  return named.kind == origin::Global &&
         (other.kind & (origin::AnyArgument | origin::Tensor));
}

bool Origin::mayAlias(const Origin &other) const {
  constexpr OriginKinds kNamed = origin::Fresh | origin::Global;
  if (kind & kNamed)
    return mayBeNamedMemory(*this, other);
  return !(other.kind & kNamed) || mayBeNamedMemory(other, *this);
}

bool Origin::isPrivateToThreadOf(Operation *parallel) const {
  if (!(kind & origin::Fresh) || !value || !parallel->isProperAncestor(op) ||
      isExposed())
    return false;
  // An allocation in another memory space may be that of a whole workgroup.
  auto type = dyn_cast<BaseMemRefType>(value.getType());
  return kind == origin::Stack || (type && !type.getMemorySpace());
}

OriginKinds Origin::getKindForCaller() const {
  if (kind & origin::AnyArgument)
    return origin::None;
  if (kind & (origin::Stack | origin::Tensor))
    return origin::Unknown;
  if (!(kind & origin::Owned) || exposure == Exposure::None)
    return kind;
  return exposure == Exposure::Retained ? origin::Unknown : origin::External;
}

/// Returns whether a claim on the parameter `own` keeps it apart from `other`.
/// The claim must be at least as strong as `needed`. It speaks only of the
/// names that come from the caller, so it does not help if the function may
/// itself have made `other` out of `own`.
static bool isKeptFrom(const Origin &own, const Origin &other,
                       OtherAccess needed,
                       Origins::GetOtherAccess getOtherAccess) {
  if (!(own.kind & origin::AnyArgument) || !own.value)
    return false;
  bool mayBeOwnName = other.kind & origin::Untraced
                          ? own.isExposed()
                          : (other.kind & origin::AnyArgument) &&
                                own.mayHaveSameIdentity(other);
  return !mayBeOwnName && getOtherAccess(own.value) >= needed;
}

static bool mayBeChangedThrough(const Origin &read, const Origin &changed,
                                Origins::GetOtherAccess getOtherAccess) {
  // A write to memory that never changes breaks C3, and is reported as that.
  if (((read.kind | changed.kind) & origin::NeverChanges) ||
      !read.mayAlias(changed) || !read.isChanged)
    return false;
  return !isKeptFrom(read, changed, OtherAccess::NoOtherWriter,
                     getOtherAccess) &&
         !isKeptFrom(changed, read, OtherAccess::Exclusive, getOtherAccess);
}

bool Origins::mayBeChanged(const Origin &read, Set changed,
                           GetOtherAccess getOtherAccess) const {
  return llvm::any_of(members(changed), [&](const Origin *other) {
    return mayBeChangedThrough(read, *other, getOtherAccess);
  });
}

bool Origins::mayBeChanged(Set read, Set changed,
                           GetOtherAccess getOtherAccess) const {
  return llvm::any_of(members(read), [&](const Origin *origin) {
    return mayBeChanged(*origin, changed, getOtherAccess);
  });
}

//===----------------------------------------------------------------------===//
// Sets
//===----------------------------------------------------------------------===//

Origins::Set Origins::addSet(ArrayRef<uint32_t> members) {
  assert(llvm::is_sorted(members) && "sets are sorted");
  sets.emplace_back(members);
  return sets.size() - 1;
}

Origins::Set Origins::getSingleton(Origin origin) {
  // There is one wildcard for each kind and exposure.
  unsigned key =
      unsigned(origin.kind) << 2 | (origin.op ? 0 : unsigned(origin.exposure));
  auto [it, inserted] = singletons.try_emplace({key, origin.op, origin.value});
  if (inserted) {
    origins.push_back(origin);
    it->second = addSet(uint32_t(origins.size() - 1));
  }
  return it->second;
}

Origins::Set Origins::getWildcard(OriginKinds kind, Exposure exposure) {
  return getSingleton({kind, nullptr, Value(),
                       kind & origin::Owned ? exposure : Exposure::Retained});
}

Origins::Set Origins::unite(Set lhs, Set rhs) {
  if (lhs == rhs || rhs == kEmpty)
    return lhs;
  if (lhs == kEmpty)
    return rhs;
  SmallVector<uint32_t, 2 * kMaxOrigins> both;
  std::set_union(sets[lhs].begin(), sets[lhs].end(), sets[rhs].begin(),
                 sets[rhs].end(), std::back_inserter(both));

  // An origin gives way to its wildcard if that is there, or if there are many.
  if (both.size() > kMaxOrigins ||
      llvm::any_of(both, [&](uint32_t id) { return !origins[id].op; })) {
    auto findWildcard = [&](uint32_t id) {
      return sets[getWildcard(origins[id].kind, origins[id].exposure)].front();
    };
    llvm::erase_if(both, [&](uint32_t id) {
      uint32_t wildcard = findWildcard(id);
      return wildcard != id && (llvm::is_contained(sets[lhs], wildcard) ||
                                llvm::is_contained(sets[rhs], wildcard));
    });
    if (both.size() > kMaxOrigins) {
      llvm::transform(both, both.begin(), findWildcard);
      llvm::sort(both);
      both.erase(llvm::unique(both), both.end());
    }
  }
  if (ArrayRef(both) == ArrayRef(sets[lhs]))
    return lhs;
  return ArrayRef(both) == ArrayRef(sets[rhs]) ? rhs : addSet(both);
}

Origins::Set Origins::withoutLocals(Set set) {
  Set result = kEmpty;
  for (const Origin *origin : members(set)) {
    if (origin->kind & origin::Untraced)
      result = unite(result, unknown);
    else if (origin->kind == origin::Global)
      result = unite(result, getSingleton(*origin));
  }
  return result;
}

SmallVector<Value> Origins::findUntracedBuffers() const {
  SmallVector<Value> buffers;
  for (auto [node, set] : llvm::zip_equal(graph.nodes, nodeSets))
    if (node.value && !node.level && isBuffer(node.value.getType()) &&
        (getKinds(set) & origin::Untraced))
      buffers.push_back(node.value);
  return buffers;
}

OriginKinds Origins::getKinds(Set set) const {
  OriginKinds kinds = origin::None;
  for (const Origin *origin : members(set))
    kinds |= origin->kind;
  return kinds;
}

//===----------------------------------------------------------------------===//
// The origins of nodes
//===----------------------------------------------------------------------===//

/// Finds the memory that is returned as an address or a tensor, or that is
/// returned while a task still uses it.
static Reachability findHiddenFromCaller(FlowAnalysis &flow,
                                         const ExecutionOrder &order) {
  const FlowGraph &graph = flow.getGraph();
  std::vector<Reachability::Seed> seeds;
  for (const Sink &sink : graph.sinks)
    if (Value value = graph.getNode(sink.node).value;
        (sink.kind & use::Exit) && value && !findMemRef(value.getType()))
      seeds.push_back({sink.node, sink.node});
  auto inFunction = [](const Edge &edge) { return edge.staysInFunction(); };

  if (order.mayLeaveWorkRunning()) {
    std::vector<Reachability::Seed> used;
    for (NodeId node = 0; node < graph.size(); ++node)
      if (Value value = graph.getNode(node).value;
          value && llvm::any_of(value.getUsers(), [&](Operation *user) {
            return order.mayOutliveFunction(user);
          }))
        used.push_back({node, node});
    Reachability usedLater(graph, Reachability::Backward, used, inFunction);
    for (NodeId node = 0; node < graph.size(); ++node)
      if (usedLater.reaches(node) && flow.mayMeet(node, use::Exit))
        seeds.push_back({node, node});
  }
  return {graph, Reachability::Backward, seeds, inFunction};
}

Exposure Origins::findExposure(NodeId node) {
  if (hiddenFromCaller.reaches(node))
    return Exposure::Retained;
  for (UseKinds kinds : {use::Retained, use::Disclosed, use::ShowAsTensor})
    if (flow.mayMeet(node, kinds, copies))
      return getExposure(kinds);
  return Exposure::None;
}

Exposure Origins::findExposureOfResults(Operation *call) {
  auto [it, inserted] = exposureOfResults.try_emplace(call, Exposure::None);
  if (inserted)
    for (Value result : call->getResults())
      it->second = std::max(it->second, findExposure(graph.lookup(result)));
  return it->second;
}

/// Returns the origin that all `get_global` ops of one global share, and adds
/// to it what happens to `node`, the result of one of them.
Origins::Set Origins::getGlobal(NodeId node) {
  const CallGraph &callGraph = flow.getCallGraph();
  Operation *op =
      callGraph.getGlobal(graph.getNode(node).value.getDefiningOp());
  Set set = getSingleton(
      {origin::Global, op, Value(), Exposure::None, /*isChanged=*/false});
  Origin &global = origins[sets[set].front()];

  // We do not follow a global into the callers that it is returned to.
  bool isPublic = callGraph.isExposedGlobal(op);
  if (isPublic || flow.mayMeet(node, use::Exit) ||
      findExposure(node) != Exposure::None)
    global.exposure = Exposure::Retained;
  global.isChanged |=
      isPublic ||
      flow.mayMeet(node, use::Change | use::Return | use::StoreForCaller) ||
      (global.isExposed() && graph.hasUncheckedDrop);
  return set;
}

Origins::Set Origins::getOwnOrigins(NodeId id) {
  id = graph.getOriginal(id);
  const Node &node = graph.getNode(id);
  if (node.level) {
    // Others may have stored anything into a container that they can reach.
    bool isShared = node.boundary != kNone || node.isConst || !node.value ||
                    flow.mayMeet(id, use::Escape);
    return isShared ? unknown : kEmpty;
  }

  OriginKinds kind = graph.getOwnOrigin(id);
  if (!kind)
    return kEmpty;
  if (kind == origin::Global)
    return getGlobal(id);
  if (kind & (origin::NeverChanges | origin::Unknown))
    return getWildcard(kind);
  Operation *op = node.value.getDefiningOp();
  return getSingleton(
      {kind, op ? op : Value(node.value).getParentBlock()->getParentOp(),
       node.value, findExposure(id)});
}

/// Returns the origins that the `Return` edge `edge` brings to its caller.
Origins::Set Origins::returnThrough(const Edge &edge) {
  Set result = kEmpty;
  for (const Origin *inCallee : members(nodeSets[edge.from])) {
    OriginKinds kind = inCallee->getKindForCaller();
    if (!kind)
      continue;
    if (!(kind & origin::Owned)) {
      result = unite(result, kind == inCallee->kind ? getSingleton(*inCallee)
                                                    : getWildcard(kind));
      continue;
    }
    // To the caller it is this call that allocates. Several results may be that
    // one allocation, so it is as exposed as any of them.
    result = unite(result, getSingleton({kind, edge.op, inCallee->value,
                                         findExposureOfResults(edge.op)}));
  }
  return result;
}

Origins::Origins(FlowAnalysis &flow, const ExecutionOrder &order, Copies copies)
    : flow(flow), graph(flow.getGraph()), copies(copies),
      hiddenFromCaller(findHiddenFromCaller(flow, order)), sets(1),
      unknown(getWildcard(origin::Unknown)),
      reachableByUnseenCode(unite(unknown, getWildcard(origin::Global))) {
  std::deque<NodeId> pending;
  nodeSets.reserve(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    nodeSets.push_back(getOwnOrigins(node));
    if (nodeSets.back() != kEmpty)
      pending.push_back(node);
  }
  for (; !pending.empty(); pending.pop_front()) {
    graph.forEachOut(pending.front(), [&](const Edge &edge, uint32_t) {
      if ((!edge.staysInFunction() && edge.kind != Edge::Return) ||
          edge.kind == Edge::Variant ||
          (edge.mayCopy() && copies == Copies::AreDistinct))
        return;
      Set incoming =
          edge.kind == Edge::Return ? returnThrough(edge) : nodeSets[edge.from];
      Set united = unite(nodeSets[edge.to], incoming);
      if (std::exchange(nodeSets[edge.to], united) != united)
        pending.push_back(edge.to);
    });
  }
}
