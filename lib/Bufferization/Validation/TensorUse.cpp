//===- TensorUse.cpp - What an op does to a tensor ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Validation/TensorUse.h"

#include "IR/Access/ControlFlow.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::AnalysisState;

bool constmemref::entersLoop(OpOperand &use) {
  auto loop = dyn_cast<LoopLikeOpInterface>(use.getOwner());
  if (!loop)
    return false;
  MutableArrayRef<OpOperand> inits = loop.getInitsMutable();
  return &use >= inits.begin() && &use < inits.end();
}

OffsetSizeAndStrideOpInterface constmemref::getInsertionInto(OpOperand &use) {
  auto insertion = dyn_cast<SubsetInsertionOpInterface>(use.getOwner());
  if (!insertion || &insertion.getDestinationOperand() != &use)
    return nullptr;
  return dyn_cast<OffsetSizeAndStrideOpInterface>(use.getOwner());
}

bool constmemref::isInsertedInParallel(OpOperand &use) {
  return isa<scf::InParallelOp>(use.getOwner()->getParentOp()) &&
         !getInsertionInto(use);
}

OffsetSizeAndStrideOpInterface constmemref::getExtractionFrom(OpOperand &use) {
  auto extraction = dyn_cast<SubsetExtractionOpInterface>(use.getOwner());
  if (!extraction || &extraction.getSourceOperand() != &use)
    return nullptr;
  return dyn_cast<OffsetSizeAndStrideOpInterface>(use.getOwner());
}

//===----------------------------------------------------------------------===//
// Destinations whose old contents do not matter
//===----------------------------------------------------------------------===//

static bool replacesAll(linalg::LinalgOp op, OpOperand &destination) {
  Block *body = op.getBlock();
  // The body has an argument for each operand, or we know nothing.
  if (body->getNumArguments() != op->getNumOperands() ||
      !body->getArgument(destination.getOperandNumber()).use_empty())
    return false;
  AffineMap map = op.getMatchingIndexingMap(&destination);
  if (!map.isProjectedPermutation())
    return false;
  // If one of the other loops has no iteration, nothing is written.
  return llvm::all_of(
      llvm::enumerate(op.getStaticLoopRanges()), [&](auto loop) {
        return map.isFunctionOfDim(loop.index()) || loop.value() > 0;
      });
}

static bool replacesAll(vector::TransferWriteOp op) {
  ShapedType type = op.getShapedType();
  return !op.getMask() && !isa<vector::MaskOp>(op->getParentOp()) &&
         llvm::all_of(op.getIndices(), isZeroInteger) &&
         op.getPermutationMap().isIdentity() && type.hasStaticShape() &&
         op.getVectorType().getRank() == type.getRank() &&
         llvm::equal(type.getShape(), op.getVectorType().getShape(),
                     std::less_equal<>());
}

/// Returns whether the op writes every element of `destination`, and reads
/// none.
static bool replacesAll(OpOperand &destination) {
  Operation *op = destination.getOwner();
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return replacesAll(structured, destination);
  if (auto write = dyn_cast<vector::TransferWriteOp>(op))
    return replacesAll(write);
  if (auto insertion = getInsertionInto(destination)) {
    auto type = cast<TensorType>(destination.get().getType());
    return type.hasStaticShape() &&
           insertion.getStaticSizes() == type.getShape() &&
           llvm::all_of(insertion.getMixedStrides(), isOneInteger);
  }
  // These write their whole destination by definition.
  return isa<linalg::SoftmaxOp, linalg::PackOp, linalg::UnPackOp,
             bufferization::MaterializeInDestinationOp>(op);
}

//===----------------------------------------------------------------------===//
// The kinds of op
//===----------------------------------------------------------------------===//

static TensorOverlap getOverlap(OpOperand &operand,
                                bufferization::AliasingValue alias) {
  if (alias.relation != bufferization::BufferRelation::Equivalent)
    return TensorOverlap::Partial;
  auto from = cast<TensorType>(operand.get().getType());
  auto to = cast<TensorType>(alias.value.getType());
  bool keepsIndices = from.hasRank() && to.hasRank() &&
                      from.getRank() == to.getRank() &&
                      !isa<tensor::ReshapeOp>(operand.getOwner());
  return keepsIndices ? TensorOverlap::Same : TensorOverlap::Reshaped;
}

