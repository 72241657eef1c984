//===- ExposeUpdates.cpp - Updating a tensor through a clone --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The validator does not see what happens to a memref. So this rewrites
//
//   %m = const.clone (const.from_tensor %t)
//   ... uses of %m ...
//   %r = const.to_tensor (const.cast %m)
//     =>
//   %r = const_scaffold.update %t
//   %m = bufferization.to_buffer %r read_only
//   ... uses of %m, each followed by a read of %r, which keeps %m intact ...
//
// Since %r is then tied to %t, a caller knows that the two may share a buffer.
// A `bufferization.to_tensor` of the finished clone counts as a snapshot too.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/Steps.h"
#include "Bufferization/Scaffold.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::BufferizationOptions;

namespace {
struct Update {
  CloneOp clone;
  FromTensorOp view;
  /// The ops up to whose end the clone's buffer must not be reused.
  SetVector<Operation *> users;
  /// The snapshots of the clone that no write follows.
  SmallVector<ToTensorOp> finalSnapshots;
  SmallVector<Operation *> frees;
};
} // namespace

/// Returns whether the reads that are added in `region` would be bufferized,
/// and would run in a known order.
static bool isKnownRegion(Region &region, const BufferizationOptions &options) {
  // The body of `linalg.generic` and its like runs once for each element, which
  // its arguments stand for. No interface says so.
  Operation *op = region.getParentOp();
  return options.dynCastBufferizableOp(op) &&
         (isa<RegionBranchOpInterface, LoopLikeOpInterface>(op) ||
          region.getNumArguments() == 0);
}

/// Returns whether that is so of all regions around `op`.
static bool isInKnownControlFlow(Operation *op, Operation *scope,
                                 const BufferizationOptions &options) {
  if (mayBeGraphRegion(*op->getParentRegion()))
    return false;
  for (; op->getParentOp() != scope; op = op->getParentOp())
    if (!isKnownRegion(*op->getParentRegion(), options))
      return false;
  return true;
}

/// Returns the op after which a read can stand for `user`.
static Operation *findAnchor(Operation *user, Region *region) {
  Operation *anchor = user;
  for (Operation *op = user; op->getParentRegion() != region;
       op = op->getParentOp())
    if (!isa<bufferization::BufferizableOpInterface>(op->getParentOp()) ||
        !isa<RegionBranchOpInterface>(op->getParentOp()) ||
        (op == anchor && op->hasTrait<OpTrait::IsTerminator>()))
      anchor = op->getParentOp();
  return anchor;
}

static std::optional<Update> planUpdate(CloneOp clone, BufferGraph &graph,
                                        CopyAnalysis &analysis) {
  const ExecutionOrder &order = graph.getOrder();
  auto view =
      skipViews(clone.getSource(), isCast).getDefiningOp<FromTensorOp>();
  if (!view)
    return std::nullopt;
  auto type = dyn_cast<RankedTensorType>(view.getTensor().getType());
  if (!type || type.getElementType() != clone.getType().getElementType() ||
      failed(verifyCompatibleShape(type, clone.getType())))
    return std::nullopt;

  // While the view is in use there must be two buffers anyway.
  for (BufferUse use : graph.follow(view.getResult()).uses)
    if (order.mayUseAfter(clone, *use.operand))
      return std::nullopt;

  // A clone that is only read needs no write to the tensor: it is elided later.
  Aliases buffer = graph.follow(clone.getResult());
  Region *region = clone->getParentRegion();
  auto frees = findDirectFrees(clone, buffer);
  if (!(buffer.kinds & use::Write) ||
      buffer.kinds & (kUntracked | use::Address) || !frees ||
      buffer.findExit(*region))
    return std::nullopt;

  Update update{clone, view, {}, {}, *frees};
  SmallVector<Operation *> writes =
      analysis.findUsesOfKeptReference(buffer, /*forTensor=*/true);
  for (Operation *call : writes)
    if (order.isDefinedAt(clone.getResult(), call))
      update.users.insert(findAnchor(call, region));
  for (BufferUse use : buffer.uses)
    if (use.kinds & use::Write)
      writes.push_back(use.getOwner());

  for (BufferUse use : buffer.uses) {
    Operation *user = use.getOwner();
    auto snapshot = dyn_cast<ToTensorOp>(user);
    if (snapshot &&
        skipViews(snapshot.getSource(), isCast) == clone.getResult() &&
        snapshot.getType().hasRank() &&
        cast<RankedTensorType>(snapshot.getType()).getEncoding() ==
            type.getEncoding() &&
        llvm::none_of(writes, [&](Operation *write) {
          return order.isDefinedAt(clone.getResult(), write) &&
                 order.mayRunAfter(snapshot, write, clone);
        }))
      update.finalSnapshots.push_back(snapshot);
    else if (use.kinds & (use::Read | use::Write))
      update.users.insert(findAnchor(user, region));
  }
  return update;
}

