//===- CopyAnalysis.cpp - When a copy can go ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Copies/CopyAnalysis.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "Transforms/Utils/BufferCopies.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/RegionKindInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

Value constmemref::castBack(OpBuilder &builder, Location loc, Value view) {
  if (!findMutableSource(view))
    return {};
  SmallVector<Type> steps;
  for (; isa<ConstMemRefType>(view.getType());
       view = view.getDefiningOp()->getOperand(0))
    steps.push_back(dropConst(view.getType()));
  for (Type type : llvm::reverse(steps))
    view = castBuffer(builder, loc, view, type);
  return view;
}

std::optional<SmallVector<Operation *>>
constmemref::findDirectFrees(Value buffer, const Aliases &aliases) {
  SmallVector<Operation *> frees;
  for (BufferUse use : aliases.uses) {
    if (!(use.kinds & use::Free))
      continue;
    if (!isa<memref::DeallocOp>(use.getOwner()) ||
        skipViews(use.operand->get(), isCast) != buffer)
      return std::nullopt;
    frees.push_back(use.getOwner());
  }
  return frees;
}

//===----------------------------------------------------------------------===//
// Liveness
//===----------------------------------------------------------------------===//

/// Only the values that exist at `op` matter. One that is defined after `op`
/// derives from an earlier one, and that deriving use is checked already.
bool CopyAnalysis::isInUseAt(const Aliases &aliases, Operation *op) {
  return llvm::any_of(aliases.uses, [&](BufferUse use) {
    return use.getOwner() == op || order.mayUseAfter(op, *use.operand);
  });
}

/// Returns the positions between which a write may matter to `result`, the
/// aliases of `copy`. That is less than all only if they stay within its block.
Window CopyAnalysis::findLifetime(Operation *copy, const Aliases &result) {
  constexpr Window kAll;
  if (order.hasTasks() || !order.getParallelAncestors(copy).empty())
    return kAll;
  Window lifetime = sources.getPositions(copy);
  for (BufferUse use : result.uses) {
    Operation *user = copy->getBlock()->findAncestorOpInBlock(*use.getOwner());
    if (!user || !copy->isBeforeInBlock(user) || !user->getNextNode())
      return kAll;
    lifetime.last = std::max(lifetime.last, sources.getPositions(user).last);
  }
  return lifetime;
}

//===----------------------------------------------------------------------===//
// Accesses through references that are out of sight
//===----------------------------------------------------------------------===//

SmallVector<Operation *>
CopyAnalysis::findUsesOfKeptReference(const Aliases &memory, bool forTensor) {
  if (!(memory.kinds & use::ExternalCall))
    return {};
  SetVector<Value> handed;
  if (forTensor)
    handed = findComputedFrom(memory.values);
  SmallVector<Operation *> users =
      llvm::filter_to_vector(graph.getUnseenCode(), [&](Operation *call) {
        return !graph.getCalls().handsToAllUnseenCode(call, handed);
      });
  llvm::append_range(users, graph.getUntracedUsers());
  llvm::erase_if(users, [&](Operation *user) {
    return llvm::none_of(memory.uses, [&](BufferUse use) {
      return (use.kinds & use::ExternalCall) &&
             order.mayRunAfter(use.getOwner(), user);
    });
  });
  return users;
}

/// Returns the ops that may change memory which others can reach.
const OpsByPosition &CopyAnalysis::getSharedWrites() {
  if (sharedWrites)
    return *sharedWrites;
  SmallVector<Value> roots;
  for (Value value : graph.getValues()) {
    OriginKinds kinds = graph.getOriginKinds(value);
    if (kinds & kShared || (kinds & (origin::Heap | origin::Stack) &&
                            graph.follow(value).isExposed()))
      roots.push_back(value);
  }
  sharedWrites.emplace();
  auto add = [&](Operation *op) {
    (*sharedWrites)[sources.getPositions(op).first] = op;
  };
  llvm::for_each(graph.getHiddenChanges(), add);
  for (BufferUse use : graph.follow(roots).uses)
    if (use.kinds & kMayChange)
      add(use.getOwner());
  return *sharedWrites;
}

