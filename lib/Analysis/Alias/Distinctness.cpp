//===- Distinctness.cpp - Two values that are never the same memory -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/Distinctness.h"

#include "Analysis/Alias/Overlap.h"
#include "IR/Access/Conditions.h"
#include "IR/Access/Views.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The most pairs in one proof. A longer one fails.
constexpr size_t kMaxPairs = 512;

/// A worklist of pairs, each of which must be distinct. Both values of a
/// pair are available at some point of the program, and are compared there.
class Distinctness::Proof {
public:
  Proof(Distinctness &owner, Origins::GetOtherAccess getOtherAccess)
      : owner(owner), graph(owner.graph), origins(owner.origins),
        getOtherAccess(getOtherAccess) {}

  Answer prove(Value read, Value changed, bool mayShareAllocation);

private:
  /// The sides of a pair.
  static constexpr unsigned kRead = 0, kChanged = 1;

  struct Pair {
    std::array<Value, 2> values;
    /// Each value of the pair that the proof started with is a view that stays
    /// within the matching value here. So these two may be parts of one
    /// allocation, if those parts are disjoint.
    bool mayShareAllocation;
    /// If the pair is in a callee, the pair of results that led there.
    const Pair *results;
  };

  void add(Pair pair);
  OtherAccess assume(Value parameter);
  bool wasProved(const Pair &pair);
  bool step(const Pair &pair);
  bool mayOverlap(const Pair &pair, Origins::Set read, Origins::Set changed);
  bool isDefinedBefore(Value value, Value later) const;
  bool stepLaterValue(const Pair &pair, unsigned side);
  bool tryStepChoices(const Pair &pair);
  bool stepMerges(const Pair &pair);
  bool stepResults(const Pair &pair, const CallSite &site);
  bool stepParameters(const Pair &pair);

  Distinctness &owner;
  const FlowGraph &graph;
  const Origins &origins;
  Origins::GetOtherAccess getOtherAccess;
  Assumptions assumptions;
  std::deque<Pair> pairs;
  DenseSet<std::tuple<Value, Value, unsigned, const Pair *>> seen;
};

/// A pair that comes up again, by way of a loop, needs no second proof. The
/// proof is an induction on the iterations, and may assume the pair for the
/// earlier one.
void Distinctness::Proof::add(Pair pair) {
  if (seen.insert({pair.values[0], pair.values[1], pair.mayShareAllocation,
                   pair.results})
          .second)
    pairs.push_back(pair);
}

OtherAccess Distinctness::Proof::assume(Value parameter) {
  return assumptions[parameter] = getOtherAccess(parameter);
}

bool Distinctness::Proof::wasProved(const Pair &pair) {
  auto it = owner.proved.find(
      {pair.values[kRead], pair.values[kChanged], pair.mayShareAllocation});
  return !pair.results && it != owner.proved.end() &&
         llvm::all_of(owner.assumptions[it->second], [&](auto assumed) {
           return assume(assumed.first) >= assumed.second;
         });
}

/// `getOtherAccess` describes only the function where the proof started, so it
/// is not asked inside a callee.
bool Distinctness::Proof::mayOverlap(const Pair &pair, Origins::Set read,
                                     Origins::Set changed) {
  return origins.mayBeChanged(read, changed, [&](Value parameter) {
    return pair.results ? OtherAccess::Unknown : assume(parameter);
  });
}

bool Distinctness::Proof::isDefinedBefore(Value value, Value later) const {
  if (Operation *op = later.getDefiningOp())
    return owner.order.isDefinedAt(value, op);
  Block *block = later.getParentBlock();
  return !(isa<BlockArgument>(value) && value.getParentBlock() == block) &&
         owner.order.isDefinedAt(value, &block->front());
}

