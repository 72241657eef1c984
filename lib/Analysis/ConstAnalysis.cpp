//===- ConstAnalysis.cpp - Queries for hosts ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Analysis/ConstAnalysis.h"

#include "Analysis/Checker/Checker.h"
#include "Analysis/Printer.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/References.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The uses that write, or after which a write cannot be ruled out.
constexpr UseKinds kMayWrite = use::Write | use::Escape;

struct ConstAnalysis::State {
  explicit State(Operation *root)
      : program(root), flow(program.getFlow()),
        graph(program.getFlow().getGraph()) {}

  bool isInside(Value value) const {
    Operation *op = value.getDefiningOp();
    return program.getCallGraph().getRoot()->isAncestor(
        op ? op : value.getParentBlock()->getParentOp());
  }

  const Reachability &findReceiversOfReadOnly();
  ArrayRef<const Sink *> getWritingSinks(NodeId node);
  bool isImmutable(const Origin &origin);
  bool isImmutable(Origins::Set set);

  ProgramAnalysis program;
  FlowAnalysis &flow;
  const FlowGraph &graph;
  std::optional<Reachability> receivers;
  std::optional<DenseMap<NodeId, SmallVector<const Sink *, 1>>> writingSinks;
  std::optional<std::vector<Finding>> findings;
};

/// Returns the read-only nodes, and those that a call passes one of them to.
const Reachability &ConstAnalysis::State::findReceiversOfReadOnly() {
  if (receivers)
    return *receivers;
  std::vector<Reachability::Seed> seeds;
  for (NodeId node = 0; node < graph.size(); ++node)
    if (findReadOnlyReason(flow, node))
      seeds.push_back({node, node});
  return receivers.emplace(
      graph, Reachability::Forward, seeds, [](const Edge &edge) {
        return edge.isLocalOrIntoCallee() && !edge.endsReadOnly();
      });
}

ArrayRef<const Sink *> ConstAnalysis::State::getWritingSinks(NodeId node) {
  if (!writingSinks) {
    writingSinks.emplace();
    for (const Sink &sink : graph.sinks)
      if (sink.kind & (kMayWrite | use::StoreForCaller))
        (*writingSinks)[sink.node].push_back(&sink);
  }
  auto it = writingSinks->find(node);
  return it == writingSinks->end() ? ArrayRef<const Sink *>() : it->second;
}

bool ConstAnalysis::State::isImmutable(const Origin &origin) {
  if (origin.kind & origin::NeverChanges)
    return true;
  if (origin.kind == origin::Global)
    return !origin.isChanged;
  // An allocation is written at least once, by whatever fills it.
  if (!(origin.kind & origin::AnyArgument) || !origin.value)
    return false;
  return !flow.mayMeet(origin.value, use::Change) &&
         program.getClaims().getUnchangedParameters().contains(origin.value);
}

bool ConstAnalysis::State::isImmutable(Origins::Set set) {
  return set != Origins::kEmpty &&
         llvm::all_of(
             program.getOrigins().members(set),
             [&](const Origin *origin) { return isImmutable(*origin); });
}

//===----------------------------------------------------------------------===//
// ConstAnalysis
//===----------------------------------------------------------------------===//

ConstAnalysis::ConstAnalysis(Operation *root)
    : state(std::make_unique<State>(root)) {}
ConstAnalysis::ConstAnalysis(ConstAnalysis &&) noexcept = default;
ConstAnalysis &ConstAnalysis::operator=(ConstAnalysis &&) noexcept = default;
ConstAnalysis::~ConstAnalysis() = default;

bool ConstAnalysis::mayBeReadOnly(Value value) const {
  return !state->isInside(value) || isa<ConstMemRefType>(value.getType()) ||
         state->findReceiversOfReadOnly().reaches(state->graph.lookup(value));
}

bool ConstAnalysis::mayBeWritten(Value value) const {
  return !state->isInside(value) ||
         state->flow.mayMeet(value, kMayWrite | use::StoreForCaller);
}

