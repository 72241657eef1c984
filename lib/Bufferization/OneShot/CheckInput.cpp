//===- CheckInput.cpp - What cannot be bufferized -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/Steps.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/IR/RegionKindInterface.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::BufferizationOptions;

/// Returns the pass that turns `op` into ops that One-Shot knows, if it needs
/// one and there is one.
static StringRef findPassToRunFirst(Operation *op) {
  auto select = dyn_cast<arith::SelectOp>(op);
  if (isa<bufferization::BufferizableOpInterface>(op) &&
      !(select && isTensor(select.getCondition())))
    return {};
  if (op->getName().getDialectNamespace() == "tosa")
    return "--tosa-to-linalg-pipeline";
  if (isa<affine::AffineForOp, affine::AffineIfOp>(op))
    return "--lower-affine";
  if (OpTrait::hasElementwiseMappableTraits(op))
    return "--convert-elementwise-to-linalg";
  return {};
}

/// Only a graph region lets an op use a result that is not defined before it.
static bool usesLaterTensor(Operation *op) {
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    Operation *definition = operand.getDefiningOp();
    if (!isTensor(operand) || !definition ||
        !mayBeGraphRegion(*definition->getParentRegion()))
      return false;
    Operation *user = definition->getBlock()->findAncestorOpInBlock(*op);
    return user && !definition->isBeforeInBlock(user);
  });
}

static LogicalResult check(Operation *op, const BufferizationOptions &options,
                           bool isAnalyzed) {
  auto model = options.dynCastBufferizableOp(op);
  if (isAnalyzed && model && !model.supportsUnstructuredControlFlow() &&
      llvm::any_of(op->getRegions(), [](Region &region) {
        return region.getBlocks().size() > 1;
      }))
    return op->emitOpError("cannot be bufferized with branches in its region");
  if (!bufferization::hasTensorSemantics(op))
    return success();

  // One-Shot would follow a cycle of such uses without end.
  if (usesLaterTensor(op))
    return op->emitOpError(
        "uses a tensor before it is defined, so it cannot be bufferized");
  if (auto view = dyn_cast<bufferization::ToTensorOp>(op);
      isAnalyzed && view && !view.getRestrict() && !view.use_empty())
    return op->emitOpError(
        "needs 'restrict'; or run '--const-legalize-casts' first");
  if (StringRef pass = findPassToRunFirst(op);
      !pass.empty() && !options.allowUnknownOps && !isOpTriviallyDead(op))
    return op->emitOpError("was not bufferized; run '") << pass << "' first";
  return success();
}

LogicalResult
constmemref::checkBufferizable(Operation *module,
                               const BufferizationOptions &options,
                               function_ref<bool(Operation *)> isAnalyzed) {
  LogicalResult result = success();
  walkModule(module, [&](Operation *op) {
    if (succeeded(result) && options.isOpAllowed(op))
      result = check(op, options, isAnalyzed(op));
  });
  return result;
}