/// Returns the ops that may change an allocation which the function returns.
const OpsByPosition &CopyAnalysis::getWritesToResults() {
  if (writesToResults)
    return *writesToResults;
  SmallVector<Value> returned;
  for (Block &block : graph.getScope()->getRegion(0))
    if (!block.empty() && block.hasNoSuccessors())
      for (Value result : block.back().getOperands())
        if (isa<BaseMemRefType>(result.getType()))
          llvm::append_range(returned, graph.findOrigins(result).roots);
  writesToResults.emplace();
  for (BufferUse use : graph.follow(returned).uses)
    if (use.kinds & use::Write)
      (*writesToResults)[sources.getPositions(use.getOwner()).first] =
          use.getOwner();
  return *writesToResults;
}

//===----------------------------------------------------------------------===//
// Obstacles
//===----------------------------------------------------------------------===//

static constexpr StringLiteral kKeptOutside =
    "an external function may have kept its source; describe that function in "
    "'const.effects' if it does not";

/// Returns where `copy` would outlive a source that is on the stack.
static std::optional<Obstacle> findEndOfStack(const BufferGraph &graph,
                                              const BufferOrigins &origins,
                                              const Aliases &copy) {
  for (Value root : origins.roots) {
    if (!(graph.getOriginKinds(root) & origin::Stack))
      continue;
    if (Operation *exit = copy.findExit(findAllocationScope(root)))
      return Obstacle{"it outlives its source, which is on the stack",
                      exit->getLoc()};
  }
  return std::nullopt;
}

/// Returns whether another thread or a task may run `op` on the very memory
/// that `copy` copies, which is from `origins`. It may then do so at any time.
bool CopyAnalysis::mayRunBeside(Operation *copy, Operation *op,
                                const BufferOrigins &origins) const {
  if (order.mayBeRunningAt(op, copy))
    return true;
  for (Operation *parallel : order.getParallelAncestors(copy)) {
    if (!parallel->isAncestor(op))
      continue;
    for (Value root : origins.roots) {
      // One-Shot keeps the threads apart on the buffers of tensors.
      OriginKinds kinds = graph.getOriginKinds(root);
      Origin allocation{kinds, root.getDefiningOp(), root};
      bool isPrivate = allocation.op && !(kinds & ~origin::Fresh) &&
                       allocation.isPrivateToThreadOf(parallel);
      if (!isPrivate && kinds != origin::Tensor)
        return true;
    }
  }
  return false;
}

std::optional<Obstacle> CopyAnalysis::findUseOfAddress(CloneOp clone) {
  Aliases copy = graph.follow(clone.getResult());
  const Aliases &source = sources.get(clone.getSource()).aliases;
  Operation *user = copy.findUser(use::Address);
  if (!user)
    user = source.findUser(use::Address);
  // An external function that only reads may still compare what it is given.
  constexpr UseKinds kShown = use::TrustedCall | use::ExternalCall;
  if (!user && (source.kinds & kShown))
    user = copy.findUser(kShown);
  if (!user)
    return std::nullopt;
  return Obstacle{"its address may be compared with that of its source",
                  user->getLoc()};
}

