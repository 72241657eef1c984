//===- AddressDifferences.cpp - Numbers that are no addresses -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nothing can be written through the difference of two addresses, so it may be
// returned or stored. The low bits of an address count as a difference too:
// they are its distance from the last aligned address.
//
//   %d = arith.subi %p, %q                   a difference
//   %r = arith.addi %q, %d                   an address again, which is %p
//
// A difference keeps its edges, so whatever is made of it regains its origins.
// It only loses the sinks that say that a reference has escaped.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Build/Steps.h"

#include "IR/Access/Views.h"
#include "IR/References.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// What an integer is. A node's kind can only go from `NotComputed` to
/// `Difference` or `Address`, and from those to `Anything`.
enum class IntegerKind : uint8_t {
  NotComputed,
  Difference,
  /// Surely an address, so that subtracting it from another leaves none.
  Address,
  Anything,
  // These two stem from no reference that we know of, and so have no node.
  Constant,
  Unrelated,
};
} // namespace

/// The uses that may put a number into memory.
constexpr UseKinds kStored = use::Keep | use::UnknownOp | use::UnseenMemory;

namespace {
class DifferenceFinder {
public:
  explicit DifferenceFinder(FlowGraph &graph) : graph(graph) {}

  void run();

private:
  IntegerKind getKind(Value value) const;
  IntegerKind evaluate(Operation *op, Arithmetic arithmetic) const;
  IntegerKind evaluate(NodeId id) const;
  bool mayBeLoaded(Value number) const;
  bool mayBeAddress(NodeId id) const;
  bool mayMakeAddressFromMemory() const;

  FlowGraph &graph;
  std::vector<IntegerKind> kinds;
};
} // namespace

/// Returns whether `buffer` is surely the address of some memory. A raw pointer
/// that comes from elsewhere may be null, and `p - null` is `p`.
static bool isSurelyAddress(Value buffer) {
  auto takesBuffer = [](Operation *op) {
    return op->getNumOperands() && isBuffer(op->getOperand(0).getType()) &&
           isMemoryEffectFree(op);
  };
  Value base = skipViews(buffer, takesBuffer);
  Operation *op = base.getDefiningOp();
  return !isPointer(base.getType()) ||
         (op && hasEffect<MemoryEffects::Allocate>(op, base));
}

IntegerKind DifferenceFinder::getKind(Value value) const {
  if (isBuffer(value.getType()))
    return isSurelyAddress(value) ? IntegerKind::Address
                                  : IntegerKind::Anything;
  if (NodeId node = graph.lookup(value); node != kNone)
    return kinds[node];
  return matchPattern(value, m_Constant()) ? IntegerKind::Constant
                                           : IntegerKind::Unrelated;
}

/// Returns whether the mask `op` rounds down to an alignment.
static bool clearsOnlyLowBits(Operation *op) {
  APInt mask;
  return matchPattern(op->getOperand(1), m_ConstantInt(&mask)) &&
         mask.isNegative() && mask.getSignificantBits() < kMinAddressBits &&
         mask.getBitWidth() >= kMinAddressBits;
}

/// Returns whether `op` has a mask or a divisor that is constant, and too small
/// to leave a whole address.
static bool keepsOnlyLowBits(Operation *op) {
  APInt constant;
  return matchPattern(op->getOperand(1), m_ConstantInt(&constant)) &&
         !constant.isNegative() && constant.getActiveBits() < kMinAddressBits;
}

