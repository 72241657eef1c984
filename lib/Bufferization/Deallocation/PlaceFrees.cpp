//===- PlaceFrees.cpp - From ownership to frees ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One `bufferization.dealloc` at the end of a block lists the buffers that the
// block may own. This frees each of them after its last use:
//
//   %b = scf.if ...   // %a, or a new buffer       %b = scf.if ...
//   use(%b)                                    =>  if (%a != %b) dealloc %a
//   bufferization.dealloc (%a, %b)                 use(%b)
//                                                  dealloc %b
//
// %a is dead after the last use of any value that is derived from it. That
// search stops at another buffer of the list, such as %b. If that *heir* is the
// same allocation at run time, it inherits the ownership.
//
// Each allocation has one owner at a time. So a dying buffer is compared only
// with the heirs that outlive it, and many buffers can die together with no
// comparison at all. Only *siblings* may start out as two owners of one
// allocation: the results of one op, or the values that enter the block. They
// are compared once, where they begin.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Deallocation/PlaceFrees.h"

#include "Bufferization/Deallocation/Addresses.h"
#include "Bufferization/Deallocation/Manageable.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

#include <set>

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// What the frees of all blocks need to know of their function.
struct FunctionMemory {
  FunctionMemory(const BufferGraph &graph, const ExecutionOrder &order);

  const BufferGraph &graph;
  /// The values that any op may access without having them as an operand: they
  /// are stored, used by a task, or given to an unknown op.
  SetVector<Value> atAnyTime;
  /// The values that an external function may have kept, so that any later
  /// external call may access them.
  SetVector<Value> byUnseenCode;
  /// For each block, the last op in it that may run unseen code.
  DenseMap<Block *, Operation *> lastUnseenCode;
  /// For a value, a new buffer that it may be, and memory that it may be and
  /// that is read-only or not new.
  DenseMap<Value, Value> newSources, readOnlySources;
  /// Two values of different classes are not one new buffer.
  llvm::EquivalenceClasses<Value> classes;
};

/// One buffer of the `dealloc`, and the part of the block in which it is alive.
struct Lifetime {
  /// Its number among the memrefs of the `dealloc`.
  unsigned index;
  /// The memref that the operand was made from, and what that is a view of.
  Value value = {}, base = {};
  /// The `extract_strided_metadata` and `reinterpret_cast` that turn `value`
  /// into the base buffer which a `dealloc` takes, the last first.
  SmallVector<Operation *, 2> adapters = {};
  /// The leader of its class.
  Value leader = {};
  /// How many ops of the block have run when it begins and when it ends.
  unsigned start = 0, end = 0;
  bool mayBeHeir = false, mayBeReadOnly = false;
  /// The condition under which it is the owner. Null means that of the op.
  Value isOwner = {};
  /// The conditions under which it has taken over from a buffer before it.
  SmallVector<Value, 1> inherited = {};
};

class BlockFrees {
public:
  /// Unless `mayFreeEarly`, all frees go where `dealloc` is.
  BlockFrees(bufferization::DeallocOp dealloc, const FunctionMemory &memory,
             bool mayFreeEarly);

  /// Builds the frees, and replaces the results of the `dealloc`.
  void build();

private:
  unsigned getPosition(Operation *op) const;
  void findLastUses(const BufferGraph &graph);
  void findSiblings();
  Value getIsOwner(const Lifetime &lifetime);
  Value buildIsSame(Value first, Value second);
  Value buildUnless(Value condition, Value exception);
  void keepOneOwner(ArrayRef<unsigned> group);
  void passOwnership(Lifetime &dying, Lifetime &heir);
  void passToRetained(Lifetime &dying);
  void buildFree(Lifetime &dying);

  bufferization::DeallocOp dealloc;
  OpBuilder builder;
  Location loc;
  /// The ops of the block but for the adapters, and how many have run after
  /// each.
  SmallVector<Operation *> ops;
  DenseMap<Operation *, unsigned> positions;
  SmallVector<Lifetime, 0> lifetimes;
  /// Each group of siblings, with the position at which all are known.
  SmallVector<std::pair<SmallVector<unsigned, 2>, unsigned>, 0> siblings;
  /// The numbers of the retained values. One that is a new buffer of this block
  /// stands under its base. Any other stands under the leader of its class.
  DenseMap<Value, SmallVector<unsigned, 1>> retainedByBase, retainedByClass;
  /// For each retained value, the condition under which it becomes an owner.
  SmallVector<Value> results;
};
} // namespace

//===----------------------------------------------------------------------===//
// Lifetimes
//===----------------------------------------------------------------------===//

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