/// Erases the casts and views that only led to an op that is gone.
static void eraseIfDead(Value value) {
  while (value.use_empty()) {
    Operation *op = value.getDefiningOp();
    if (!isa_and_nonnull<CastOp, BorrowOp, FromTensorOp>(op))
      return;
    value = op->getOperand(0);
    op->erase();
  }
}

/// Returns the tensor that the clone has become.
static Value beginUpdate(Update &update) {
  OpBuilder builder(update.clone);
  Location loc = update.clone.getLoc();
  MemRefType type = update.clone.getType();
  Value updated =
      scaffold::UpdateOp::create(builder, loc, update.view.getTensor(), type)
          ->getResult(0);
  auto read = [&](Location loc) {
    return bufferization::ToBufferOp::create(builder, loc, type, updated,
                                             /*read_only=*/true);
  };
  update.clone.replaceAllUsesWith(read(loc).getResult());
  for (Operation *user : update.users) {
    builder.setInsertionPointAfter(user);
    read(user->getLoc());
  }
  return updated;
}

static void finishUpdate(Update &update, Value updated) {
  auto erase = [](Operation *op) {
    Value source = op->getOperand(0);
    op->erase();
    eraseIfDead(source);
  };
  for (ToTensorOp snapshot : update.finalSnapshots) {
    OpBuilder builder(snapshot);
    snapshot.replaceAllUsesWith(builder.createOrFold<tensor::CastOp>(
        snapshot.getLoc(), snapshot.getType(), updated));
    erase(snapshot);
  }
  llvm::for_each(update.frees, erase);
  erase(update.clone);
}

/// Returns the `bufferization.to_tensor` ops that show `clone` once it is
/// final. Each of those is as good as a snapshot.
static SmallVector<bufferization::ToTensorOp>
findTensorsOfFinalClone(CloneOp clone, const BufferGraph &graph) {
  SmallVector<bufferization::ToTensorOp> views;
  SmallVector<BufferUse> others;
  for (BufferUse use : graph.follow(clone.getResult()).uses) {
    auto view = dyn_cast<bufferization::ToTensorOp>(use.getOwner());
    if (view && skipViews(view.getBuffer(), isCast) == clone.getResult())
      views.push_back(view);
    else if (!isTensor(use.operand->get()))
      others.push_back(use);
  }
  bool areFinal = llvm::all_of(views, [&](bufferization::ToTensorOp view) {
    return view.getRestrict() && llvm::none_of(others, [&](BufferUse use) {
             // A later read must see what is written to a writable tensor.
             return use.kinds &
                        (kUntracked | use::ExternalCall | use::Return) ||
                    ((use.kinds & use::Write || view.getWritable()) &&
                     graph.getOrder().mayRunAfter(view, use.getOwner(), clone));
           });
  });
  if (!areFinal)
    views.clear();
  return views;
}

/// Replaces each `bufferization.to_tensor` of a final clone by a snapshot.
static void snapshotFinalClones(
    Operation *module,
    const llvm::MapVector<Operation *, SmallVector<CloneOp>> &clones) {
  if (!module
           ->walk([](bufferization::ToTensorOp) {
             return WalkResult::interrupt();
           })
           .wasInterrupted())
    return;
  SmallVector<bufferization::ToTensorOp> views;
  CallSummaries calls(module);
  for (const auto &[scope, candidates] : clones) {
    BufferGraph graph(scope, calls);
    for (CloneOp clone : candidates)
      llvm::append_range(views, findTensorsOfFinalClone(clone, graph));
  }
  for (bufferization::ToTensorOp view : views) {
    OpBuilder builder(view);
    Value source = CastOp::create(builder, view.getLoc(), view.getBuffer());
    view->replaceAllUsesWith(
        ToTensorOp::create(builder, view.getLoc(), view.getType(), source));
    view.erase();
  }
}

void constmemref::exposeUpdates(Operation *module,
                                const BufferizationOptions &options) {
  llvm::MapVector<Operation *, SmallVector<CloneOp>> clones;
  module->walk([&](CloneOp clone) {
    Operation *scope =
        clone->getParentWithTrait<OpTrait::IsIsolatedFromAbove>();
    if (options.isOpAllowed(clone) &&
        isInKnownControlFlow(clone, scope, options))
      clones[scope].push_back(clone);
  });
  if (clones.empty())
    return;
  snapshotFinalClones(module, clones);

  CallSummaries calls(module);
  for (auto &[scope, candidates] : clones) {
    BufferGraph graph(scope, calls);
    // A clone must not share the buffer of a tensor that may be freed.
    if (graph.freesTensors())
      continue;
    CopyAnalysis analysis(graph);
    SmallVector<Update, 0> updates;
    for (CloneOp clone : candidates)
      if (auto update = planUpdate(clone, graph, analysis))
        updates.push_back(std::move(*update));
    // One update may anchor a read at an op that another erases.
    SmallVector<Value> updated = llvm::map_to_vector(updates, beginUpdate);
    for (auto [update, tensor] : llvm::zip_equal(updates, updated))
      finishUpdate(update, tensor);
  }
}
