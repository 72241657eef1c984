//===- LinalgOps.cpp - Permuting the iterators of a linalg op -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   matmul over (i, j, k)   =>   a generic over (i, k, j)
//
// Only one parallel iterator moves. Each of its values has output elements of
// its own, and these get their updates in the same order as before.
//
//===----------------------------------------------------------------------===//

#include "Backends/Reorder/Reorder.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;
using namespace mlir::constmemref;
using linalg::LinalgOp;

/// Returns whether iterator `dim` steps through the outputs element by element,
/// and through the inputs nearly so.
static bool walksRows(LinalgOp op, unsigned dim) {
  // Allow 2, so that a convolution with stride 2 qualifies.
  constexpr uint64_t kMaxInputStride = 2;
  return llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    if (!type)
      return true;
    AffineMap map = op.getMatchingIndexingMap(&operand);
    uint64_t stride = getStride(map, dim, type);
    return op.isDpsInit(&operand) ? stride == 1 && map.isProjectedPermutation()
                                  : stride <= kMaxInputStride;
  });
}

std::optional<unsigned> constmemref::findBetterInnermost(LinalgOp op) {
  if (!op.hasPureBufferSemantics() || !op.getNumDpsInits())
    return std::nullopt;
  SmallVector<int64_t> trips = op.getStaticLoopRanges();
  SmallVector<utils::IteratorType> kinds = op.getIteratorTypesArray();
  bool isInnermost = true;
  for (unsigned dim : llvm::reverse(llvm::seq(op.getNumLoops()))) {
    if (kinds[dim] == utils::IteratorType::parallel &&
        (ShapedType::isDynamic(trips[dim]) || trips[dim] >= kMinTrips) &&
        walksRows(op, dim))
      return isInnermost ? std::nullopt : std::optional(dim);
    isInnermost &= trips[dim] == 1;
  }
  return std::nullopt;
}

std::optional<Hindrance> constmemref::findHindrance(LinalgOp op,
                                                    Buffers &buffers) {
  for (Operation &inner : *op.getBlock())
    if (!isMemoryEffectFree(&inner))
      return Hindrance{"its body accesses memory", inner.getLoc()};
  for (OpOperand &operand : op->getOpOperands())
    if (isa<MemRefType>(operand.get().getType()))
      buffers[operand.get()] |= op.isDpsInit(&operand);
  for (OpOperand &output : op.getDpsInitsMutable())
    for (OpOperand &other : op->getOpOperands())
      if (other.get() == output.get() && op.getMatchingIndexingMap(&other) !=
                                             op.getMatchingIndexingMap(&output))
        return Hindrance{"an iteration may depend on another", op.getLoc()};
  return std::nullopt;
}

LogicalResult constmemref::moveInnermost(LinalgOp op, unsigned dim) {
  IRRewriter rewriter(op);
  auto order = llvm::to_vector(llvm::seq(op.getNumLoops()));
  order.erase(order.begin() + dim);
  order.push_back(dim);
  // Upstream drops the attributes of a named op, such as a waiver.
  NamedAttrList ours;
  for (NamedAttribute attr : op->getDiscardableAttrs())
    if (attr.getName().strref().starts_with("const."))
      ours.push_back(attr);
  FailureOr<linalg::GenericOp> generic =
      isa<linalg::GenericOp>(op) ? cast<linalg::GenericOp>(op)
                                 : linalg::generalizeNamedOp(rewriter, op);
  if (failed(generic))
    return failure();
  for (NamedAttribute attr : ours)
    (*generic)->setAttr(attr.getName(), attr.getValue());
  return linalg::interchangeGenericOp(rewriter, *generic, order);
}