IntegerKind DifferenceFinder::evaluate(Operation *op,
                                       Arithmetic arithmetic) const {
  IntegerKind lhs = getKind(op->getOperand(0));
  if (arithmetic == Arithmetic::Convert) {
    // A narrow integer may have lost the high bits of an address.
    auto source = dyn_cast<IntegerType>(op->getOperand(0).getType());
    bool isNarrow =
        source && source.getWidth() < IndexType::kInternalStorageBitWidth;
    return lhs == IntegerKind::Address && isNarrow ? IntegerKind::Anything
                                                   : lhs;
  }
  IntegerKind rhs = getKind(op->getOperand(1));
  if (lhs == IntegerKind::NotComputed || rhs == IntegerKind::NotComputed)
    return IntegerKind::NotComputed;
  // An unrelated number holds no address that we follow. But it is not small:
  // it may be the q that turns `p - q` into p.
  auto isSmall = [](IntegerKind kind) {
    return kind == IntegerKind::Difference || kind == IntegerKind::Constant;
  };
  auto holdsNoKnownAddress = [&](IntegerKind kind) {
    return isSmall(kind) || kind == IntegerKind::Unrelated;
  };

  switch (arithmetic) {
  case Arithmetic::Add:
    if ((lhs == IntegerKind::Address && holdsNoKnownAddress(rhs)) ||
        (rhs == IntegerKind::Address && holdsNoKnownAddress(lhs)))
      return IntegerKind::Address;
    return isSmall(lhs) && isSmall(rhs) ? IntegerKind::Difference
                                        : IntegerKind::Anything;
  case Arithmetic::Subtract:
    if (lhs == IntegerKind::Address && isSmall(rhs))
      return IntegerKind::Address;
    return (lhs == IntegerKind::Address && rhs == IntegerKind::Address) ||
                   (isSmall(lhs) && isSmall(rhs))
               ? IntegerKind::Difference
               : IntegerKind::Anything;
  case Arithmetic::Mask:
    if (lhs == IntegerKind::Address && clearsOnlyLowBits(op))
      return IntegerKind::Address;
    [[fallthrough]];
  case Arithmetic::Remainder:
    // `p & 63` is harmless, but `(p >> 6) & 63` is not: several such pieces
    // could be put together into p. A shifted address has the kind `Anything`.
    if (lhs != IntegerKind::Anything && keepsOnlyLowBits(op))
      return IntegerKind::Difference;
    [[fallthrough]];
  default:
    return holdsNoKnownAddress(lhs) && holdsNoKnownAddress(rhs)
               ? IntegerKind::Difference
               : IntegerKind::Anything;
  }
}

IntegerKind DifferenceFinder::evaluate(NodeId id) const {
  const Node &node = graph.nodes[id];
  Operation *op = node.value ? node.value.getDefiningOp() : nullptr;
  if (op && !graph.model.isDescribed(op))
    if (Arithmetic arithmetic = graph.model.getArithmetic(op);
        arithmetic != Arithmetic::Other)
      return evaluate(op, arithmetic);

  // Control flow and calls pass a difference on. They may also bring numbers
  // that we do not follow, so what they give is never surely an address.
  IntegerKind kind = IntegerKind::NotComputed;
  graph.forEachIn(id, [&](const Edge &edge, uint32_t) {
    bool passesOn = edge.kind == Edge::Pass || edge.kind == Edge::Return ||
                    forwardsUnchanged(edge.op) ||
                    graph.callGraph.getReturnedFrom(edge.op);
    // A summary says nothing that the `Return` edge beside it does not.
    IntegerKind from = passesOn ? kinds[edge.from] : IntegerKind::Anything;
    if (edge.kind != Edge::Summary && from != IntegerKind::NotComputed)
      kind = from == IntegerKind::Difference && kind != IntegerKind::Anything
                 ? IntegerKind::Difference
                 : IntegerKind::Anything;
  });
  return kind;
}

/// Returns whether `number` may be computed from one that was in memory.
bool DifferenceFinder::mayBeLoaded(Value number) const {
  // A number that is computed from more values counts as loaded.
  constexpr size_t kMaxInputs = 64;
  llvm::SmallSetVector<Value, 8> inputs;
  inputs.insert(number);
  for (size_t next = 0; next < inputs.size(); ++next) {
    Value value = inputs[next];
    Operation *op = value.getDefiningOp();
    if (isBuffer(value.getType()))
      continue;
    // What goes into a struct or a tensor is as lost as what is stored.
    if (!value.getType().isIntOrIndexOrFloat())
      return true;
    if (op) {
      if (next >= kMaxInputs || op->getNumRegions() || !isMemoryEffectFree(op))
        return true;
      inputs.insert_range(op->getOperands());
      continue;
    }
    const Function *function = graph.callGraph.getOwnerOfArgument(value);
    if (!function || !function->callSites.empty() || function->isAddressTaken ||
        function->hasOpaqueUses)
      return true;
  }
  return false;
}