FunctionMemory::FunctionMemory(const BufferGraph &graph,
                               const ExecutionOrder &order)
    : graph(graph) {
  DenseSet<Operation *> unseen(llvm::from_range, graph.getUnseenCode());
  SmallVector<Value> untracked, kept;
  for (BufferUse use : graph.follow(llvm::to_vector(graph.getValues())).uses) {
    if (use.kinds & kUntracked || order.isAsynchronous(use.getOwner()))
      untracked.push_back(use.operand->get());
    if (mayBeRemembered(use))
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
  for (Operation *op : graph.getUnseenCode())
    for (; op != graph.getScope(); op = op->getParentOp())
      lastUnseenCode[op->getBlock()] = op;

  newSources = graph.findSourcesAmong(
      [&](Value root) { return graph.getOriginKinds(root) & origin::Owned; });
  readOnlySources = graph.findSourcesAmong([&](Value root) {
    return graph.getOriginKinds(root) & ~origin::Owned ||
           graph.isDeclaredReadOnly(root);
  });
  // Two values that share only an argument or a global have no owner in common.
  auto ownable = graph.findSourcesAmong([&](Value root) {
    return graph.getOriginKinds(root) & (origin::Owned | origin::Untraced);
  });
  classes = graph.findClasses([&](Value v) { return ownable.contains(v); });
  // A memref of unknown origin may be any buffer that is not followed.
  Value unknown;
  for (Value value : graph.getValues())
    if (isa<BaseMemRefType>(value.getType()) &&
        graph.getOriginKinds(value) & origin::Unknown)
      unknown = *classes.unionSets(value, unknown ? unknown : value);
  if (unknown)
    for (ArrayRef<Value> values : {ArrayRef(untracked), ArrayRef(kept)})
      for (Value value : values)
        classes.unionSets(unknown, value);
}

/// Returns 0 for null, and for an op outside the block.
unsigned BlockFrees::getPosition(Operation *op) const {
  return op ? positions.lookup(dealloc->getBlock()->findAncestorOpInBlock(*op))
            : 0;
}

/// Extends each lifetime to the last use of what is derived from it, up to the
/// heirs.
void BlockFrees::findLastUses(const BufferGraph &graph) {
  SetVector<Value> values;
  for (const Lifetime &lifetime : lifetimes)
    values.insert(lifetime.value);
  DenseSet<Value> owners(llvm::from_range, values);
  SmallVector<std::pair<unsigned, Value>> ownLastUses;
  for (size_t i = 0; i < values.size(); ++i) {
    unsigned last = 0;
    // The `dealloc` uses only what it retains. Those operands come after the
    // memrefs and their conditions.
    for (OpOperand &use : values[i].getUses())
      if (use.getOwner() != dealloc ||
          use.getOperandNumber() >= 2 * dealloc.getMemrefs().size())
        last = std::max(last, getPosition(use.getOwner()));
    ownLastUses.emplace_back(last, values[i]);
    if (last < getPosition(dealloc))
      values.insert_range(graph.getDirectlyDerived(values[i]));
  }

  // With the latest uses first, each value is final once it is reached.
  llvm::sort(ownLastUses, llvm::less_first());
  DenseMap<Value, unsigned> lastUses;
  for (auto [last, used] : llvm::reverse(ownLastUses)) {
    SmallVector<Value> pending = {used};
    while (!pending.empty())
      if (Value value = pending.pop_back_val();
          values.contains(value) && lastUses.try_emplace(value, last).second &&
          !owners.contains(value))
        llvm::append_range(pending, graph.getDirectSources(value));
  }
  for (Lifetime &lifetime : lifetimes)
    lifetime.end = std::max(lifetime.end, lastUses.at(lifetime.value));
}

/// Groups the siblings, and keeps each alive until the ownership flags of its
/// whole group are defined. This must run before `findLastUses`, while `end` is
/// still the position of the flag.
void BlockFrees::findSiblings() {
  llvm::MapVector<std::pair<unsigned, Value>, SmallVector<unsigned, 2>> groups;
  for (auto [i, lifetime] : llvm::enumerate(lifetimes))
    groups[{getPosition(lifetime.base.getDefiningOp()), lifetime.leader}]
        .push_back(i);
  for (SmallVector<unsigned, 2> &group : llvm::make_second_range(groups)) {
    if (group.size() < 2)
      continue;
    unsigned known = 0;
    for (unsigned i : group)
      known = std::max(known, lifetimes[i].end);
    for (unsigned i : group)
      lifetimes[i].end = known;
    siblings.emplace_back(std::move(group), known);
  }
}

/// Returns the value that `operand` was made from, to hand the whole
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
                       const FunctionMemory &memory, bool mayFreeEarly)
    : dealloc(dealloc), builder(dealloc), loc(dealloc.getLoc()) {
  const BufferGraph &graph = memory.graph;
  DenseSet<Operation *> adapters;
  for (auto [index, operand] : llvm::enumerate(dealloc.getMemrefs())) {
    if (matchPattern(dealloc.getConditions()[index], m_Zero()) ||
        !memory.newSources.contains(operand))
      continue;
    Lifetime &lifetime = lifetimes.emplace_back(Lifetime{unsigned(index)});
    lifetime.value = skipAdapters(operand, lifetime.adapters);
    adapters.insert_range(lifetime.adapters);
  }
  for (Operation &op : *dealloc->getBlock()) {
    if (adapters.contains(&op))
      continue;
    ops.push_back(&op);
    positions[&op] = ops.size();
  }

  auto isNewInBlock = [&](Value base) {
    return getPosition(base.getDefiningOp()) &&
           !(graph.getOriginKinds(base) & origin::Unknown) &&
           graph.getDirectSources(base).empty();
  };
  for (Lifetime &lifetime : lifetimes) {
    Value flag = dealloc.getConditions()[lifetime.index];
    lifetime.base = skipViewLikeOps(lifetime.value);
    lifetime.leader = memory.classes.getLeaderValue(lifetime.value);
    lifetime.mayBeHeir = !isNewInBlock(lifetime.base);
    lifetime.mayBeReadOnly = memory.readOnlySources.contains(lifetime.value);
    lifetime.start = getPosition(lifetime.value.getDefiningOp());
    lifetime.end = std::max(lifetime.start, getPosition(flag.getDefiningOp()));
  }
  for (auto [index, value] : llvm::enumerate(dealloc.getRetained())) {
    if (Value base = skipViewLikeOps(value); isNewInBlock(base))
      retainedByBase[base].push_back(index);
    else
      retainedByClass[memory.classes.getLeaderValue(value)].push_back(index);
  }
  findSiblings();
  findLastUses(graph);

  unsigned lastUnseenCode =
      getPosition(memory.lastUnseenCode.lookup(dealloc->getBlock()));
  for (Lifetime &lifetime : lifetimes) {
    if (memory.byUnseenCode.contains(lifetime.value))
      lifetime.end = std::max(lifetime.end, lastUnseenCode);
    if (!mayFreeEarly || memory.atAnyTime.contains(lifetime.value) ||
        lifetime.end > getPosition(dealloc))
      lifetime.end = getPosition(dealloc);
  }
}

