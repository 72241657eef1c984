//===- FreeEarly.cpp - Freeing after the last use -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream settles all buffers of a block in one `bufferization.dealloc` at its
// end. This frees each that is dead sooner, and leaves it to that op no longer:
//
//   %b = scf.if ... yield %a or a new one     %b = scf.if ...
//                                             if %a is %b, then %b owns it
//                                       =>    else memref.dealloc %a
//   ...                                       ...
//   bufferization.dealloc (%a, %b)            bufferization.dealloc (%b)
//
// %a is dead after the last use of any value that is derived from it. That
// search stops at another buffer of the same `dealloc`, such as %b: if it is
// the same allocation at run time, it inherits the ownership. So a buffer is
// compared only with those alive at its end, and a chain of them stays linear.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Deallocation/LowerDeallocs.h"
#include "Bufferization/Deallocation/OwnedBuffer.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// The memory that may be used by ops which are not given it.
struct HiddenUses {
  HiddenUses(const BufferGraph &graph, const ExecutionOrder &order);

  /// At any time: it is stored, used by a task, or cannot be followed.
  SetVector<Value> atAnyTime;
  /// By unseen code, since an external function may have kept it.
  SetVector<Value> byUnseenCode;
};

/// One buffer of the `dealloc`, and the part of the block in which it is alive.
struct Lifetime {
  OwnedBuffer buffer;
  /// Its number among the memrefs of the `dealloc`.
  unsigned index;
  /// The ops with which upstream has made that operand, the last first.
  SmallVector<Operation *, 2> adapters;
  /// How many ops of the block have run when it begins and when it ends.
  unsigned start = 0, end = 0;
  /// The conditions under which it has taken over from a buffer before it.
  SmallVector<Value, 1> inherited = {};
};

class BlockFrees {
public:
  BlockFrees(bufferization::DeallocOp dealloc, const BufferGraph &graph,
             const HiddenUses &hidden);

  /// Builds the frees. The graph is not needed for that.
  void build();

private:
  unsigned getPosition(Operation *op) const;
  unsigned findLastUse(Value start, const BufferGraph &graph) const;
  Value buildIsOwned(OpBuilder &builder, const Lifetime &lifetime);
  void freeOrPassOwnership(OpBuilder &builder, Lifetime &dying,
                           MutableArrayRef<Lifetime> later);

  bufferization::DeallocOp dealloc;
  /// The ops of the block but for the adapters, and how many have run after
  /// each.
  SmallVector<Operation *> ops;
  DenseMap<Operation *, unsigned> positions;
  SmallVector<Lifetime, 0> lifetimes;
  DenseSet<Value> owners;
};
} // namespace

/// Returns whether `op` could hand back a pointer that unseen code has kept, as
/// a result or in memory. Numbers, and plain memrefs of them, cannot hold one.
static bool mayHandBackPointer(Operation *op) {
  auto holdsNumbers = [](Type type) {
    return getElementTypeOrSelf(type).isIntOrIndexOrFloat() &&
           !isa<ConstMemRefType>(type);
  };
  return !llvm::all_of(op->getResultTypes(), holdsNumbers) ||
         !llvm::all_of(op->getOperandTypes(), [&](Type type) {
           return isa<ConstMemRefType>(type) || holdsNumbers(type);
         });
}

HiddenUses::HiddenUses(const BufferGraph &graph, const ExecutionOrder &order) {
  DenseSet<Operation *> unseen(llvm::from_range, graph.getUnseenCode());
  SmallVector<Value> untracked, kept;
  for (BufferUse use : graph.follow(llvm::to_vector(graph.getValues())).uses) {
    if (use.kinds & kUntracked || order.isAsynchronous(use.getOwner()))
      untracked.push_back(use.operand->get());
    if (use.kinds & use::ExternalCall)
      kept.push_back(use.operand->get());
  }
  // A callee may have shown the buffer that it returns to an external function.
  for (Value value : graph.getValues())
    if (unseen.contains(value.getDefiningOp()))
      kept.push_back(value);
  if (llvm::any_of(graph.getUnseenCode(), mayHandBackPointer))
    llvm::append_range(untracked, kept);
  auto findAliases = [&](ArrayRef<Value> values) {
    return graph.follow(graph.findAllSources(values).getArrayRef()).values;
  };
  atAnyTime = findAliases(untracked);
  byUnseenCode = findAliases(kept);
}

/// Returns 0 for null, and for an op outside the block.
unsigned BlockFrees::getPosition(Operation *op) const {
  return op ? positions.lookup(dealloc->getBlock()->findAncestorOpInBlock(*op))
            : 0;
}

unsigned BlockFrees::findLastUse(Value start, const BufferGraph &graph) const {
  unsigned last = 0;
  SetVector<Value> values;
  values.insert(start);
  for (size_t i = 0; i < values.size(); ++i) {
    for (OpOperand &use : values[i].getUses()) {
      Operation *user = use.getOwner();
      // The `dealloc` uses only what it retains. Those operands come after
      // the memrefs and their conditions.
      if (user != dealloc ||
          use.getOperandNumber() >=
              2 * cast<bufferization::DeallocOp>(user).getMemrefs().size())
        last = std::max(last, getPosition(user));
    }
    for (Value derived : graph.getDirectlyDerived(values[i]))
      if (!owners.contains(derived))
        values.insert(derived);
  }
  return last;
}

