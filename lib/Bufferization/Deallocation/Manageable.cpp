//===- Manageable.cpp - Which buffers the pass frees ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Deallocation/Manageable.h"

#include "Analysis/Flow/Queries.h"
#include "Bufferization/Deallocation/ProgramFrees.h"
#include "Bufferization/Workarounds/Workarounds.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "Transforms/Erase/ViewResults.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns whether `use` may need the memory once no memref of it is alive.
static bool outlivesMemRefs(BufferUse use, const ExecutionOrder &order) {
  Value value = use.operand->get();
  bool isPlain = isa<BaseMemRefType>(value.getType());
  if (use.kinds & use::Return && !isPlain)
    return true;
  // An address, a pointer or a tensor keeps nothing alive.
  if (!isPlain && !isa<ConstMemRefType>(value.getType()) &&
      (isControlFlowOperand(*use.operand) || isInLaterBlock(*use.operand)))
    return true;
  Block *block = value.getParentRegion()->findAncestorBlockInRegion(
      *use.getOwner()->getBlock());
  return order.mayBeRunningAt(use.getOwner(), &block->back());
}

//===----------------------------------------------------------------------===//
// Buffers that are stored
//===----------------------------------------------------------------------===//

/// Returns whether each run of `block` overwrites what the last run has left in
/// `slot`, a container from before that block, before anything can read it:
///
///   memref.store %new, %slot[]     the first use in the block
///   call @peek(%slot)              any others follow, in the block too
static bool isRefilledInBlock(Value slot, Block *block) {
  auto type = dyn_cast<MemRefType>(slot.getType());
  if (!type || !type.hasStaticShape() || type.getNumElements() != 1 ||
      !isa_and_nonnull<memref::AllocaOp, memref::AllocOp>(slot.getDefiningOp()))
    return false;
  auto storesIntoSlot = [&](Operation *op) {
    auto store = dyn_cast<memref::StoreOp>(op);
    return store && store.getMemRef() == slot;
  };
  Operation *first = &block->back();
  for (Operation *user : slot.getUsers()) {
    Operation *ancestor = block->findAncestorOpInBlock(*user);
    if (!ancestor && !storesIntoSlot(user) && !isa<memref::DeallocOp>(user))
      return false;
    if (ancestor && ancestor->isBeforeInBlock(first))
      first = ancestor;
  }
  return storesIntoSlot(first);
}

/// Returns whether the containers that `root` is stored in, and all that is
/// loaded from them, are done with when its block ends.
static bool staysInBlock(Value root, const ExecutionOrder &order,
                         FlowAnalysis &flow) {
  Block *block = root.getParentBlock();
  auto isInside = [&](Operation *op) {
    Operation *ancestor = block->findAncestorOpInBlock(*op);
    return ancestor && ancestor != &block->back() &&
           !order.mayBeRunningAt(op, &block->back());
  };
  DerivedValues derived = findDerivedValues(flow, root, Reach::Function);
  return llvm::all_of(derived.getAll(), [&](Value value) {
    if (isInside(bufferization::getOwnerOfValue(value)))
      return llvm::all_of(value.getUsers(), isInside);
    return isRefilledInBlock(value, block) &&
           order.getParallelAncestors(root.getDefiningOp()).empty() &&
           llvm::all_of(value.getUsers(), [&](Operation *user) {
             return isInside(user) || !block->findAncestorOpInBlock(*user);
           });
  });
}

//===----------------------------------------------------------------------===//
// The decision
//===----------------------------------------------------------------------===//

namespace {
using LaterUses = DenseMap<Value, BufferUse>;

class Decider {
public:
  Decider(const BufferGraph &graph, FlowAnalysis &flow,
          Operation *unsupportedOp, const ExternalOwners *externalOwners);

  ManagedBuffers decide();

private:
  LaterUses findLaterUses(UseKinds kinds) const {
    return graph.findLaterUses(
        [&](BufferUse use) { return use.kinds & kinds; });
  }
  void findKeptBuffers();
  bool outlivesBlock(Value root);
  std::optional<Obstacle> findObstacle(Value root);
  bool canReplaceFrees(ArrayRef<Value> values);
  void decidePartlyFreed(ArrayRef<Value> roots);
  bool callsErasedViewFunction(Operation *op) const;

  const BufferGraph &graph;
  FlowAnalysis &flow;
  Operation *unsupportedOp;
  const ExternalOwners *externalOwners;
  ProgramFrees programFrees;
  LaterUses frees, stores, outliving;
  /// By the depth of a block: the uses that leave it, or a block around it.
  std::map<unsigned, LaterUses> exits;
  DenseSet<Value> keptForLaterBlocks;
  ManagedBuffers managed;
};
} // namespace

