//===- AffineNests.cpp - Sinking a parallel affine loop -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   for j:                               for j: C[j] = 0
//     C[j] = 0                      =>   for k:
//     for k: C[j] += A[k] * B[k][j]        for j: C[j] += A[k] * B[k][j]
//
// No iteration of j depends on another, so they may interleave in any way.
// Within one iteration the ops keep their order, and so each sum keeps its
// rounding.
//
//===----------------------------------------------------------------------===//

#include "Backends/Reorder/Reorder.h"

#include "mlir/Dialect/Affine/Analysis/AffineAnalysis.h"
#include "mlir/Dialect/Affine/Analysis/LoopAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineValueMap.h"
#include "mlir/Dialect/Affine/LoopUtils.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::constmemref;
using affine::AffineForOp, affine::AffineLoadOp, affine::AffineStoreOp;

//===----------------------------------------------------------------------===//
// What gains
//===----------------------------------------------------------------------===//

/// Returns whether the load or store `op` skips elements from one iteration of
/// `loop` to the next.
static bool walksColumns(Operation *op, AffineForOp loop) {
  affine::MemRefAccess access(op);
  affine::AffineValueMap map;
  access.getAccessMap(&map);
  ArrayRef<Value> dims = map.getOperands().take_front(map.getNumDims());
  const Value *dim = llvm::find(dims, loop.getInductionVar());
  return dim != dims.end() &&
         getStride(map.getAffineMap(), dim - dims.begin(),
                   cast<MemRefType>(access.memref.getType())) > 1;
}

/// Returns whether `outer` should go below `inner`, a loop right inside it.
static bool gainsBelow(AffineForOp outer, AffineForOp inner) {
  bool hasColumns = false;
  WalkResult result = inner.walk([&](Operation *op) {
    // The bounds of each loop must be known outside `outer`.
    if (isa<AffineForOp>(op) &&
        llvm::any_of(op->getOperands(), [&](Value bound) {
          return !outer.isDefinedOutsideOfLoop(bound) &&
                 (bound == outer.getInductionVar() || bound.getDefiningOp());
        }))
      return WalkResult::interrupt();
    if (!isa<AffineLoadOp, AffineStoreOp>(op))
      return WalkResult::advance();
    hasColumns |= walksColumns(op, op->getParentOfType<AffineForOp>());
    return walksColumns(op, outer) ? WalkResult::interrupt()
                                   : WalkResult::advance();
  });
  return hasColumns && !result.wasInterrupted();
}

bool constmemref::gainsBySinking(AffineForOp loop) {
  return loop.getStepAsInt() == 1 &&
         affine::getConstantTripCount(loop).value_or(kMinTrips) >= kMinTrips &&
         llvm::any_of(loop.getOps<AffineForOp>(), [&](AffineForOp inner) {
           return gainsBelow(loop, inner);
         });
}

//===----------------------------------------------------------------------===//
// What is allowed
//===----------------------------------------------------------------------===//

/// Cuts the body of `loop` into the inner loops that it should go below, and
/// the runs of ops between those.
static SmallVector<SmallVector<Operation *>, 0> findParts(AffineForOp loop) {
  SmallVector<SmallVector<Operation *>, 0> parts(1);
  for (Operation &op : loop.getBody()->without_terminator()) {
    auto inner = dyn_cast<AffineForOp>(op);
    if (inner && gainsBelow(loop, inner))
      parts.append({{inner}, {}});
    else
      parts.back().push_back(&op);
  }
  return parts;
}