/// Returns the value that upstream has made `operand` from, to hand the whole
/// allocation to the `dealloc`.
static Value skipAdapters(Value operand,
                          SmallVectorImpl<Operation *> &adapters) {
  auto metadata = operand.getDefiningOp<memref::ExtractStridedMetadataOp>();
  if (!metadata || !metadata->hasOneUse())
    return operand;
  adapters.push_back(metadata);
  Value source = metadata.getSource();
  auto ranked = source.getDefiningOp<memref::ReinterpretCastOp>();
  if (!ranked || ranked.getSource().getType().hasRank() ||
      ranked->getNextNode() != metadata || ranked->getNumOperands() != 1 ||
      !ranked->hasOneUse())
    return source;
  adapters.push_back(ranked);
  return ranked.getSource();
}

BlockFrees::BlockFrees(bufferization::DeallocOp dealloc,
                       const BufferGraph &graph, const HiddenUses &hidden)
    : dealloc(dealloc) {
  DenseSet<Operation *> adapters;
  SmallVector<Value> values;
  for (auto [index, operand] : llvm::enumerate(dealloc.getMemrefs())) {
    Lifetime lifetime{OwnedBuffer(operand, graph), unsigned(index), {}};
    if (matchPattern(dealloc.getConditions()[index], m_Zero()) ||
        lifetime.buffer.allocators.empty())
      continue;
    values.push_back(skipAdapters(operand, lifetime.adapters));
    owners.insert(values.back());
    adapters.insert_range(lifetime.adapters);
    lifetimes.push_back(std::move(lifetime));
  }
  for (Operation &op : *dealloc->getBlock()) {
    if (adapters.contains(&op))
      continue;
    ops.push_back(&op);
    positions[&op] = ops.size();
  }

  unsigned lastUnseenCode = 0;
  for (Operation *op : graph.getUnseenCode())
    lastUnseenCode = std::max(lastUnseenCode, getPosition(op));
  for (auto [lifetime, value] : llvm::zip_equal(lifetimes, values)) {
    Value flag = dealloc.getConditions()[lifetime.index];
    lifetime.start = getPosition(value.getDefiningOp());
    lifetime.end =
        std::max({lifetime.start, getPosition(flag.getDefiningOp()),
                  findLastUse(value, graph),
                  hidden.byUnseenCode.contains(value) ? lastUnseenCode : 0,
                  hidden.atAnyTime.contains(value) ? getPosition(dealloc) : 0});
  }
}

/// Returns the operand of the `dealloc`, made available to `builder`.
static const OwnedBuffer &hoistAdapters(OpBuilder &builder,
                                        Lifetime &lifetime) {
  for (Operation *adapter : llvm::reverse(lifetime.adapters))
    adapter->moveBefore(&*builder.getInsertionPoint());
  lifetime.adapters.clear();
  return lifetime.buffer;
}

/// Returns whether the block owns the buffer, by itself or as an heir.
Value BlockFrees::buildIsOwned(OpBuilder &builder, const Lifetime &lifetime) {
  Value owned = dealloc.getConditions()[lifetime.index];
  for (Value inherited : lifetime.inherited)
    owned =
        builder.createOrFold<arith::OrIOp>(dealloc.getLoc(), owned, inherited);
  return owned;
}

/// Frees `dying`, unless it is the same allocation as one of `later`.
void BlockFrees::freeOrPassOwnership(OpBuilder &builder, Lifetime &dying,
                                     MutableArrayRef<Lifetime> later) {
  Location loc = dealloc.getLoc();
  Value owned = buildIsOwned(builder, dying);
  Value yes = createFlag(builder, loc, true);
  const OwnedBuffer &buffer = hoistAdapters(builder, dying);
  for (Lifetime &heir : later) {
    if (heir.start > dying.end || !buffer.mayAlias(heir.buffer))
      continue;
    Value same = buffer.buildIsSame(builder, loc, hoistAdapters(builder, heir));
    heir.inherited.push_back(
        builder.createOrFold<arith::AndIOp>(loc, owned, same));
    owned = builder.createOrFold<arith::AndIOp>(
        loc, owned, builder.createOrFold<arith::XOrIOp>(loc, same, yes));
  }
  buffer.buildFree(builder, loc, owned);
}

void BlockFrees::build() {
  llvm::sort(lifetimes, [](const Lifetime &a, const Lifetime &b) {
    return std::tie(a.end, a.index) < std::tie(b.end, b.index);
  });
  OpBuilder builder(dealloc);
  for (auto [i, lifetime] : llvm::enumerate(lifetimes)) {
    Value stillOwned;
    if (lifetime.end < getPosition(dealloc)) {
      builder.setInsertionPoint(ops[lifetime.end]);
      freeOrPassOwnership(builder, lifetime,
                          MutableArrayRef(lifetimes).drop_front(i + 1));
      stillOwned = createFlag(builder, dealloc.getLoc(), false);
    } else {
      builder.setInsertionPoint(dealloc);
      stillOwned = buildIsOwned(builder, lifetime);
    }
    dealloc.getConditionsMutable()[lifetime.index].set(stillOwned);
  }
}

void constmemref::freeEarly(ArrayRef<bufferization::DeallocOp> deallocs,
                            const BufferGraph &graph,
                            const ExecutionOrder &order) {
  HiddenUses hidden(graph, order);
  SmallVector<BlockFrees, 0> blocks;
  // Before a branch with two ways out, each way has a `dealloc` of its own.
  for (bufferization::DeallocOp dealloc : deallocs)
    if (dealloc->getBlock()->getNumSuccessors() < 2)
      blocks.emplace_back(dealloc, graph, hidden);
  for (BlockFrees &block : blocks)
    block.build();
}