Decider::Decider(const BufferGraph &graph, FlowAnalysis &flow,
                 Operation *unsupportedOp, const ExternalOwners *externalOwners)
    : graph(graph), flow(flow), unsupportedOp(unsupportedOp),
      externalOwners(externalOwners), programFrees(graph),
      frees(findLaterUses(use::Free)), stores(findLaterUses(use::Keep)),
      outliving(graph.findLaterUses([&](BufferUse use) {
        return outlivesMemRefs(use, graph.getOrder());
      })) {
  findKeptBuffers();
}

/// An external function may keep a buffer, and use it in a later block.
void Decider::findKeptBuffers() {
  DenseMap<Region *, SetVector<Block *>> blocksWithUnseenCode;
  for (ArrayRef<Operation *> ops :
       {graph.getUnseenCode(), graph.getUntracedUsers()})
    for (Operation *op : ops)
      for (; op != graph.getScope(); op = op->getParentOp())
        blocksWithUnseenCode[op->getParentRegion()].insert(op->getBlock());

  LaterUses remembered = graph.findLaterUses(mayBeRemembered);
  SmallVector<Value> kept;
  for (Value value : graph.getValues()) {
    if (!isa<BaseMemRefType>(value.getType()) || !remembered.contains(value) ||
        skipViewLikeOps(value) != value)
      continue;
    for (Block *block : blocksWithUnseenCode[value.getParentRegion()]) {
      if (block != value.getParentBlock() &&
          graph.getOrder().isDefinedAt(value, &block->back())) {
        managed.keptUntil.insert({value, block});
        kept.push_back(value);
      }
    }
  }
  keptForLaterBlocks.insert_range(graph.findAllSources(kept));
}

static unsigned getDepth(Block *block) {
  unsigned depth = 0;
  for (; block; block = block->getParentOp()->getBlock())
    ++depth;
  return depth;
}

bool Decider::outlivesBlock(Value root) {
  unsigned depth = getDepth(root.getParentBlock());
  auto [it, isNew] = exits.try_emplace(depth);
  if (isNew)
    it->second = graph.findLaterUses([&](BufferUse use) {
      Operation *user = use.getOwner();
      if (isInLaterBlock(*use.operand) &&
          getDepth(use.operand->get().getParentBlock()) <= depth)
        return true;
      // A terminator that is no return, such as `scf.yield` or a branch, passes
      // the buffer out of its block. A block within the root's does not count.
      return !user->getNextNode() && !(use.kinds & use::Return) &&
             getDepth(user->getBlock()) <= depth;
    });
  return it->second.contains(root) || keptForLaterBlocks.contains(root);
}

/// Returns why the pass cannot free `root`, if the program did not.
std::optional<Obstacle> Decider::findObstacle(Value root) {
  auto because = [](StringRef reason, BufferUse use) {
    return Obstacle{reason, use.getOwner()->getLoc()};
  };
  if (callsErasedViewFunction(root.getDefiningOp()))
    return Obstacle{"it may have been const before erasure; deallocate before "
                    "'--const-erase'",
                    root.getLoc()};
  OriginKinds kinds = graph.getOriginKinds(root);
  if (kinds & (origin::Global | origin::Unknown))
    return Obstacle{"the callee may also return memory that is not new",
                    root.getLoc()};
  if (externalOwners)
    if (std::optional<Obstacle> obstacle = externalOwners->find(root, kinds))
      return obstacle;
  if (auto store = stores.find(root); store != stores.end()) {
    if (mayGetAnotherOwner(flow, root))
      return because("it is handed over only on some paths", store->second);
    if (flow.mayMeet(root, use::Escape | use::ConstEscape | use::Disclosed))
      return because("it goes where it cannot be followed", store->second);
    if (flow.mayMeet(root, use::Exit) ||
        !staysInBlock(root, graph.getOrder(), flow))
      return because("it is stored in memory that outlives its block",
                     store->second);
  }
  if (auto use = outliving.find(root); use != outliving.end())
    return because(
        "a view, a pointer or a task may use it after its block has ended",
        use->second);
  if (unsupportedOp && outlivesBlock(root))
    return Obstacle{"it outlives its block, in a function with an op that "
                    "deallocation does not support",
                    unsupportedOp->getLoc()};
  return std::nullopt;
}

static bool isOnlyMemRefResult(Value root) {
  return llvm::count_if(root.getDefiningOp()->getResultTypes(),
                        llvm::IsaPred<BaseMemRefType, ConstMemRefType>) == 1;
}

static void warnOfLeak(Value root, Obstacle obstacle) {
  InFlightDiagnostic warning = emitWarning(root.getLoc());
  if (isOnlyMemRefResult(root))
    warning << "this buffer";
  else
    warning << "result #" << cast<OpResult>(root).getResultNumber();
  warning << " is not freed, because " << obstacle.reason;
  if (obstacle.location != root.getLoc())
    warning.attachNote(obstacle.location) << "the cause is here";
}

static bool isManual(Operation *op) {
  return op->hasAttr(bufferization::BufferizationDialect::kManualDeallocation);
}