bool ConstAnalysis::mayWrite(Operation *op, Value value) const {
  if (!state->isInside(value) ||
      !state->program.getCallGraph().getRoot()->isAncestor(op))
    return true;
  if (!mayBeWritten(value))
    return false;

  bool writes = false, isLost = false;
  SetVector<NodeId> derived = state->graph.findDerived(
      state->graph.lookup(value), [&](const Edge &edge) {
        if (edge.kind == Edge::Pass) {
          writes |= op->isAncestor(edge.op) &&
                    state->flow.mayMeet(edge.to, kMayWrite);
          isLost |= state->flow.mayMeet(edge.to, use::Escape);
        }
        return edge.staysInFunction();
      });
  for (NodeId node : derived) {
    for (const Sink *sink : state->getWritingSinks(node)) {
      writes |= op->isAncestor(sink->op);
      isLost |= sink->kind != use::Write;
    }
  }
  if (writes || !isLost)
    return writes;

  // A reference that was lost may come back to any write of unknown memory.
  WalkResult result = op->walk([&](Operation *nested) {
    for (const Change &change : state->program.getChanges().getAt(nested))
      if (state->program.getOrigins().getKinds(change.memory) &
          origin::Untraced)
        return WalkResult::interrupt();
    return WalkResult::advance();
  });
  return result.wasInterrupted();
}

bool ConstAnalysis::isImmutable(Value value) const {
  return state->isImmutable(state->program.getOrigins().of(value));
}

ArrayRef<Finding> ConstAnalysis::getFindings() const {
  if (!state->findings)
    state->findings = checkAllRules(state->program);
  return *state->findings;
}

SmallVector<Finding::Note> ConstAnalysis::explainReadOnly(Value value) const {
  SmallVector<Finding::Note> notes;
  if (auto reason = findReadOnlyReason(state->flow, state->graph.lookup(value)))
    constmemref::explainReadOnly(notes, state->flow, *reason,
                                 /*subject=*/nullptr);
  return notes;
}

void ConstAnalysis::print(raw_ostream &os) const {
  printAnalysis(os, state->program);
}

//===----------------------------------------------------------------------===//
// ConstAliasAnalysis
//===----------------------------------------------------------------------===//

ConstAliasAnalysis::ConstAliasAnalysis(Operation *root) : analysis(root) {
  // This builds all that needs the IR, which the caller is then free to change.
  analysis.state->program.getClaims().getUnchangedParameters();
}

AliasResult ConstAliasAnalysis::alias(Value lhs, Value rhs) {
  ConstAnalysis::State &state = *analysis.state;
  Origins &origins = state.program.getOrigins();
  NodeId left = state.graph.lookup(lhs), right = state.graph.lookup(rhs);
  // Origins are as one function sees them.
  if (left == kNone || right == kNone ||
      lhs.getParentRegion()->getParentOfType<AnyFunction>() !=
          rhs.getParentRegion()->getParentOfType<AnyFunction>())
    return AliasResult::MayAlias;

  // Two values that are only read may well be one buffer.
  auto isImmutableBeside = [&](const Origin &read, const Origin &other,
                               NodeId written) {
    return state.isImmutable(read) && !state.isImmutable(other) &&
           state.flow.mayMeet(written, use::Write);
  };
  for (const Origin *one : origins.members(origins.of(left)))
    for (const Origin *other : origins.members(origins.of(right)))
      if (one->mayAlias(*other) && !isImmutableBeside(*one, *other, right) &&
          !isImmutableBeside(*other, *one, left))
        return AliasResult::MayAlias;
  return AliasResult::NoAlias;
}

ModRefResult ConstAliasAnalysis::getModRef(Operation *op, Value location) {
  // An op may be new, so only what holds for all ops can be answered.
  return analysis.isImmutable(location) ? ModRefResult::getRef()
                                        : ModRefResult::getModAndRef();
}
