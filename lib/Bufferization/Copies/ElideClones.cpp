//===- ElideClones.cpp - Reusing the source of a clone --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Removes a `const.clone` that nobody can tell from its source:
//
//   %c = const.cast %buffer
//   %copy = const.clone %c
//   memref.dealloc %buffer            =>
//   memref.store %x, %copy[%i]                memref.store %x, %buffer[%i]
//   memref.dealloc %copy                      memref.dealloc %buffer
//
// `CopyAnalysis` decides whether the contents allow it. What is left here is
// ownership: where there were two allocations, one of the two frees has to go.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Copies/ElideClones.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "Support/MLIRVersion.h"
#include "Transforms/Erase/Premises.h"
#include "Transforms/Utils/BufferCopies.h"
#include "mlir/Dialect/Affine/IR/AffineMemoryOpInterfaces.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#define DEBUG_TYPE "const-elide-clones"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTELIDECLONESPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// Decides on all clones of one function, and then rewrites them.
class Elider {
public:
  Elider(Operation *scope, const CallSummaries &calls,
         const DenseSet<Operation *> &misaligned)
      : graph(scope, calls), analysis(graph), misaligned(misaligned) {}

  /// Returns why `clone` stays, or nothing if `rewrite` is to remove it.
  std::optional<Obstacle> decide(CloneOp clone);
  void rewrite();

private:
  using Frees = SmallVector<Operation *>;

  std::optional<Obstacle> tryToMove(CloneOp clone);
  std::optional<Obstacle> tryToShare(CloneOp clone);
  Value findAllocation(Value value);
  std::optional<Frees> findFreesOfSource(CloneOp clone, Value allocation);
  bool isLastToBeDecided(CloneOp clone);
  void elide(CloneOp clone, ArrayRef<Operation *> frees,
             bool startsAnew = false);

  BufferGraph graph;
  CopyAnalysis analysis;
  /// The clones whose source may have less alignment than they have.
  const DenseSet<Operation *> &misaligned;
  DenseSet<Operation *> decided;
  SmallVector<CloneOp> elided;
  /// For a clone that takes over its source, the allocation that it is the
  /// whole of, if known.
  DenseMap<Value, Value> allocations;
  SetVector<Operation *> erasedFrees;
};
} // namespace

/// Returns the heap allocation that `value` is the whole of, or null.
Value Elider::findAllocation(Value value) {
  value = skipViews(value, isCast);
  if (auto it = allocations.find(value); it != allocations.end())
    return it->second;
  return graph.getOriginKinds(value) == origin::Heap &&
                 graph.getDirectSources(value).empty()
             ? value
             : Value();
}

/// Returns the frees of the source, if they can go because the clone becomes
/// the owner. For that it must run exactly as often as the source is freed, or
/// as the source is allocated: it must be in the block of one or the other.
std::optional<Elider::Frees> Elider::findFreesOfSource(CloneOp clone,
                                                       Value allocation) {
  Value source = skipViews(clone.getSource(), isCast);
  for (BufferUse use : graph.follow(source).uses) {
    Operation *user = use.getOwner();
    if (isa<memref::DeallocOp>(user) && user->getBlock() == clone->getBlock() &&
        skipViews(use.operand->get(), isCast) == source)
      return Frees{user};
  }
  if (!allocation || allocation.getParentBlock() != clone->getBlock())
    return std::nullopt;
  Frees frees;
  for (BufferUse use : graph.follow(allocation).uses) {
    if (!(use.kinds & use::Free))
      continue;
    if (!isa<memref::DeallocOp>(use.getOwner()) ||
        findAllocation(use.operand->get()) != allocation)
      return std::nullopt;
    frees.push_back(use.getOwner());
  }
  return frees;
}

/// Returns whether the source of `clone` is on the heap, and no clone that is
/// yet to be decided gives or takes that memory.
bool Elider::isLastToBeDecided(CloneOp clone) {
  const CopySource &source = analysis.getSources().get(clone.getSource());
  auto isOpen = [&](Operation *op) {
    return isa_and_nonnull<CloneOp>(op) && !decided.contains(op);
  };
  return source.origins.kinds == origin::Heap &&
         llvm::none_of(
             source.origins.roots,
             [&](Value root) { return isOpen(root.getDefiningOp()); }) &&
         llvm::none_of(source.aliases.uses,
                       [&](BufferUse use) { return isOpen(use.getOwner()); });
}

