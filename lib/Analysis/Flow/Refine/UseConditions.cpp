//===- UseConditions.cpp - Uses under a condition -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A write, a free or a call that runs under a condition concerns only the
// values that can arrive while it holds:
//
//   %m = arith.select %p, %own, %table
//   scf.if %p { memref.dealloc %m }          frees %own, and never %table
//
//   func.call @visit(%table, %false)         @visit writes only if its flag
//                                            is true
//
//   func.call @apply(%reader, %table)        @apply calls a writer only if it
//                                            is given one
//
// Such a condition is the context of a variant; see Variants.h. It is carried
// backwards through merges, and from a function's parameters to the operands of
// its calls. Each merge adds the condition under which it takes an input, so
// even a use that always runs may come to have one:
//
//   %m = arith.select %in_place, %in, %scratch
//   memref.store %x, %m[]                    writes %in only if %in_place
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Build/Steps.h"

#include "Analysis/Flow/Reachability.h"
#include "Analysis/Flow/Refine/Variants.h"
#include "IR/Access/Conditions.h"
#include "IR/Access/Views.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <map>

using namespace mlir;
using namespace mlir::constmemref;

/// The most conditions for one node. A use under another one counts as
/// unconditional.
constexpr unsigned kMaxConditions = 32;

/// A condition that says nothing yet. Unlike `kNoContext`, it is carried
/// backwards.
constexpr Context kEmptyCondition = 1;

namespace {
struct UseCondition {
  Conditions flags;
  /// If set, the use runs only when this value is `callee`. A null `callee`
  /// stands for a function that the call graph does not know.
  Value functionValue;
  const Function *callee = nullptr;
};

class ConditionSplitter {
public:
  explicit ConditionSplitter(FlowGraph &graph)
      : graph(graph), callGraph(graph.callGraph) {}

  void run();

private:
  void findDecidingFlags();
  bool mayDecide(Value flag);
  UseCondition getCondition(OpOperand &use,
                            std::optional<const Function *> callee);
  bool narrowFunctionValue(UseCondition &condition);
  std::optional<Context> toContext(UseCondition condition);

  bool staysInThread(const Edge &edge);
  bool isStableAcross(Value value, Value merged);
  Conditions crossMerge(OpOperand &use, Value merged, const Conditions &after);
  std::optional<Context> crossCall(const Edge &edge, const UseCondition &after);
  std::optional<Context> cross(const Edge &edge, Context context);

  FlowGraph &graph;
  const CallGraph &callGraph;
  PathConditions paths;
  /// The flags that choose between two references somewhere, once needed.
  std::optional<DenseSet<Value>> decidingFlags;
  /// No edge hands a reference to another thread, once needed.
  std::optional<bool> allStayInThread;
  /// By context. The first two stand for `kNoContext` and `kEmptyCondition`.
  std::deque<UseCondition> conditions = {UseCondition(), UseCondition()};
  std::map<SmallVector<uintptr_t>, Context> contexts;
};
} // namespace

//===----------------------------------------------------------------------===//
// The condition of a use
//===----------------------------------------------------------------------===//

void ConditionSplitter::findDecidingFlags() {
  decidingFlags.emplace();
  for (const Edge &edge : graph.edges) {
    Conditions known;
    if (auto select = dyn_cast<SelectLikeOpInterface>(edge.op)) {
      known.assume(select.getCondition(), true);
      known.assume(select.getCondition(), false);
    } else if (edge.op->hasTrait<OpTrait::IsTerminator>()) {
      known = paths.getAt(edge.op->getBlock());
      known.assumeSuccessor(edge.op, 0);
      known.assumeSuccessor(edge.op, 1);
    }
    decidingFlags->insert_range(llvm::make_first_range(known.getLiterals()));
  }
}

/// Returns whether knowing `flag` could rule out an edge. Most flags are only
/// the result of a comparison, and carrying those along would be wasted.
bool ConditionSplitter::mayDecide(Value flag) {
  Operation *op = flag.getDefiningOp();
  if (!op || op->getNumRegions() || isa<SelectLikeOpInterface>(op))
    return true;
  if (!decidingFlags)
    findDecidingFlags();
  return decidingFlags->contains(flag);
}

/// `callee` is given if the use is an argument of a call, and concerns only
/// that function, or for null only an unknown one.
UseCondition
ConditionSplitter::getCondition(OpOperand &use,
                                std::optional<const Function *> callee) {
  UseCondition condition{paths.getAt(use), Value(), nullptr};
  if (callee && !callGraph.getFunctionValues().empty()) {
    const CallSite *site = callGraph.lookupCall(use.getOwner());
    condition.functionValue = site ? site->target : Value();
    condition.callee = *callee;
  }
  return condition;
}

