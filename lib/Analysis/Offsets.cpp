//===- Offsets.cpp - Numbers that stem from an address, and are none ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The difference of two addresses, or a remainder, is an *offset*. Nothing can
// be written through it, so it may be returned or stored:
//
//   %d = arith.subi %p, %q                   an offset
//   %r = arith.addi %q, %d                   an address again, which is %p
//
// An offset keeps its edges, so whatever is made of it regains its origins. It
// only loses the sinks that say that a reference has escaped.
//
//===----------------------------------------------------------------------===//

#include "Analysis/FlowGraph.h"

#include "IR/References.h"
#include "IR/Views.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// What an integer is. A node's kind can only go from `Unseen` to `Offset` or
/// `Address`, and from those to `Anything`.
enum class Number : uint8_t {
  Unseen,
  Offset,
  /// Surely an address, so that subtracting it from another leaves none.
  Address,
  Anything,
  // These two stem from no reference that we know of, and so have no node.
  Constant,
  Unrelated,
};
} // namespace

class FlowGraph::OffsetFinder {
public:
  explicit OffsetFinder(FlowGraph &graph) : graph(graph) {}

  void run();

private:
  Number getKind(Value value) const;
  Number evaluate(Operation *op, Arithmetic arithmetic) const;
  Number evaluate(NodeId id) const;
  bool mayBeLoaded(Value number) const;
  bool mayMakeAddressFromMemory() const;

  FlowGraph &graph;
  std::vector<Number> kinds;
};

/// Returns whether `pointer` may be null, or any number that was made a
/// pointer.
static bool isMadeOfNumber(Value pointer) {
  auto takesPointer = [](Operation *op) {
    return op->getNumOperands() && isBuffer(op->getOperand(0).getType());
  };
  Operation *op = skipViews(pointer, takesPointer).getDefiningOp();
  return isPointer(pointer.getType()) && op && isMemoryEffectFree(op);
}

Number FlowGraph::OffsetFinder::getKind(Value value) const {
  if (isBuffer(value.getType()))
    return isMadeOfNumber(value) ? Number::Anything : Number::Address;
  if (NodeId node = graph.lookup(value); node != kNone)
    return kinds[node];
  return matchPattern(value, m_Constant()) ? Number::Constant
                                           : Number::Unrelated;
}

/// A remainder by a large constant, or a wide mask, may be the address itself.
static bool keepsOnlyLowBits(Operation *op, Arithmetic arithmetic) {
  constexpr unsigned kSmallestAddress = 32;
  APInt constant;
  if (!matchPattern(op->getOperand(1), m_ConstantInt(&constant)))
    return arithmetic == Arithmetic::Remainder;
  return !constant.isNegative() && constant.getActiveBits() < kSmallestAddress;
}

Number FlowGraph::OffsetFinder::evaluate(Operation *op,
                                         Arithmetic arithmetic) const {
  Number lhs = getKind(op->getOperand(0));
  if (arithmetic == Arithmetic::Convert)
    return lhs;
  Number rhs = getKind(op->getOperand(1));
  if (lhs == Number::Unseen || rhs == Number::Unseen)
    return Number::Unseen;
  // An unrelated number may be an address that we do not follow.
  auto isSmall = [](Number kind) {
    return kind == Number::Offset || kind == Number::Constant;
  };
  auto isNoAddress = [&](Number kind) {
    return isSmall(kind) || kind == Number::Unrelated;
  };

  switch (arithmetic) {
  case Arithmetic::Add:
    if ((lhs == Number::Address && isNoAddress(rhs)) ||
        (rhs == Number::Address && isNoAddress(lhs)))
      return Number::Address;
    return isSmall(lhs) && isSmall(rhs) ? Number::Offset : Number::Anything;
  case Arithmetic::Subtract:
    if (lhs == Number::Address && isSmall(rhs))
      return Number::Address;
    return (lhs == Number::Address && rhs == Number::Address) ||
                   (isSmall(lhs) && isSmall(rhs))
               ? Number::Offset
               : Number::Anything;
  case Arithmetic::Mask:
  case Arithmetic::Remainder:
    if (keepsOnlyLowBits(op, arithmetic))
      return Number::Offset;
    [[fallthrough]];
  default:
    return isNoAddress(lhs) && isNoAddress(rhs) ? Number::Offset
                                                : Number::Anything;
  }
}

