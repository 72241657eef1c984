//===- LegalizeCasts.cpp - The --const-legalize-casts pass ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns a program that speaks of const in attributes and loose casts into one
// that has it in its types:
//
//   an unrealized cast to or from const   =>   const.cast, const.borrow
//   bufferization.to_buffer               =>   const.from_tensor, const.borrow
//   const.readonly in a signature         =>   a const type, const.borrow
//
// It then checks what happens to each borrow, and removes the spare casts.
// `legalizeCasts` below calls the steps, which Legalize.h declares.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Legalize/Legalize.h"

#include "Analysis/Checker/Checker.h"
#include "ConstMemRef/IR/Builders.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "IR/Access/DataFlow.h"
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
  Value converted = coerce(builder, op.getLoc(), source, to);
  if (!converted)
    return emitError(op.getLoc())
           << "cannot cast " << from << " to " << to
           << ": the shapes, layouts, elements or memory spaces cannot match";
  replaceOp(op, converted);
  return success();
}

/// No single memref can show a sparse tensor.
static bool isDensePair(Type tensor, Type buffer) {
  return isa<TensorType>(tensor) && isa<BaseMemRefType>(buffer) &&
         !isSparseTensor(tensor);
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
/// Returns how many clones it has made.
static FailureOr<unsigned> legalizeCasts(Operation *root, OnWrite onWrite) {
  LegalizeExemptions exemptions =
      findLegalizeExemptions(root, onWrite == OnWrite::Copy);
  bool matched = true;
  root->walk([&](Operation *op) {
    if (exemptions.ops.contains(op))
      return;
    if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op))
      matched &= succeeded(legalize(cast));
    else if (auto toBuffer = dyn_cast<bufferization::ToBufferOp>(op))
      legalize(toBuffer);
    else if (auto toTensor = dyn_cast<bufferization::ToTensorOp>(op))
      legalize(toTensor);
  });
  if (!matched)
    return failure();
  retypeSignatures(root, [&](const Function &function, unsigned index) {
    return !function.isDefined ||
           !exemptions.parameters.contains(function.op.getArgument(index));
  });

  std::optional<ProgramAnalysis> analysis(std::in_place, root);
  FailureOr<unsigned> clones = 0;
  if (onWrite == OnWrite::Copy)
    clones = cloneForbiddenDrops(analysis->getFlow());
  if (failed(clones))
    return failure();
  if (*clones)
    analysis.emplace(root);

  Findings findings(analysis->getFlow());
  if (onWrite == OnWrite::Error)
    checkReadOnlyUses(analysis->getFlow(), findings, ReadOnlyKind::Declared);
  else if (*clones)
    // A clone is owned, so it cannot stand in for what is returned as const.
    checkC8Lifetimes(*analysis, findings);
  std::vector<Finding> errors = findings.take();
  llvm::erase_if(errors,
                 [](const Finding &finding) { return !finding.isError(); });
  if (failed(emitFindings(errors, /*strict=*/false)))
    return failure();

  checkC8UsesAfterFree(*analysis, findings);
  DenseSet<Operation *> usesAfterFree;
  for (const Finding &finding : findings.take())
    usesAfterFree.insert(finding.op);
  retypeMerges(analysis->getFlow());
  analysis.reset();
  minimizeCasts(root, usesAfterFree);
  return clones;
}

namespace {
struct LegalizeCastsPass
    : constmemref::impl::ConstLegalizeCastsPassBase<LegalizeCastsPass> {
  using Base::Base;

  void runOnOperation() override {
    FailureOr<unsigned> clones = legalizeCasts(getOperation(), onWrite);
    if (failed(clones))
      return signalPassFailure();
    numClones += *clones;
  }
};
} // namespace
