//===- LegalizeCasts.cpp - The --const-legalize-casts pass ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Legalize.h"

#include "Analysis/Findings.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTLEGALIZECASTSPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

static void replaceOp(Operation *op, Value value) {
  op->getResult(0).replaceAllUsesWith(value);
  op->erase();
}

static LogicalResult legalize(UnrealizedConversionCastOp op) {
  if (op->getNumOperands() != 1 || op->getNumResults() != 1)
    return success();
  Value source = op.getOperand(0);
  Type from = source.getType(), to = op.getType(0);
  if (!isa<BaseMemRefType>(dropConst(from)) ||
      !isa<BaseMemRefType>(dropConst(to)) ||
      (!isa<ConstMemRefType>(from) && !isa<ConstMemRefType>(to)) ||
      source == op.getResult(0))
    return success();
  OpBuilder builder(op);
  Value converted = materializeConst(builder, to, source, op.getLoc());
  if (!converted)
    return emitError(op.getLoc())
           << "cannot cast " << from << " to " << to
           << ": the shapes, layouts, elements or memory spaces cannot match";
  replaceOp(op, converted);
  return success();
}

/// An encoding, such as a sparse one, means that no memref shows the tensor.
static bool isDensePair(Type tensor, Type buffer) {
  auto ranked = dyn_cast<RankedTensorType>(tensor);
  return isa<TensorType>(tensor) && isa<BaseMemRefType>(buffer) &&
         !(ranked && ranked.getEncoding() &&
           ranked.getEncoding().getDialect().getNamespace() == "sparse_tensor");
}

static void legalize(bufferization::ToBufferOp op) {
  if (!isDensePair(op.getTensor().getType(), op.getType()))
    return;
  OpBuilder builder(op);
  Value view = FromTensorOp::create(builder, op.getLoc(),
                                    addConst(op.getType()), op.getTensor());
  replaceOp(op, BorrowOp::create(builder, op.getLoc(), view));
}

static void legalize(bufferization::ToTensorOp op) {
  if (op.getRestrict() || !isDensePair(op.getType(), op.getBuffer().getType()))
    return;
  OpBuilder builder(op);
  Value view = CastOp::create(builder, op.getLoc(), op.getBuffer());
  replaceOp(op, ToTensorOp::create(builder, op.getLoc(), op.getType(), view));
}

/// Every drop of const first becomes a borrow, so that one analysis judges them
/// all. Casts are folded only afterwards: if a borrow turns into a clone, a
/// cast of it must show the clone.
static LogicalResult legalizeCasts(Operation *root, OnWrite onWrite) {
  bool matched = true;
  root->walk([&](Operation *op) {
    if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op))
      matched &= succeeded(legalize(cast));
    else if (auto toBuffer = dyn_cast<bufferization::ToBufferOp>(op))
      legalize(toBuffer);
    else if (auto toTensor = dyn_cast<bufferization::ToTensorOp>(op))
      legalize(toTensor);
  });
  if (!matched)
    return failure();
  retypeSignatures(root);

  std::optional<FlowAnalysis> analysis(std::in_place, root);
  FailureOr<unsigned> clones = 0;
  if (onWrite == OnWrite::Copy)
    clones = cloneFaultyDrops(*analysis);
  if (failed(clones))
    return failure();
  if (*clones)
    analysis.emplace(root);

  Findings findings(*analysis);
  if (onWrite == OnWrite::Error)
    checkAccesses(*analysis, findings, OriginKind::Declared);
  else if (*clones)
    // A clone is owned, so it cannot stand in for what is returned as const.
    checkLifetimes(*analysis, findings);
  findings.dropWarnings();
  if (failed(findings.emit(/*strict=*/false)))
    return failure();

  retypeMerges(analysis->getGraph());
  analysis.reset();
  minimizeCasts(root);
  return success();
}

namespace {
struct LegalizeCastsPass
    : constmemref::impl::ConstLegalizeCastsPassBase<LegalizeCastsPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(legalizeCasts(getOperation(), onWrite)))
      signalPassFailure();
  }
};
} // namespace