/// If the function value is a select, and only one arm can be the callee,
/// assumes the select's flag and takes that arm. Then clears the function value
/// unless it is a parameter, since only a call can narrow it further. Returns
/// false if the value cannot be the callee.
bool ConditionSplitter::narrowFunctionValue(UseCondition &condition) {
  auto mayBeCallee = [&](Value value) {
    const auto *it = callGraph.getFunctionValues().find(value);
    return it == callGraph.getFunctionValues().end() ||
           it->second.mayBeUnknown ||
           llvm::is_contained(it->second.targets, condition.callee);
  };
  if (condition.callee && !mayBeCallee(condition.functionValue))
    return false;
  if (auto select =
          condition.functionValue.getDefiningOp<SelectLikeOpInterface>();
      select && condition.callee &&
      mayBeCallee(select.getTrueValue()) !=
          mayBeCallee(select.getFalseValue())) {
    bool taken = mayBeCallee(select.getTrueValue());
    condition.flags.assume(select.getCondition(), taken);
    condition.functionValue =
        taken ? select.getTrueValue() : select.getFalseValue();
  }
  if (!callGraph.getOwnerOfArgument(condition.functionValue))
    condition.functionValue = {};
  return true;
}

/// Returns nothing if the condition can never hold.
std::optional<Context> ConditionSplitter::toContext(UseCondition condition) {
  if ((condition.functionValue && !narrowFunctionValue(condition)) ||
      condition.flags.isImpossible())
    return std::nullopt;
  condition.flags.keepOnly([&](Value flag) { return mayDecide(flag); });
  if (condition.flags.getLiterals().empty() && !condition.functionValue)
    return kNoContext;

  SmallVector<uintptr_t> key;
  for (auto [flag, truth] : condition.flags.getLiterals())
    key.push_back(uintptr_t(flag.getImpl()) | truth);
  llvm::sort(key);
  key.push_back(uintptr_t(condition.functionValue.getImpl()));
  key.push_back(
      uintptr_t(condition.functionValue ? condition.callee : nullptr));
  auto [it, inserted] = contexts.try_emplace(key, conditions.size());
  if (inserted)
    conditions.push_back(std::move(condition));
  return it->second;
}

//===----------------------------------------------------------------------===//
// Carrying a condition backwards
//===----------------------------------------------------------------------===//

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

/// Returns whether `value` is the same on both sides of the merge that defines
/// `merged`. In a loop, it may have been computed again.
bool ConditionSplitter::isStableAcross(Value value, Value merged) {
  auto argument = dyn_cast<BlockArgument>(merged);
  if (!argument)
    return true;
  Block *block = argument.getOwner();
  return value.getParentBlock() != block &&
         paths.getDominance().properlyDominates(value, &block->front());
}

/// Returns what holds when `select` takes `arm`, given what holds after it. A
/// flag that another select picks under the same condition follows along.
static Conditions crossSelect(SelectLikeOpInterface select, Value arm,
                              const Conditions &after) {
  if (select.getTrueValue() == select.getFalseValue() ||
      !select.getCondition().getType().isInteger(1))
    return after;
  Conditions before;
  bool taken = arm == select.getTrueValue();
  for (auto [flag, truth] : after.getLiterals()) {
    auto twin = flag.getDefiningOp<SelectLikeOpInterface>();
    if (twin && twin.getCondition() == select.getCondition())
      before.assume(taken ? twin.getTrueValue() : twin.getFalseValue(), truth);
    else
      before.assume(flag, truth);
  }
  before.assume(select.getCondition(), taken);
  return before;
}

/// Returns what holds before a branch, a loop or a terminator passes `use` on
/// to `merged`, given what holds after.
Conditions ConditionSplitter::crossMerge(OpOperand &use, Value merged,
                                         const Conditions &after) {
  Operation *op = use.getOwner();
  Conditions before;
  for (auto [flag, truth] : after.getLiterals()) {
    // If the flag is another result of the same `scf.if` or loop, or another
    // argument of the same block, replace it by the operand that `op` passes
    // for it.
    std::optional<int> distance = getDistance(merged, flag);
    unsigned index = use.getOperandNumber() + distance.value_or(0);
    if (!distance && isStableAcross(flag, merged))
      before.assume(flag, truth);
    else if (distance && index < op->getNumOperands() &&
             graph.model.isForwardedTo(op->getOpOperand(index), flag))
      before.assume(op->getOperand(index), truth);
  }
  if (op->hasTrait<OpTrait::IsTerminator>())
    before.assume(paths.getAt(op->getBlock()));
  if (auto branch = dyn_cast<cf::CondBranchOp>(op))
    before.assumeSuccessor(op, use.getOperandNumber() >
                                   branch.getTrueDestOperands().size());
  return before;
}