/// Records that `clone` and `frees` are to go. With `startsAnew`, the source is
/// dead from here on, so later decisions treat the clone as an allocation of
/// its own.
void Elider::elide(CloneOp clone, ArrayRef<Operation *> frees,
                   bool startsAnew) {
  for (Operation *free : frees) {
    analysis.getSources().dropFree(free);
    erasedFrees.insert(free);
  }
  Value buffer = findMutableSource(clone.getSource());
  Value source = buffer ? buffer : clone.getSource();
  if (startsAnew)
    graph.takeOver(source, clone);
  else
    analysis.getSources().share(source, clone);
  elided.push_back(clone);
}

static bool isManual(Operation *op) {
  return op &&
         op->hasAttr(bufferization::BufferizationDialect::kManualDeallocation);
}

std::optional<Obstacle> Elider::tryToMove(CloneOp clone) {
  if (auto obstacle = analysis.findObstacleToMoving(clone, use::Free))
    return obstacle;
  SmallVector<Value> roots = graph.findOrigins(clone.getSource()).roots;
  for (Value root : roots)
    if (isManual(root.getDefiningOp()) != isManual(clone))
      return Obstacle{"only one of it and its source is deallocated manually",
                      root.getLoc()};
  Aliases result = graph.follow(clone.getResult());
  Value allocation = findAllocation(clone.getSource());

  // The clone becomes the owner, and the source is no longer freed.
  if (auto frees = findFreesOfSource(clone, allocation)) {
    bool startsAnew = isLastToBeDecided(clone);
    if (!startsAnew)
      allocations[clone] = allocation;
    elide(clone, *frees, startsAnew);
    return std::nullopt;
  }

  // Or the source stays the owner, and must outlast the clone.
  Aliases source = graph.follow(roots);
  std::optional<Frees> frees = findDirectFrees(clone, result);
  // An external function may keep the clone for as long as it is not freed.
  bool leaves = result.kinds & (use::Return | kUntracked) ||
                (result.kinds & use::ExternalCall && frees && frees->empty());
  // `--const-deallocate` never frees memory that is kept or returned as const.
  // The source would then leak on the paths that skip the clone.
  bool isNeverFreed = llvm::any_of(result.uses, [](BufferUse use) {
    return use.kinds & use::Keep ||
           (use.kinds & use::Return &&
            isa<ConstMemRefType>(use.operand->get().getType()));
  });
  if (!frees || isNeverFreed ||
      (leaves && (!allocation || source.kinds & use::Free)))
    return Obstacle{
        "it must own its memory, and its source cannot pass that on",
        clone.getSource().getLoc()};
  llvm::erase_if(result.uses,
                 [](BufferUse use) { return use.kinds & use::Free; });
  SmallVector<Operation *> externalUses =
      analysis.findUsesOfKeptReference(result, /*forTensor=*/false);
  const ExecutionOrder &order = graph.getOrder();
  auto isInUseAt = [&](Operation *free) {
    return analysis.isInUseAt(result, free) ||
           llvm::any_of(externalUses, [&](Operation *call) {
             return order.mayRunAfter(free, call, clone);
           });
  };
  for (BufferUse use : source.uses)
    if (use.kinds & use::Free && order.mayRunAfter(clone, use.getOwner()) &&
        isInUseAt(use.getOwner()))
      return Obstacle{"its source is freed while it is in use",
                      use.getOwner()->getLoc()};
  allocations[clone] = allocation;
  elide(clone, *frees);
  return std::nullopt;
}

std::optional<Obstacle> Elider::tryToShare(CloneOp clone) {
  std::optional<Frees> frees =
      findDirectFrees(clone, graph.follow(clone.getResult()));
  if (auto obstacle =
          analysis.findObstacleToSharing(clone, frees ? use::Free : use::None))
    return obstacle;
  if (frees)
    elide(clone, *frees);
  return std::nullopt;
}

/// Returns whether the source, or what it is a cast of, has the clone's layout.
static bool hasSuitableType(CloneOp clone) {
  auto type = cast<BaseMemRefType>(dropConst(clone.getSource().getType()));
  auto original = cast<BaseMemRefType>(
      dropConst(skipViews(clone.getSource(), isCast).getType()));
  return alwaysFits(type, clone.getType()) ||
         (alwaysFits(original, clone.getType()) &&
          memref::CastOp::areCastCompatible(type, clone.getType()));
}