/// Replaces the later value of a pair by each of its inputs.
bool Distinctness::Proof::stepLaterValue(const Pair &pair, unsigned side) {
  Value value = pair.values[side], other = pair.values[1 - side];
  NodeId node = graph.lookup(value);
  // What is allocated after the other value was defined cannot be that value.
  OriginKinds own = graph.getOwnOrigin(node);
  if (own & ~origin::Fresh)
    return false;
  Operation *op = value.getDefiningOp();
  // A call may also return memory that is neither new nor an argument, such as
  // a global. No edge of the caller stands for that.
  if (op && owner.callGraph.lookupCall(op))
    for (const Origin *origin : origins.members(origins.of(node)))
      if (!(origin->kind & origin::Fresh) &&
          !(origin->kind & origin::AnyArgument) &&
          llvm::any_of(
              origins.members(origins.of(other)),
              [&](const Origin *each) { return origin->mayAlias(*each); }))
        return false;

  bool isKnown = true;
  graph.forEachIn(node, [&](const Edge &edge, uint32_t) {
    if (edge.kind == Edge::Return || !isKnown)
      return;
    const Node &from = graph.getNode(edge.from);
    // An op that fills an earlier value, as a store does, breaks the order.
    bool definesValue = edge.op == op || edge.op->getNumRegions() ||
                        edge.op->hasTrait<OpTrait::IsTerminator>();
    isKnown = edge.staysInFunction() && definesValue && !from.level &&
              !from.isHub && pairs.size() < kMaxPairs;
    Pair next = pair;
    next.values[side] = from.value;
    next.mayShareAllocation &=
        staysWithinSource(edge.op) || forwardsUnchanged(edge.op);
    add(next);
  });
  return isKnown;
}

/// If one flag, or its negation, chooses both values, replaces them by the arms
/// that can be taken together, and returns true.
bool Distinctness::Proof::tryStepChoices(const Pair &pair) {
  std::array<Choice, 2> choices;
  for (auto [cast, choice] : llvm::zip(pair.values, choices)) {
    Value value = skipViews(cast, isCast);
    std::optional<Choice> found = findChoice(value);
    // An arm that is defined inside the `scf.if` does not dominate the other
    // value, so the two cannot be a pair.
    if (!found || !isDefinedBefore(found->ifTrue, value) ||
        !isDefinedBefore(found->ifFalse, value))
      return false;
    choice = *found;
  }
  SmallVector<std::array<Value, 2>, 4> arms;
  for (bool readArm : {true, false}) {
    for (bool changedArm : {true, false}) {
      Conditions both;
      both.assume(choices[kRead].condition, readArm);
      both.assume(choices[kChanged].condition, changedArm);
      if (!both.isImpossible())
        arms.push_back(
            {choices[kRead].get(readArm), choices[kChanged].get(changedArm)});
    }
  }
  // If three or four combinations of arms remain, the two flags are
  // independent.
  if (arms.size() > 2)
    return false;
  for (std::array<Value, 2> values : arms)
    add({values, pair.mayShareAllocation, pair.results});
  return true;
}

/// Replaces two arguments of one block, or two results of one op, by what each
/// branch passes to them.
bool Distinctness::Proof::stepMerges(const Pair &pair) {
  // An op may pass to one value by several operands, as a `cf.cond_br` does.
  llvm::MapVector<Operation *, std::array<SmallVector<Value, 1>, 2>> inputs;
  bool isKnown = true;
  size_t count = 0;
  for (unsigned side : {kRead, kChanged}) {
    NodeId node = graph.lookup(pair.values[side]);
    isKnown &= !graph.getOwnOrigin(node);
    graph.forEachIn(node, [&](const Edge &edge, uint32_t) {
      isKnown &= forwardsUnchanged(edge.op) && ++count < kMaxPairs;
      if (isKnown)
        inputs[edge.op][side].push_back(graph.getNode(edge.from).value);
    });
  }
  for (auto &[reads, changes] : llvm::make_second_range(inputs)) {
    isKnown &= !reads.empty() && reads.size() == changes.size();
    // Edges are listed in the order of the operands, so they pair up.
    for (auto [read, changed] : llvm::zip(reads, changes))
      add({{read, changed}, pair.mayShareAllocation, pair.results});
  }
  return isKnown;
}