/// Returns whether the pass can free each of `values` in place of the program.
bool Decider::canReplaceFrees(ArrayRef<Value> values) {
  return llvm::all_of(values, [&](Value value) {
    OriginKinds kinds = graph.getOriginKinds(value);
    if (kinds && (kinds & ~origin::Owned || isManual(value.getDefiningOp()) ||
                  stores.contains(value) || findObstacle(value)))
      return false;
    return llvm::all_of(graph.getUses(value), [](BufferUse use) {
      return !(use.kinds & use::Free) || isa<memref::DeallocOp>(use.getOwner());
    });
  });
}

/// Returns whether `use` is a sign that a deallocation pass has been here. Its
/// frees depend on flags and addresses, which `ProgramFrees` does not follow.
static bool tracksOwnership(BufferUse use) {
  Operation *user = use.getOwner();
  if (!(use.kinds & use::Free))
    return isa<memref::ExtractAlignedPointerAsIndexOp>(user) &&
           llvm::any_of(user->getUsers(), llvm::IsaPred<arith::CmpIOp>);
  return isa<bufferization::DeallocOp>(user) || isManual(user) ||
         use.operand->get().getDefiningOp<memref::ExtractStridedMetadataOp>();
}

/// The program frees each of `roots`, but not on all paths.
void Decider::decidePartlyFreed(ArrayRef<Value> roots) {
  llvm::EquivalenceClasses<Value> classes = graph.findClasses();
  llvm::MapVector<Value, SmallVector<Value>> rootsByClass;
  for (Value root : roots)
    rootsByClass[classes.getLeaderValue(root)].push_back(root);

  for (auto &[leader, leaking] : rootsByClass) {
    SmallVector<Value> values(classes.members(leader));
    SmallVector<BufferUse> uses;
    for (Value value : values)
      llvm::append_range(uses, graph.getUses(value));
    if (llvm::any_of(uses, tracksOwnership))
      continue;
    if (!canReplaceFrees(values)) {
      for (Value root : leaking)
        warnOfLeak(root, {"the program frees it only on some paths",
                          frees.at(root).getOwner()->getLoc()});
      continue;
    }
    for (Value value : values)
      if (graph.getOriginKinds(value))
        managed.roots.insert(value);
    for (BufferUse use : uses)
      if (use.kinds & use::Free)
        managed.replacedFrees.push_back(use.getOwner());
  }
}

/// Returns whether `op` is a call of which some result was const before
/// erasure.
bool Decider::callsErasedViewFunction(Operation *op) const {
  const CallSite *site = flow.getCallGraph().lookupCall(op);
  return site && (op->hasAttr(kReturnsViewAttrName) ||
                  llvm::any_of(site->callees, [](const Function *callee) {
                    return callee->op->hasAttr(kReturnsViewAttrName);
                  }));
}

ManagedBuffers Decider::decide() {
  SmallVector<Value> partlyFreed;
  for (Value root : graph.getValues()) {
    if (!isa<BaseMemRefType>(root.getType()) ||
        !(graph.getOriginKinds(root) & origin::Owned) ||
        isManual(root.getDefiningOp()))
      continue;
    if (frees.contains(root)) {
      if (!programFrees.isAlwaysReleased(root))
        partlyFreed.push_back(root);
      continue;
    }
    std::optional<Obstacle> obstacle = findObstacle(root);
    if (!obstacle && root.getDefiningOp<memref::ReallocOp>())
      obstacle = {"the program frees some reallocated buffers itself",
                  root.getLoc()};
    if (!obstacle) {
      managed.roots.insert(root);
      continue;
    }
    // A store releases a buffer only if somebody can take it from there.
    bool isStoredInVain =
        stores.contains(root) && !mayGetAnotherOwner(flow, root);
    bool wasConst = callsErasedViewFunction(root.getDefiningOp()) &&
                    isOnlyMemRefResult(root);
    if (!wasConst && (isStoredInVain || outliving.contains(root) ||
                      !programFrees.isAlwaysReleased(root)))
      warnOfLeak(root, *obstacle);
  }
  if (!partlyFreed.empty())
    decidePartlyFreed(partlyFreed);
  managed.outliveBlocks = llvm::any_of(
      managed.roots, [&](Value root) { return outlivesBlock(root); });
  return std::move(managed);
}

ManagedBuffers
constmemref::findManagedBuffers(const BufferGraph &graph, FlowAnalysis &flow,
                                Operation *unsupportedOp,
                                const ExternalOwners *externalOwners) {
  return Decider(graph, flow, unsupportedOp, externalOwners).decide();
}

bool constmemref::canExpandReallocs(Operation *module) {
  if (!module->walk([](memref::ReallocOp) { return WalkResult::interrupt(); })
           .wasInterrupted())
    return false;
  FlowAnalysis flow(module);
  return !mayFreeReallocatedMemory(flow);
}