/// Carries `after`, a condition on a callee's parameters, back to the operands
/// that the call of `edge` passes for them.
std::optional<Context> ConditionSplitter::crossCall(const Edge &edge,
                                                    const UseCondition &after) {
  const Function *callee = graph.getBoundary(edge.to).function;
  const CallSite &site = *callGraph.lookupCall(edge.op);
  auto getOperand = [&](Value parameter) -> Value {
    if (callGraph.getOwnerOfArgument(parameter) != callee)
      return {};
    unsigned index = cast<BlockArgument>(parameter).getArgNumber();
    if (index >= site.arguments.size() ||
        site.arguments[index].get().getType() != parameter.getType())
      return {};
    return site.arguments[index].get();
  };

  UseCondition before =
      getCondition(edge.op->getOpOperand(edge.operand), callee);
  for (auto [flag, truth] : after.flags.getLiterals())
    if (Value operand = getOperand(flag))
      before.flags.assume(operand, truth);
  Value target = getOperand(after.functionValue);
  const auto *passed = callGraph.getFunctionValues().find(target);
  // If the call graph has not followed the operand into the callee, it is an
  // unknown function there, whatever it is here.
  if (passed == callGraph.getFunctionValues().end() ||
      !llvm::is_contained(passed->second.flowsTo, after.functionValue))
    return toContext(before);
  // If the parameter has too many targets to list, a function that is known
  // here counts as unknown there. The condition then says nothing.
  ArrayRef<Function *> inCallee =
      callGraph.getFunctionValues().find(after.functionValue)->second.targets;
  if (!after.callee &&
      !llvm::all_of(passed->second.targets, [&](Function *one) {
        return llvm::is_contained(inCallee, one);
      }))
    return toContext(before);
  // The use needs an unknown callee, and this call passes only known ones.
  if (!after.callee && !passed->second.mayBeUnknown)
    return std::nullopt;
  before.functionValue = target;
  before.callee = after.callee;
  return toContext(before);
}

/// Returns whether `op` is known to hand a reference to no other thread, where
/// a flag would have another value. A reduction or a shuffle does so.
static bool keepsToItsThread(Operation *op) {
  if (op->hasTrait<OpTrait::IsTerminator>())
    return op->getNumSuccessors() || runsOnOwnThread(op) ||
           isa<AnyFunction, memref::AllocaScopeOp>(op->getParentOp());
  return runsOnOwnThread(op) || isa<ViewLikeOpInterface, CallOpInterface>(op) ||
         llvm::is_contained<StringRef>(
             {"affine", "arith", "bufferization", "builtin", "const", "index",
              "llvm", "memref", "ptr"},
             op->getNumRegions() ? "" : op->getName().getDialectNamespace());
}

/// A summary edge does not say which ops of the callee it stands for. So it
/// stays in its thread only if every edge of the program does.
bool ConditionSplitter::staysInThread(const Edge &edge) {
  if (edge.kind != Edge::Summary)
    return keepsToItsThread(edge.op);
  if (!allStayInThread)
    allStayInThread = llvm::all_of(graph.edges, [](const Edge &each) {
      return each.kind != Edge::Alias || keepsToItsThread(each.op);
    });
  return *allStayInThread;
}

std::optional<Context> ConditionSplitter::cross(const Edge &edge,
                                                Context context) {
  const Node &from = graph.nodes[edge.from], &to = graph.nodes[edge.to];
  // What is loaded, or returned, comes from another time or function.
  if (from.level || !edge.isLocalOrIntoCallee() || edge.operand == kNone)
    return kNoContext;
  UseCondition condition = conditions[context];
  if (edge.kind == Edge::Pass)
    return crossCall(edge, condition);
  if (!staysInThread(edge))
    return kNoContext;

  OpOperand &use = edge.op->getOpOperand(edge.operand);
  if (auto select = dyn_cast<SelectLikeOpInterface>(edge.op))
    condition.flags = crossSelect(select, use.get(), condition.flags);
  else if (edge.op->getNumRegions() ||
           edge.op->hasTrait<OpTrait::IsTerminator>())
    condition.flags = crossMerge(use, to.value, condition.flags);
  else
    return to.value.getDefiningOp() == edge.op ? context : kNoContext;
  graph.nodes[edge.from].hitBound |= condition.flags.hitBound();
  return toContext(condition);
}