/// Returns the ops of `loop` that come before `part`, and that compute values
/// for it. They are computed anew in the loop that `part` gets.
static SmallVector<Operation *> findInputs(ArrayRef<Operation *> part,
                                           AffineForOp loop) {
  SetVector<Operation *> inputs;
  auto addOperandsOf = [&](Operation *user) {
    for (Value operand : user->getOperands())
      if (Operation *op = operand.getDefiningOp();
          op && op->getParentOp() == loop && op->isBeforeInBlock(part.front()))
        inputs.insert(op);
  };
  for (Operation *op : part)
    op->walk(addOperandsOf);
  for (size_t i = 0; i < inputs.size(); ++i)
    addOperandsOf(inputs[i]);
  SmallVector<Operation *> sorted = inputs.takeVector();
  llvm::sort(sorted,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  return sorted;
}

/// Returns a load that would have to run again, of memory that `loop` writes.
static Operation *findUnrepeatableLoad(AffineForOp loop) {
  DenseSet<Value> written;
  loop.walk([&](AffineStoreOp store) { written.insert(store.getMemRef()); });
  for (ArrayRef<Operation *> part : findParts(loop))
    for (Operation *input : findInputs(part, loop))
      if (auto load = dyn_cast<AffineLoadOp>(input);
          load && written.contains(load.getMemRef()))
        return load;
  return nullptr;
}

/// Returns an op around `loop` under which upstream's analysis may miss a
/// dependence. It takes the condition of an `affine.if` to hold in the `else`
/// region too, and may miscount the depth of a loop under the other two.
static Operation *findMisreadAncestor(AffineForOp loop) {
  for (Region *region = loop->getParentRegion();
       region && !isa<FunctionOpInterface, ModuleOp>(region->getParentOp());
       region = region->getParentRegion()) {
    Operation *op = region->getParentOp();
    if ((isa<affine::AffineIfOp>(op) && region->getRegionNumber() == 1) ||
        isa<affine::AffineParallelOp>(op) ||
        op->hasTrait<OpTrait::AffineScope>())
      return op;
  }
  return nullptr;
}

std::optional<Hindrance> constmemref::findHindrance(AffineForOp loop,
                                                    Buffers &buffers) {
  std::optional<Hindrance> hindrance;
  auto stop = [&](StringRef reason, Operation *op) {
    hindrance = {reason, op->getLoc()};
    return WalkResult::interrupt();
  };
  loop.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<AffineForOp>(op))
      return op->getNumResults() ? stop("a loop carries a value", op)
                                 : WalkResult::advance();
    if (!isa<AffineLoadOp, AffineStoreOp>(op))
      return op->getNumRegions() || !isMemoryEffectFree(op)
                 ? stop("an op has a region, or a memory effect other than an "
                        "affine load or store",
                        op)
                 : WalkResult::advance();
    Value buffer = affine::MemRefAccess(op).memref;
    if (!loop.isDefinedOutsideOfLoop(buffer))
      return stop("a buffer is chosen inside the loop", op);
    buffers[buffer] |= isa<AffineStoreOp>(op);
    return WalkResult::advance();
  });
  if (hindrance)
    return hindrance;
  if (Operation *ancestor = findMisreadAncestor(loop))
    return Hindrance{"dependences cannot be analyzed under an op around it",
                     ancestor->getLoc()};
  if (!affine::isLoopMemoryParallel(loop))
    return Hindrance{"an iteration may depend on another", loop.getLoc()};
  if (Operation *load = findUnrepeatableLoad(loop))
    return Hindrance{"a loaded value is needed across an inner loop",
                     load->getLoc()};
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// The rewrite
//===----------------------------------------------------------------------===//

/// Builds, before `loop`, a loop with the same bounds and copies of `part`.
static AffineForOp buildLoopFor(ArrayRef<Operation *> part, AffineForOp loop) {
  OpBuilder builder(loop);
  auto copy =
      AffineForOp::create(builder, loop.getLoc(), loop.getLowerBoundOperands(),
                          loop.getLowerBoundMap(), loop.getUpperBoundOperands(),
                          loop.getUpperBoundMap());
  IRMapping mapping;
  mapping.map(loop.getInductionVar(), copy.getInductionVar());
  builder.setInsertionPointToStart(copy.getBody());
  for (Operation *op : findInputs(part, loop))
    builder.clone(*op, mapping);
  for (Operation *op : part)
    builder.clone(*op, mapping);
  return copy;
}

void constmemref::sink(AffineForOp outermost) {
  SmallVector<AffineForOp> pending = {outermost};
  while (!pending.empty()) {
    AffineForOp loop = pending.pop_back_val();
    // A part may stop short of the innermost position.
    if (!gainsBySinking(loop) || findUnrepeatableLoad(loop))
      continue;
    auto parts = findParts(loop);
    // The even parts are runs of ops, perhaps empty. The odd ones are inner
    // loops to go below.
    for (auto [index, part] : llvm::enumerate(parts)) {
      if (llvm::all_of(part, wouldOpBeTriviallyDead))
        continue;
      AffineForOp own = buildLoopFor(part, loop);
      if (index % 2 == 0)
        continue;
      auto inner = cast<AffineForOp>(own.getBody()->back().getPrevNode());
      // Interchange needs a perfect nest, so the recomputed inputs go inside.
      while (Operation *input = inner->getPrevNode())
        input->moveBefore(&inner.getBody()->front());
      affine::interchangeLoops(own, inner);
      pending.push_back(own);
    }
    loop.erase();
  }
}