Number FlowGraph::OffsetFinder::evaluate(NodeId id) const {
  const Node &node = graph.nodes[id];
  Operation *op = node.value ? node.value.getDefiningOp() : nullptr;
  if (op && !graph.model.isDescribed(op))
    if (Arithmetic arithmetic = graph.model.getArithmetic(op);
        arithmetic != Arithmetic::Other)
      return evaluate(op, arithmetic);

  // Control flow and calls pass an offset on. They may also bring numbers that
  // we do not follow, so what they give is never surely an address.
  Number kind = Number::Unseen;
  graph.forEachIn(id, [&](const Edge &edge, uint32_t) {
    bool passesOn = edge.kind == Edge::Pass || edge.kind == Edge::Return ||
                    isMerge(edge.op) ||
                    graph.callGraph.getReturnedFrom(edge.op);
    // A summary says nothing that the `Return` edge beside it does not.
    Number from = passesOn ? kinds[edge.from] : Number::Anything;
    if (edge.kind != Edge::Summary && from != Number::Unseen)
      kind = from == Number::Offset && kind != Number::Anything
                 ? Number::Offset
                 : Number::Anything;
  });
  return kind;
}

/// Returns whether `number` may be computed from one that was in memory.
bool FlowGraph::OffsetFinder::mayBeLoaded(Value number) const {
  constexpr size_t kMaxInputs = 64;
  llvm::SmallSetVector<Value, 8> inputs;
  inputs.insert(number);
  for (size_t next = 0; next < inputs.size(); ++next) {
    Value value = inputs[next];
    Operation *op = value.getDefiningOp();
    if (isBuffer(value.getType()))
      continue;
    if (op) {
      if (next == kMaxInputs || op->getNumRegions() || !isMemoryEffectFree(op))
        return true;
      inputs.insert_range(op->getOperands());
      continue;
    }
    const Function *function = graph.callGraph.getOwnerOfArgument(value);
    if (!function || !function->callSites.empty() || function->isAddressTaken)
      return true;
  }
  return false;
}

/// Returns whether an offset that was stored may come back as an address.
bool FlowGraph::OffsetFinder::mayMakeAddressFromMemory() const {
  auto makesAddress = [&](OpOperand &use) {
    if (!isData(use.get().getType()) || isa<TensorType>(use.get().getType()))
      return false;
    OperandAccess access = graph.model.get(use);
    bool makesBuffer = llvm::any_of(
        access.aliases, [](Value alias) { return isBuffer(alias.getType()); });
    return (access.writes || makesBuffer) && mayBeLoaded(use.get());
  };
  return graph.callGraph.getRoot()
      ->walk([&](Operation *op) {
        return WalkResult(
            success(llvm::none_of(op->getOpOperands(), makesAddress)));
      })
      .wasInterrupted();
}

void FlowGraph::OffsetFinder::run() {
  auto isNumber = [&](NodeId id) {
    const Node &node = graph.nodes[id];
    if (node.level || node.isHub)
      return false;
    if (node.value)
      return node.value.getType().isIntOrIndex();
    const Boundary &result = graph.getBoundary(id);
    return result.function->op.getResultTypes()[result.index].isIntOrIndex();
  };
  std::deque<NodeId> pending;
  kinds.assign(graph.size(), Number::Anything);
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (!graph.nodes[id].value && graph.nodes[id].boundary == kNone)
      continue;
    if (isNumber(id)) {
      kinds[id] = Number::Unseen;
      pending.push_back(id);
    }
  }
  if (pending.empty())
    return;

  for (; !pending.empty(); pending.pop_front()) {
    NodeId id = pending.front();
    Number before = kinds[id];
    Number after = before == Number::Anything ? before : evaluate(id);
    if (after == before || after == Number::Unseen)
      continue;
    bool isFirst = before == Number::Unseen && after < Number::Anything;
    kinds[id] = isFirst ? after : Number::Anything;
    graph.forEachOut(
        id, [&](const Edge &edge, uint32_t) { pending.push_back(edge.to); });
  }
  for (auto [node, kind] : llvm::zip_equal(graph.nodes, kinds))
    node.isOffset = kind == Number::Offset;

  // What an external function makes of a number is trusted anyway.
  constexpr UseKinds kStored = use::Keep | use::UnknownOp | use::UnseenMemory;
  auto isOffsetIn = [&](UseKinds wanted) {
    return [&, wanted](const Sink &sink) {
      return (sink.kind & wanted) && graph.nodes[sink.node].isOffset;
    };
  };
  UseKinds harmless = use::ExternalCall | use::UnknownCall;
  if (llvm::any_of(graph.sinks, isOffsetIn(kStored)) &&
      !mayMakeAddressFromMemory())
    harmless |= kStored;
  llvm::erase_if(graph.sinks, isOffsetIn(harmless));
}

void FlowGraph::findOffsets() { OffsetFinder(*this).run(); }
