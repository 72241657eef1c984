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

LogicalResult
constmemref::checkBufferizable(Operation *module,
                               const BufferizationOptions &options) {
  LogicalResult result = success();
  walkModule(module, [&](Operation *op) {
    if (failed(result) || !options.isOpAllowed(op) ||
        !bufferization::hasTensorSemantics(op))
      return;
    // One-Shot would follow a cycle of such uses without end.
    if (usesLaterTensor(op))
      result = op->emitOpError("uses a tensor before it is defined, so it "
                               "cannot be bufferized");
    else if (StringRef pass = findPassToRunFirst(op);
             !pass.empty() && !options.allowUnknownOps &&
             !isOpTriviallyDead(op))
      result = op->emitOpError("was not bufferized; run '")
               << pass << "' first";
  });
  return result;
}

LogicalResult
constmemref::checkAsAnalysisWould(Operation *scope,
                                  const BufferizationOptions &options) {
  LogicalResult result = success();
  walkScope(scope, [&](Operation *op) {
    auto model = options.dynCastBufferizableOp(op);
    if (failed(result) || !model)
      return;
    auto view = dyn_cast<bufferization::ToTensorOp>(op);
    if (view && !view.getRestrict() && !view.use_empty())
      result = op->emitOpError(
          "needs 'restrict'; or run '--const-legalize-casts' first");
    else if (!model.supportsUnstructuredControlFlow() &&
             llvm::any_of(op->getRegions(), [](Region &region) {
               return region.getBlocks().size() > 1;
             }))
      result =
          op->emitOpError("cannot be bufferized with branches in its region");
  });
  return result;
}