//===----------------------------------------------------------------------===//
// Frees
//===----------------------------------------------------------------------===//

/// The condition is looked up late, since it may be the result of another
/// `dealloc`, which is replaced.
Value BlockFrees::getIsOwner(const Lifetime &lifetime) {
  return lifetime.isOwner ? lifetime.isOwner
                          : dealloc.getConditions()[lifetime.index];
}

Value BlockFrees::buildIsSame(Value first, Value second) {
  if (skipViewLikeOps(first) == skipViewLikeOps(second))
    return createFlag(builder, loc, true);
  return buildIsSameAllocation(builder, loc, first, second);
}

Value BlockFrees::buildUnless(Value condition, Value exception) {
  Value holds = builder.createOrFold<arith::XOrIOp>(
      loc, exception, createFlag(builder, loc, true));
  return builder.createOrFold<arith::AndIOp>(loc, condition, holds);
}

/// Of the siblings in `group` that own one allocation, leaves only the first.
void BlockFrees::keepOneOwner(ArrayRef<unsigned> group) {
  for (auto [count, i] : llvm::enumerate(group)) {
    for (unsigned earlier : group.take_front(count)) {
      Value isTaken = builder.createOrFold<arith::AndIOp>(
          loc, getIsOwner(lifetimes[earlier]),
          buildIsSame(lifetimes[earlier].base, lifetimes[i].base));
      lifetimes[i].isOwner = buildUnless(getIsOwner(lifetimes[i]), isTaken);
    }
  }
}

void BlockFrees::passOwnership(Lifetime &dying, Lifetime &heir) {
  Value same = buildIsSame(dying.base, heir.base);
  heir.inherited.push_back(
      builder.createOrFold<arith::AndIOp>(loc, dying.isOwner, same));
  dying.isOwner = buildUnless(dying.isOwner, same);
}