//===----------------------------------------------------------------------===//
// Moving the uses
//===----------------------------------------------------------------------===//

/// Returns the callee that an `ExternalCall` sink at `site` is about, if only
/// one can be meant.
static std::optional<const Function *>
findSoleExternalCallee(const CallSite *site) {
  if (!site)
    return std::nullopt;
  SmallVector<Function *> external = llvm::filter_to_vector(
      site->callees, [](Function *callee) { return callee->mayRunUnseenBody; });
  if (external.size() != 1)
    return std::nullopt;
  return external.front();
}

/// Finds the nodes that have two or more inputs, and all that derives from them
/// in their functions.
static Reachability findNodesBelowMerges(const FlowGraph &graph) {
  std::vector<Reachability::Seed> seeds;
  for (const Edge &edge : graph.edges) {
    bool hasAnotherInput = edge.nextIn != kNone;
    if (edge.kind == Edge::Alias && hasAnotherInput &&
        !graph.getNode(edge.to).level)
      seeds.push_back({edge.to, edge.to});
  }
  return {graph, Reachability::Forward, seeds,
          [](const Edge &edge) { return edge.kind == Edge::Alias; }};
}

void ConditionSplitter::run() {
  Reachability merged = findNodesBelowMerges(graph);
  // A use without a condition needs no variant, unless it is below a merge.
  // Then the search must go back to that merge, to pick up its condition.
  auto keepBelowMerge = [&](NodeId node, std::optional<Context> context) {
    return context == kNoContext && merged.reaches(node) ? kEmptyCondition
                                                         : context;
  };
  std::vector<UseInContext> uses;
  // Returns the node for a use. One that never happens gets a variant that
  // nothing flows into. `kNone` marks one whose variant is not built yet: the
  // last two loops fill those in, in the order in which they were added.
  auto addUse = [&](NodeId node, Operation *op, const UseCondition &condition) {
    graph.nodes[node].hitBound |= condition.flags.hitBound();
    std::optional<Context> context = keepBelowMerge(node, toContext(condition));
    if (!context)
      return addVariant(graph, node, op);
    if (*context == kNoContext)
      return node;
    uses.push_back({node, *context});
    return kNone;
  };
  auto isOperand = [&](NodeId node, uint32_t operand) {
    return operand != kNone && !graph.nodes[node].level;
  };

  // What can never run is no reason for an argument to stay mutable.
  // Deallocation also lists memory that it never frees, under a flag that is
  // false.
  llvm::erase_if(graph.sinks, [&](const Sink &sink) {
    return (sink.kind & (use::Write | use::Free)) && sink.operand != kNone &&
           paths.getAt(sink.op->getOpOperand(sink.operand)).isImpossible();
  });
  // An unsafe cast is reported wherever it stands, so it takes no condition.
  for (Sink &sink : graph.sinks) {
    if (!(sink.kind & use::Change & ~use::UnsafeCast) ||
        !isOperand(sink.node, sink.operand))
      continue;
    std::optional<const Function *> callee;
    if (sink.kind == use::UnknownCall)
      callee = nullptr;
    else if (sink.kind == use::ExternalCall)
      callee = findSoleExternalCallee(callGraph.lookupCall(sink.op));
    UseCondition condition =
        getCondition(sink.op->getOpOperand(sink.operand), callee);
    if (sink.kind == use::Free && !condition.flags.getLiterals().empty())
      sink.kind = use::ConditionalFree;
    sink.node = addUse(sink.node, sink.op, condition);
  }
  std::vector<std::pair<uint32_t, NodeId>> passes;
  for (uint32_t id = 0, end = graph.edges.size(); id < end; ++id) {
    Edge edge = graph.edges[id];
    if (edge.kind != Edge::Pass || !isOperand(edge.from, edge.operand))
      continue;
    NodeId source = addUse(edge.from, edge.op,
                           getCondition(edge.op->getOpOperand(edge.operand),
                                        graph.getBoundary(edge.to).function));
    if (source != edge.from)
      passes.emplace_back(id, source);
  }

  std::vector<NodeId> variants = findVariants(
      graph, uses, kMaxConditions, [&](const Edge &edge, Context context) {
        return keepBelowMerge(edge.from, cross(edge, context));
      });
  auto next = variants.begin();
  for (Sink &sink : graph.sinks)
    if (sink.node == kNone)
      sink.node = *next++;
  for (NodeId &source : llvm::make_second_range(passes))
    if (source == kNone)
      source = *next++;
  moveEdges(graph, passes);
}

void constmemref::splitByConditions(FlowGraph &graph) {
  ConditionSplitter(graph).run();
}