/// Replaces two results of one call by what each return of its callees gives.
bool Distinctness::Proof::stepResults(const Pair &pair, const CallSite &site) {
  if (site.mayRunUnseenBody())
    return false;
  for (const Function *callee : site.callees) {
    for (Block &block : callee->op.getFunctionBody()) {
      Operation *exit = &block.back();
      if (exit->getNumSuccessors())
        continue;
      if (!exit->hasTrait<OpTrait::ReturnLike>() ||
          exit->getNumOperands() != site.op->getNumResults())
        return false;
      Pair next{{}, pair.mayShareAllocation, &pair};
      for (auto [returned, result] : llvm::zip(next.values, pair.values))
        returned = exit->getOperand(cast<OpResult>(result).getResultNumber());
      add(next);
    }
  }
  return true;
}

/// Replaces two parameters by the operands of the call that led to them.
bool Distinctness::Proof::stepParameters(const Pair &pair) {
  if (!pair.results)
    return false;
  const CallSite &site =
      *owner.callGraph.lookupCall(pair.results->values[0].getDefiningOp());
  Pair next{{}, pair.mayShareAllocation, pair.results->results};
  for (auto [operand, parameter] : llvm::zip(next.values, pair.values)) {
    unsigned index = cast<BlockArgument>(parameter).getArgNumber();
    if (index >= site.arguments.size())
      return false;
    operand = site.arguments[index].get();
  }
  add(next);
  return true;
}

/// Returns false if `pair` may overlap. Otherwise it either is distinct, or has
/// been reduced to further pairs on the worklist, which must all be distinct.
bool Distinctness::Proof::step(const Pair &pair) {
  auto [read, changed] = pair.values;
  if (read == changed || graph.lookup(read) == kNone ||
      graph.lookup(changed) == kNone)
    return false;
  if (!mayOverlap(pair, origins.of(read), origins.of(changed)) ||
      (pair.mayShareAllocation && compareViews(read, changed) == Overlap::None))
    return true;

  if (tryStepChoices(pair))
    return true;
  // In a graph region each value dominates the other, and neither is the later.
  bool isReadFirst = isDefinedBefore(read, changed);
  if (isReadFirst != isDefinedBefore(changed, read))
    return stepLaterValue(pair, isReadFirst ? kChanged : kRead);
  if (isReadFirst)
    return false;

  Operation *op = read.getDefiningOp();
  if (op != changed.getDefiningOp() ||
      read.getParentBlock() != changed.getParentBlock())
    return false;
  if (const CallSite *site = op ? owner.callGraph.lookupCall(op) : nullptr)
    return stepResults(pair, *site);
  if (owner.callGraph.getOwnerOfArgument(read) &&
      owner.callGraph.getOwnerOfArgument(changed))
    return stepParameters(pair);
  return stepMerges(pair);
}

Distinctness::Answer Distinctness::Proof::prove(Value read, Value changed,
                                                bool mayShareAllocation) {
  add({{read, changed}, mayShareAllocation, nullptr});
  for (size_t next = 0; next < pairs.size(); ++next)
    if (next == kMaxPairs || !(wasProved(pairs[next]) || step(pairs[next])))
      return pairs.size() < kMaxPairs ? MayOverlap : HitBound;
  for (const Pair &pair : pairs)
    if (!pair.results)
      owner.proved[{pair.values[kRead], pair.values[kChanged],
                    pair.mayShareAllocation}] = owner.assumptions.size();
  owner.assumptions.push_back(std::move(assumptions));
  return Distinct;
}

Distinctness::Answer
Distinctness::compare(Value read, Value changed, bool mayShareAllocation,
                      Origins::GetOtherAccess getOtherAccess) {
  return Proof(*this, getOtherAccess).prove(read, changed, mayShareAllocation);
}
