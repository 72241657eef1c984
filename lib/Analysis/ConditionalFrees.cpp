//===- ConditionalFrees.cpp - Which values a conditional free reaches -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ownership-based deallocation frees a value under a flag that is false on the
// paths where the value is not owned:
//
//   %m = arith.select %p, %own, %table
//   scf.if %p { memref.dealloc %m }          frees %own, and never %table
//
// So the sink of a conditional free is moved backwards, with what is known of
// the flags, to the values that can arrive while its condition holds.
//
//===----------------------------------------------------------------------===//

#include "Analysis/FlowGraph.h"

#include "IR/Conditions.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The most steps for one free. Past it, the free stays where the search
/// stands.
constexpr size_t kMaxSteps = 256;

/// Returns how far `other` is from `value` among the results of one op or the
/// arguments of one block, if it is among them.
static std::optional<int> getDistance(Value value, Value other) {
  if (auto result = dyn_cast<OpResult>(other)) {
    if (value.getDefiningOp() != result.getOwner())
      return std::nullopt;
    return int(result.getResultNumber()) -
           int(cast<OpResult>(value).getResultNumber());
  }
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || argument.getOwner() != other.getParentBlock())
    return std::nullopt;
  return int(cast<BlockArgument>(other).getArgNumber()) -
         int(argument.getArgNumber());
}

/// Returns whether `flag` has one value on both sides of the merge that defines
/// `merged`. In a loop, it may have been computed again.
static bool isStableAcross(Value flag, Value merged) {
  auto argument = dyn_cast<BlockArgument>(merged);
  if (!argument)
    return true;
  Block *block = argument.getOwner(), *home = flag.getParentBlock();
  if (home->getParent() == block->getParent())
    return home->isEntryBlock() && home != block;
  return home->getParent()->isProperAncestor(block->getParent());
}

/// Returns what holds when `select` takes `arm`, given what holds after it. A
/// flag that another select picks under the same condition follows along.
static Conditions crossSelect(SelectLikeOpInterface select, Value arm,
                              const Conditions &after) {
  Conditions before;
  bool taken = arm == select.getTrueValue();
  if (select.getTrueValue() == select.getFalseValue())
    return after;
  before.assume(select.getCondition(), taken);
  for (auto [flag, truth] : after.getLiterals()) {
    auto twin = flag.getDefiningOp<SelectLikeOpInterface>();
    if (twin && twin.getCondition() == select.getCondition())
      before.assume(taken ? twin.getTrueValue() : twin.getFalseValue(), truth);
    else
      before.assume(flag, truth);
  }
  return before;
}

/// Returns what holds before `use` flows into `merged`, given what holds after.
static Conditions cross(OpOperand &use, Value merged, const Conditions &after,
                        AccessModel &model) {
  Operation *op = use.getOwner();
  if (auto select = dyn_cast<SelectLikeOpInterface>(op))
    return crossSelect(select, use.get(), after);
  bool isTerminator = op->hasTrait<OpTrait::IsTerminator>();
  if (!isTerminator && !op->getNumRegions())
    return after;

  // A flag that is merged beside the value was an operand beside `use`.
  Conditions before;
  for (auto [flag, truth] : after.getLiterals()) {
    std::optional<int> distance = getDistance(merged, flag);
    unsigned index = use.getOperandNumber() + distance.value_or(0);
    if (!distance && isStableAcross(flag, merged))
      before.assume(flag, truth);
    else if (distance && index < op->getNumOperands() &&
             op->getOperand(index).getType() == flag.getType() &&
             llvm::is_contained(model.get(op->getOpOperand(index)).aliases,
                                flag))
      before.assume(op->getOperand(index), truth);
  }
  if (isTerminator)
    before.assumeEntryOf(op->getBlock());
  if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    for (unsigned i = 0; i < op->getNumSuccessors(); ++i) {
      OperandRange passed =
          branch.getSuccessorOperands(i).getForwardedOperands();
      if (&use >= passed.getBase() && &use < passed.getBase() + passed.size())
        before.assumeSuccessor(op, i);
    }
  }
  return before;
}

/// Returns whether `id` is nothing but what its operands or branches bring.
static bool isTransparent(const FlowGraph &graph, NodeId id) {
  const Node &node = graph.getNode(id);
  size_t count = 0;
  for (uint32_t e = node.firstIn; e != kNone; e = graph.getEdge(e).nextIn) {
    const Edge &edge = graph.getEdge(e);
    const Node &from = graph.getNode(edge.from);
    if (++count > kMaxSteps || edge.kind != Edge::Alias || edge.flags ||
        from.level || from.isConst)
      return false;
  }
  return !node.isReadOnlySource && !graph.getOwnOrigin(id);
}

void FlowGraph::resolveConditionalFrees() {
  std::vector<Sink> original = std::exchange(sinks, {});
  sinks.reserve(original.size());
  for (Sink sink : original) {
    Conditions guard;
    if (sink.kind == use::Free)
      guard = Conditions::ofFree(sink.op->getOpOperand(sink.operand));
    if (guard.isImpossible())
      continue;
    if (guard.getLiterals().empty()) {
      sinks.push_back(sink);
      continue;
    }

    sink.kind = use::ConditionalFree;
    SmallVector<std::pair<NodeId, Conditions>, 4> states = {{sink.node, guard}};
    for (size_t next = 0; next < states.size(); ++next) {
      auto [node, after] = states[next];
      if (states.size() > kMaxSteps || !isTransparent(*this, node)) {
        sink.node = node;
        sinks.push_back(sink);
        continue;
      }
      forEachIn(node, [&, &after = after](const Edge &edge, uint32_t) {
        Conditions before = cross(edge.op->getOpOperand(edge.operand),
                                  nodes[edge.to].value, after, model);
        auto isSame = [&](const auto &state) {
          return state.first == edge.from &&
                 state.second.getLiterals() == before.getLiterals();
        };
        if (!before.isImpossible() &&
            (states.size() > kMaxSteps || llvm::none_of(states, isSame)))
          states.emplace_back(edge.from, before);
      });
    }
  }
}