static TensorUse describeByModel(OpOperand &operand,
                                 const AnalysisState &models) {
  TensorUse use;
  use.reads = models.bufferizesToMemoryRead(operand);
  // A free ends the contents, just as a write does.
  use.writes = models.bufferizesToMemoryWrite(operand) ||
               isa<bufferization::DeallocTensorOp>(operand.getOwner());
  for (bufferization::AliasingValue alias : models.getAliasingValues(operand))
    if (isTensor(alias.value))
      use.links.push_back(
          {&operand, alias.value, getOverlap(operand, alias), std::nullopt});
  if (use.writes && replacesAll(operand))
    use.passesContentsOn = false;
  // What an insertion leaves of its destination matters only to its result.
  if (getInsertionInto(operand))
    use.reads = false;
  return use;
}

/// An op that is not bufferized keeps its tensors, so it writes none. It may
/// hand each on to any value that it defines or passes control to.
static TensorUse describeUnknown(OpOperand &operand) {
  TensorUse use;
  use.reads = true;
  for (Value value : findPossibleReceivers(operand.getOwner()))
    if (isTensor(value))
      use.links.push_back(
          {&operand, value, TensorOverlap::Partial, std::nullopt});
  return use;
}

static TensorUse describeArgument(OpOperand &operand,
                                  const TensorSummary &callee) {
  TensorUse use;
  auto it = callee.parameters.find(operand.getOperandNumber());
  if (it == callee.parameters.end())
    return use;
  use.reads = it->second.isNeeded;
  use.writes = it->second.isWritten;
  use.passesContentsOn = false;
  for (auto [index, overlap] : it->second.results)
    use.links.push_back({&operand, operand.getOwner()->getResult(index),
                         overlap, std::nullopt});
  return use;
}

/// The branch interfaces do not say what `scf.forall` does to its tensors.
/// All its insertions count as one write, made by the loop.
static std::optional<TensorUse> describeParallelUpdate(OpOperand &operand) {
  TensorUse use;
  auto link = [&](Value to) {
    use.links.push_back({&operand, to, TensorOverlap::Same, /*successor=*/0});
  };
  Operation *op = operand.getOwner();
  if (auto loop = dyn_cast<scf::ForallOp>(op)) {
    use.writes = true;
    link(loop.getTiedBlockArgument(&operand));
    link(loop.getTiedOpResult(&operand));
    return use;
  }
  auto shared = dyn_cast<BlockArgument>(operand.get());
  if (!isa<scf::InParallelOp>(op->getParentOp()) || !shared ||
      !getInsertionInto(operand))
    return std::nullopt;
  auto loop = op->getParentOfType<scf::ForallOp>();
  link(loop.getTiedOpResult(loop.getTiedOpOperand(shared)));
  use.passesContentsOn = !replacesAll(operand);
  return use;
}

/// Returns the links of the operands that `op` passes on as control flow.
static DenseMap<OpOperand *, TensorUse> describeControlFlow(Operation *op) {
  DenseMap<OpOperand *, TensorUse> uses;
  auto link = [&](OpOperand *from, Value to, unsigned successor) {
    if (isTensor(to))
      uses[from].links.push_back({from, to, TensorOverlap::Same, successor});
  };
  forEachBranchOperand(op, [&](OpOperand &from, Value to, unsigned successor) {
    link(&from, to, successor);
  });

  // All inputs of one region come from one successor of `op`.
  for (auto &[from, values] : getForwardedByRegions(op))
    for (Value to : values)
      link(from, to, /*successor=*/0);
  return uses;
}

void constmemref::describeTensorUses(
    Operation *op, const TensorSummary *callee, const AnalysisState &models,
    function_ref<void(OpOperand &, TensorUse)> add) {
  if (llvm::none_of(op->getOperands(), isTensor))
    return;
  DenseMap<OpOperand *, TensorUse> passedOn = describeControlFlow(op);
  bool isBufferized = !!models.getOptions().dynCastBufferizableOp(op);
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isTensor(operand.get()))
      continue;
    std::optional<TensorUse> use = describeParallelUpdate(operand);
    if (auto it = passedOn.find(&operand); !use && it != passedOn.end()) {
      use = std::move(it->second);
      // Only of upstream's ops do we know that passing on is all that they do.
      if (isBufferized && !isa<scf::SCFDialect>(op->getDialect()) &&
          !op->hasTrait<OpTrait::IsTerminator>()) {
        use->reads = models.bufferizesToMemoryRead(operand);
        use->writes = models.bufferizesToMemoryWrite(operand);
      }
    }
    if (use)
      add(operand, std::move(*use));
    else if (callee)
      add(operand, describeArgument(operand, *callee));
    else if (isBufferized)
      add(operand, describeByModel(operand, models));
    else
      add(operand, describeUnknown(operand));
  }
}