/// Each retained value that is the same allocation becomes an owner. In the
/// next block those are siblings.
void BlockFrees::passToRetained(Lifetime &dying) {
  Value owned = dying.isOwner;
  for (ArrayRef<unsigned> indices : {ArrayRef(retainedByBase[dying.base]),
                                     ArrayRef(retainedByClass[dying.leader])}) {
    for (unsigned index : indices) {
      Value same = buildIsSame(dying.base, dealloc.getRetained()[index]);
      results[index] = builder.createOrFold<arith::OrIOp>(
          loc, results[index],
          builder.createOrFold<arith::AndIOp>(loc, same, owned));
      dying.isOwner = buildUnless(dying.isOwner, same);
    }
  }
}

void BlockFrees::buildFree(Lifetime &dying) {
  if (matchPattern(dying.isOwner, m_Zero()))
    return;
  bool isWhole =
      isa_and_nonnull<memref::AllocOp, CloneOp>(dying.base.getDefiningOp());
  if (!isWhole)
    for (Operation *adapter : llvm::reverse(dying.adapters))
      adapter->moveBefore(&*builder.getInsertionPoint());
  bool isConditional = !matchPattern(dying.isOwner, m_One());
  if (isConditional)
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, loc, dying.isOwner).thenBlock());
  auto free = memref::DeallocOp::create(
      builder, loc, isWhole ? dying.base : dealloc.getMemrefs()[dying.index]);
  // A later run must not take this for a free that misses some paths.
  if (isConditional && isWhole)
    free->setAttr(bufferization::BufferizationDialect::kManualDeallocation,
                  builder.getUnitAttr());
  if (dying.mayBeReadOnly)
    free->setAttr(ConstDialect::kAllowAttrName,
                  builder.getStringAttr("freed only where it is owned"));
}

void BlockFrees::build() {
  unsigned blockEnd = getPosition(dealloc);
  auto moveTo = [&](unsigned position) {
    builder.setInsertionPoint(ops[std::min(position, blockEnd - 1)]);
  };
  results.assign(dealloc.getNumResults(), createFlag(builder, loc, false));
  for (auto &[group, position] : siblings) {
    moveTo(position);
    keepOneOwner(group);
  }

  llvm::sort(lifetimes, [](const Lifetime &a, const Lifetime &b) {
    return std::tie(a.end, a.index) < std::tie(b.end, b.index);
  });
  SmallVector<Lifetime *> comingHeirs;
  for (Lifetime &lifetime : lifetimes)
    if (lifetime.mayBeHeir)
      comingHeirs.push_back(&lifetime);
  llvm::sort(comingHeirs,
             [](Lifetime *a, Lifetime *b) { return a->start > b->start; });

  // The heirs that have begun, by class. Their order is that of `lifetimes`.
  DenseMap<Value, std::set<Lifetime *>> heirs;
  for (Lifetime &dying : lifetimes) {
    while (!comingHeirs.empty() && comingHeirs.back()->start <= dying.end) {
      Lifetime *heir = comingHeirs.pop_back_val();
      heirs[heir->leader].insert(heir);
    }
    std::set<Lifetime *> &alive = heirs[dying.leader];
    while (!alive.empty() && (*alive.begin())->end <= dying.end)
      alive.erase(alive.begin());

    moveTo(dying.end);
    dying.isOwner = getIsOwner(dying);
    for (Value inherited : dying.inherited)
      dying.isOwner =
          builder.createOrFold<arith::OrIOp>(loc, dying.isOwner, inherited);
    for (Lifetime *heir : alive)
      passOwnership(dying, *heir);
    if (dying.end == blockEnd)
      passToRetained(dying);
    buildFree(dying);
  }
  dealloc->replaceAllUsesWith(results);
}

void constmemref::placeFrees(const BufferGraph &graph,
                             const ExecutionOrder &order,
                             const DenseSet<Operation *> &existingDeallocs) {
  SmallVector<bufferization::DeallocOp> deallocs;
  DenseMap<Block *, unsigned> counts;
  walkScope(graph.getScope(), [&](Operation *op) {
    auto dealloc = dyn_cast<bufferization::DeallocOp>(op);
    if (dealloc && !existingDeallocs.contains(op)) {
      deallocs.push_back(dealloc);
      ++counts[op->getBlock()];
    }
  });

  FunctionMemory memory(graph, order);
  SmallVector<BlockFrees, 0> blocks;
  // Before a branch with two ways out, each way has a `dealloc` of its own.
  for (bufferization::DeallocOp dealloc : deallocs)
    blocks.emplace_back(dealloc, memory,
                        /*mayFreeEarly=*/counts[dealloc->getBlock()] == 1);
  for (BlockFrees &block : blocks)
    block.build();
  for (bufferization::DeallocOp dealloc : deallocs)
    dealloc.erase();
}