/// Returns whether `id` is a number that stems from a reference, and no
/// difference.
bool DifferenceFinder::mayBeAddress(NodeId id) const {
  if (id == kNone)
    return false;
  const Node &node = graph.nodes[id];
  return node.value && !node.isDifference && isData(node.value.getType()) &&
         !isa<TensorType>(node.value.getType());
}

/// Returns whether a difference that was stored may come back as an address.
bool DifferenceFinder::mayMakeAddressFromMemory() const {
  for (const Sink &sink : graph.sinks) {
    if (!(sink.kind & use::Change) || !mayBeAddress(sink.node))
      continue;
    // If the address q is stored as well as `p - q`, two loads and an addition
    // give p again, and no edge leads there.
    bool storesAddress = sink.kind & kStored;
    // The callee of `memset(q + load(p - q))` writes through p.
    bool usesRebuiltAddress = mayBeLoaded(graph.nodes[sink.node].value);
    if (storesAddress || usesRebuiltAddress)
      return true;
  }

  auto makesAddress = [&](OpOperand &use) {
    Type type = use.get().getType();
    OperandAccess access = graph.model.get(use);
    // Bytes that were stored as a number may be loaded as a pointer.
    if (!isData(type))
      return access.reads && !isContainer(type) &&
             llvm::any_of(use.getOwner()->getResultTypes(), [](Type result) {
               return isPointer(result) || isHandle(result);
             });
    if (isa<TensorType>(type))
      return false;
    bool makesBuffer = llvm::any_of(
        access.aliases, [](Value alias) { return isBuffer(alias.getType()); });
    bool returnsAddress = graph.callGraph.getReturnedFrom(use.getOwner()) &&
                          mayBeAddress(graph.lookup(use.get()));
    return (access.writes || makesBuffer || returnsAddress) &&
           mayBeLoaded(use.get());
  };
  return graph.callGraph.getRoot()
      ->walk([&](Operation *op) {
        return WalkResult(
            success(llvm::none_of(op->getOpOperands(), makesAddress)));
      })
      .wasInterrupted();
}

void DifferenceFinder::run() {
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
  kinds.assign(graph.size(), IntegerKind::Anything);
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (!graph.nodes[id].value && graph.nodes[id].boundary == kNone)
      continue;
    if (isNumber(id)) {
      kinds[id] = IntegerKind::NotComputed;
      pending.push_back(id);
    }
  }
  if (pending.empty())
    return;

  for (; !pending.empty(); pending.pop_front()) {
    NodeId id = pending.front();
    IntegerKind before = kinds[id];
    IntegerKind after = before == IntegerKind::Anything ? before : evaluate(id);
    if (after == before || after == IntegerKind::NotComputed)
      continue;
    bool isFirst =
        before == IntegerKind::NotComputed && after < IntegerKind::Anything;
    kinds[id] = isFirst ? after : IntegerKind::Anything;
    graph.forEachOut(
        id, [&](const Edge &edge, uint32_t) { pending.push_back(edge.to); });
  }
  for (auto [node, kind] : llvm::zip_equal(graph.nodes, kinds))
    node.isDifference = kind == IntegerKind::Difference;

  // External code is trusted not to rebuild an address from a difference.
  // Storing one is harmless only if the program cannot make an address of it
  // again.
  auto isDifferenceIn = [&](UseKinds wanted) {
    return [&, wanted](const Sink &sink) {
      return (sink.kind & wanted) && graph.nodes[sink.node].isDifference;
    };
  };
  UseKinds harmless = use::ExternalCall;
  if (llvm::any_of(graph.sinks, isDifferenceIn(kStored)) &&
      !mayMakeAddressFromMemory())
    harmless |= kStored;
  llvm::erase_if(graph.sinks, isDifferenceIn(harmless));
}

void constmemref::findAddressDifferences(FlowGraph &graph) {
  DifferenceFinder(graph).run();
}