std::optional<Obstacle> CopyAnalysis::findObstacleToSharing(Operation *copy,
                                                            UseKinds ignored) {
  if (mayBeGraphRegion(*copy->getParentRegion()))
    return Obstacle{"its region has no order of execution", copy->getLoc()};
  Aliases result = graph.follow(copy->getResult(0));
  if (Operation *user = result.findUser(kUntracked))
    return Obstacle{"it goes where it cannot be followed", user->getLoc()};
  if (Operation *user = result.findUser(kMayChange & ~ignored))
    return Obstacle{"it is written or freed", user->getLoc()};
  if (Operation *user = result.findUser(use::Return))
    return Obstacle{"it is returned", user->getLoc()};

  const CopySource &known = sources.get(copy->getOperand(0));
  const BufferOrigins &origins = known.origins;
  if (auto obstacle = findEndOfStack(graph, origins, result))
    return obstacle;
  llvm::erase_if(result.uses,
                 [&](BufferUse use) { return use.kinds & ignored; });

  const Aliases &source = known.aliases;
  for (Operation *call : findUsesOfKeptReference(source, !isa<CloneOp>(copy)))
    if ((order.mayRunAfter(copy, call) && isInUseAt(result, call)) ||
        mayRunBeside(copy, call, origins))
      return Obstacle{kKeptOutside, call->getLoc()};
  Window lifetime = findLifetime(copy, result);
  auto findChange =
      [&](const OpsByPosition &writes) -> std::optional<Obstacle> {
    for (Operation *write : llvm::make_second_range(
             llvm::make_range(writes.lower_bound(lifetime.first),
                              writes.upper_bound(lifetime.last))))
      if ((order.mayRunAfter(copy, write) && isInUseAt(result, write)) ||
          mayRunBeside(copy, write, origins))
        return Obstacle{"its source may change while it is in use",
                        write->getLoc()};
    return std::nullopt;
  };
  if (auto obstacle = findChange(known.changes))
    return obstacle;
  if (!(origins.kinds & kShared) && !(source.kinds & kUntracked))
    return std::nullopt;
  std::optional<Obstacle> obstacle = findChange(getSharedWrites());
  const CallSummaries &calls = graph.getCalls();
  if (!obstacle && isa<CloneOp>(copy) && findChange(getWritesToResults()))
    calls.reliedPremises.bySignature.insert(graph.getScope());
  if (!obstacle || source.kinds & kUntracked)
    return obstacle;

  // The function writes memory that could be the source. Its calls may show
  // that it never is.
  if (llvm::any_of(origins.roots, [&](Value root) {
        return graph.getOriginKinds(root) & kShared &&
               !calls.hasNoOtherWriter(root);
      }))
    return obstacle;
  calls.reliedPremises.byCalls.insert(graph.getScope());
  return std::nullopt;
}

std::optional<Obstacle> CopyAnalysis::findObstacleToMoving(Operation *copy,
                                                           UseKinds ignored) {
  if (mayBeGraphRegion(*copy->getParentRegion()))
    return Obstacle{"its region has no order of execution", copy->getLoc()};
  const CopySource &known = sources.get(copy->getOperand(0));
  const BufferOrigins &origins = known.origins;
  const Aliases &source = known.aliases;
  for (Operation *call : findUsesOfKeptReference(source, !isa<CloneOp>(copy)))
    if (order.mayRunAfter(copy, call))
      return Obstacle{kKeptOutside, call->getLoc()};
  for (Value root : origins.roots)
    if (graph.getOriginKinds(root) & ~(origin::Heap | origin::Stack))
      return Obstacle{"its source is not this function's own", root.getLoc()};
  if (mayRunBeside(copy, copy, origins))
    return Obstacle{"other threads share its source", copy->getLoc()};
  Value buffer = findMutableSource(copy->getOperand(0));
  if (!buffer || graph.isBorrowed(buffer))
    return Obstacle{"its source is read-only", copy->getOperand(0).getLoc()};

  if (Operation *user = source.findUser(kUntracked))
    return Obstacle{"its source goes where it cannot be followed",
                    user->getLoc()};
  for (BufferUse use : source.uses)
    if ((!ignored || use.kinds != ignored) &&
        order.mayUseAfter(copy, *use.operand))
      return Obstacle{"its source is used again", use.getOwner()->getLoc()};

  Aliases result = graph.follow(copy->getResult(0));
  for (BufferUse use : result.uses)
    if ((use.kinds & use::UnknownOp) && mayBeWrittenEarlier(*use.operand))
      return Obstacle{"a tensor may be computed into it before it is made",
                      use.getOwner()->getLoc()};
  return findEndOfStack(graph, origins, result);
}

std::optional<Obstacle>
CopyAnalysis::choose(Operation *copy, Obstacle toSharing,
                     std::optional<Obstacle> toMoving) const {
  bool mustOwn =
      graph.follow(copy->getResult(0)).kinds & (use::Write | use::Return);
  return !toMoving || mustOwn ? toMoving : toSharing;
}