/// Returns whether the source is a contiguous tile or row, whose type differs
/// from the clone's only in its offset, and each user of the clone takes any
/// offset.
static bool differsOnlyInOffset(CloneOp clone) {
  auto source = dyn_cast<MemRefType>(dropConst(clone.getSource().getType()));
  if (!source || !source.isStrided() || !source.isLastDimUnitStride() ||
      !source.areTrailingDimsContiguous(source.getRank()) ||
      MemRefType(MemRefType::Builder(source).setLayout({})) != clone.getType())
    return false;
  return llvm::all_of(
      clone->getUsers(),
      llvm::IsaPred<affine::AffineReadOpInterface, linalg::LinalgOp,
                    memref::CopyOp, memref::DeallocOp, memref::DimOp,
                    memref::LoadOp, vector::LoadOp, vector::TransferReadOp>);
}

std::optional<Obstacle> Elider::decide(CloneOp clone) {
  decided.insert(clone);
  if (graph.getOrder().isUnreachable(clone))
    return Obstacle{"it is never reached", clone.getLoc()};
  if (misaligned.contains(clone))
    return Obstacle{"its source may not be aligned",
                    clone.getSource().getLoc()};
  bool fits = hasSuitableType(clone);
  if (!fits && !differsOnlyInOffset(clone))
    return Obstacle{"its source has another layout or memory space",
                    clone.getSource().getLoc()};
  if (auto obstacle = analysis.findUseOfAddress(clone))
    return obstacle;
  std::optional<Obstacle> toSharing = tryToShare(clone);
  // A part of a buffer cannot be freed in place of the whole.
  if (!toSharing || !fits)
    return toSharing;
  return analysis.choose(clone, *toSharing, tryToMove(clone));
}

void Elider::rewrite() {
  for (Operation *free : erasedFrees)
    free->erase();
  for (CloneOp clone : elided) {
    OpBuilder builder(clone);
    Value view = clone.getSource();
    Value buffer = castBack(builder, clone.getLoc(), view);
    if (!buffer)
      buffer = BorrowOp::create(builder, clone.getLoc(), view);
    if (hasSuitableType(clone))
      buffer = castBuffer(builder, clone.getLoc(), buffer, clone.getType());
    clone.replaceAllUsesWith(buffer);
    clone.erase();
    if (view.use_empty() && view.getDefiningOp<CastOp>())
      view.getDefiningOp()->erase();
  }
}

unsigned
constmemref::elideClones(Operation *root,
                         function_ref<void(Operation *, Obstacle)> onKept,
                         function_ref<bool(Operation *)> isCandidate) {
  llvm::MapVector<Operation *, SmallVector<CloneOp>> clones;
  root->walk([&](CloneOp clone) {
    if (!isCandidate || isCandidate(clone))
      clones[clone->getParentWithTrait<OpTrait::IsIsolatedFromAbove>()]
          .push_back(clone);
  });
  if (clones.empty())
    return 0;

  // The summaries stay true, since no caller can tell that a clone is gone.
  CallSummaries calls(root);
  if (awaitsBufferization(root))
    calls.distrustCalls();
  DenseSet<Operation *> misaligned;
  for (ArrayRef<CloneOp> candidates : llvm::make_second_range(clones))
    for (CloneOp clone : candidates)
      if (calls.getValidity().mayBeMisaligned(clone.getSource()))
        misaligned.insert(clone);
  unsigned removed = 0;
  for (auto &[scope, candidates] : clones) {
    Elider elider(scope, calls, misaligned);
    for (CloneOp clone : candidates) {
      std::optional<Obstacle> obstacle = elider.decide(clone);
      LDBG() << clone.getLoc() << ": "
             << (obstacle ? obstacle->reason : "elided");
      removed += !obstacle;
      if (obstacle && onKept)
        onKept(clone, *obstacle);
    }
    elider.rewrite();
  }
  calls.reliedPremises.record(root);
  return removed;
}

namespace {
struct ElideClonesPass
    : constmemref::impl::ConstElideClonesPassBase<ElideClonesPass> {
  void runOnOperation() override { numRemoved += elideClones(getOperation()); }
};
} // namespace
