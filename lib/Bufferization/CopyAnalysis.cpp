//===- CopyAnalysis.cpp - When a copy cannot be told apart ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/CopyAnalysis.h"

#include "Bufferization/ExecutionOrder.h"
#include "Bufferization/Layouts.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/References.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/RegionKindInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

template <typename... Casts>
static Value skip(Value value) {
  // A graph region can close a chain of casts into a cycle.
  while (isa_and_nonnull<Casts...>(value.getDefiningOp()) &&
         !mayBeGraphRegion(*value.getParentRegion()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

Value constmemref::skipCasts(Value value) {
  return skip<CastOp, BorrowOp, memref::CastOp>(value);
}

Value constmemref::findMutableSource(Value view) {
  Value source = skip<CastOp>(view);
  auto type = dyn_cast<BaseMemRefType>(source.getType());
  auto viewType = cast<BaseMemRefType>(dropConst(view.getType()));
  return type && type.getElementType() == viewType.getElementType() ? source
                                                                    : Value();
}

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
constmemref::findPlainFrees(Value buffer, const Aliases &aliases) {
  SmallVector<Operation *> frees;
  for (BufferUse use : aliases.uses) {
    if (!(use.kinds & use::Free))
      continue;
    if (!isa<memref::DeallocOp>(use.getOwner()) ||
        skipCasts(use.operand->get()) != buffer)
      return std::nullopt;
    frees.push_back(use.getOwner());
  }
  return frees;
}

//===----------------------------------------------------------------------===//
// Liveness
//===----------------------------------------------------------------------===//

/// A value that is defined later is in use only through an earlier one, and one
/// that is defined anew refers to other memory, or again does so through one.
bool CopyAnalysis::isUseAfter(BufferUse use, Operation *op) {
  Value value = use.operand->get();
  return dominance.properlyDominates(value, op) &&
         mayRunAfter(op, use.getOwner(), value);
}

bool CopyAnalysis::isInUseAt(const Aliases &aliases, Operation *op) {
  return llvm::any_of(aliases.uses, [&](BufferUse use) {
    return use.getOwner() == op || isUseAfter(use, op);
  });
}

//===----------------------------------------------------------------------===//
// Writes through references that are out of sight
//===----------------------------------------------------------------------===//

/// Returns the ops that take `values`, or anything computed from them, as a
/// buffer or tensor.
static DenseSet<Operation *> findReceivers(SetVector<Value> values) {
  auto add = [&](ValueRange candidates) {
    for (Value value : candidates)
      if (isBuffer(value.getType()) || isa<TensorType>(value.getType()))
        values.insert(value);
  };
  DenseSet<Operation *> receivers;
  for (size_t i = 0; i < values.size(); ++i) {
    for (Operation *user : values[i].getUsers()) {
      if (!receivers.insert(user).second)
        continue;
      add(user->getResults());
      if (user->hasTrait<OpTrait::IsTerminator>())
        add(user->getParentOp()->getResults());
      for (Region &region : user->getRegions())
        add(region.getArguments());
    }
  }
  return receivers;
}

SmallVector<Operation *> CopyAnalysis::findUsesOnLoan(const Aliases &memory) {
  if (!(memory.kinds & use::Lend))
    return {};
  DenseSet<Operation *> receivers = findReceivers(memory.values);
  return llvm::filter_to_vector(graph.getCallsOut(), [&](Operation *call) {
    return !receivers.contains(call) &&
           llvm::any_of(memory.uses, [&](BufferUse use) {
             return use.kinds & use::Lend && mayRunAfter(use.getOwner(), call);
           });
  });
}

/// Returns the ops that may change memory which others can reach.
ArrayRef<Operation *> CopyAnalysis::getSharedWrites() {
  if (sharedWrites)
    return sharedWrites->getArrayRef();
  SmallVector<Value> roots;
  for (Value value : graph.getValues()) {
    OriginKinds kinds = graph.getOriginKinds(value);
    if (kinds & origin::Shared ||
        (kinds & (origin::Heap | origin::Stack) &&
         graph.follow(value).kinds & (use::Lose | use::Lend)))
      roots.push_back(value);
  }
  sharedWrites.emplace().insert_range(graph.getBlindWrites());
  for (BufferUse use : graph.follow(roots).uses)
    if (use.kinds & use::Change)
      sharedWrites->insert(use.getOwner());
  return sharedWrites->getArrayRef();
}

//===----------------------------------------------------------------------===//
// Obstacles
//===----------------------------------------------------------------------===//

static constexpr StringLiteral kOnLoan =
    "an external function may have kept its source; describe that function in "
    "'const.effects' if it does not";

/// Returns where `copy` would outlive a source that is on the stack.
static std::optional<Obstacle> findEndOfStack(const BufferGraph &graph,
                                              const Origins &origins,
                                              const Aliases &copy) {
  for (Value root : origins.roots) {
    if (!(graph.getOriginKinds(root) & origin::Stack))
      continue;
    Region *region = root.getParentRegion();
    while (
        region->getParentOp() != graph.getScope() &&
        !region->getParentOp()->hasTrait<OpTrait::AutomaticAllocationScope>())
      region = region->getParentRegion();
    if (Operation *exit = copy.findExit(*region))
      return Obstacle{"it outlives its source, which is on the stack",
                      exit->getLoc()};
  }
  return std::nullopt;
}

std::optional<Obstacle> CopyAnalysis::findObstacleToSharing(Operation *copy,
                                                            UseKinds ignored) {
  if (mayBeGraphRegion(*copy->getParentRegion()))
    return Obstacle{"its region has no order of execution", copy->getLoc()};
  Aliases result = graph.follow(copy->getResult(0));
  if (Operation *user = result.findUser(use::Lose))
    return Obstacle{"it goes where it cannot be followed", user->getLoc()};
  if (Operation *user = result.findUser(use::Change & ~ignored))
    return Obstacle{"it is written or freed", user->getLoc()};
  if (Operation *user = result.findUser(use::Return))
    return Obstacle{"it is returned", user->getLoc()};

  Origins origins = graph.findOrigins(copy->getOperand(0));
  if (auto obstacle = findEndOfStack(graph, origins, result))
    return obstacle;
  llvm::erase_if(result.uses,
                 [&](BufferUse use) { return use.kinds & ignored; });

  Aliases source = graph.follow(origins.roots);
  for (Operation *call : findUsesOnLoan(source))
    if (mayRunAfter(copy, call) && isInUseAt(result, call))
      return Obstacle{kOnLoan, call->getLoc()};
  SmallVector<Operation *> writes;
  for (BufferUse use : source.uses)
    if (use.kinds & use::Change)
      writes.push_back(use.getOwner());
  if (origins.kinds & origin::Shared || source.kinds & use::Lose)
    llvm::append_range(writes, getSharedWrites());
  for (Operation *write : writes)
    if (mayRunAfter(copy, write) && isInUseAt(result, write))
      return Obstacle{"its source may change while it is in use",
                      write->getLoc()};
  return std::nullopt;
}

std::optional<Obstacle> CopyAnalysis::findObstacleToMoving(Operation *copy,
                                                           UseKinds ignored) {
  if (mayBeGraphRegion(*copy->getParentRegion()))
    return Obstacle{"its region has no order of execution", copy->getLoc()};
  Origins origins = graph.findOrigins(copy->getOperand(0));
  Aliases source = graph.follow(origins.roots);
  for (Operation *call : findUsesOnLoan(source))
    if (mayRunAfter(copy, call))
      return Obstacle{kOnLoan, call->getLoc()};
  for (Value root : origins.roots)
    if (graph.getOriginKinds(root) & ~(origin::Heap | origin::Stack))
      return Obstacle{"its source is not this function's own", root.getLoc()};
  Value buffer = findMutableSource(copy->getOperand(0));
  if (!buffer || graph.isBorrowed(buffer))
    return Obstacle{"its source is read-only", copy->getOperand(0).getLoc()};

  if (Operation *user = source.findUser(use::Lose))
    return Obstacle{"its source goes where it cannot be followed",
                    user->getLoc()};
  for (BufferUse use : source.uses)
    if ((!ignored || use.kinds != ignored) && isUseAfter(use, copy))
      return Obstacle{"its source is used again", use.getOwner()->getLoc()};

  return findEndOfStack(graph, origins, graph.follow(copy->getResult(0)));
}

std::optional<Obstacle>
CopyAnalysis::choose(Operation *copy, Obstacle toSharing,
                     std::optional<Obstacle> toMoving) const {
  bool mustOwn =
      graph.follow(copy->getResult(0)).kinds & (use::Write | use::Return);
  return !toMoving || mustOwn ? toMoving : toSharing;
}
