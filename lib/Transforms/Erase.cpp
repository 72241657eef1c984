//===- Erase.cpp - Remove the const dialect -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Once the rules hold, const has done its work, and stock passes can take over:
//
//   @f(%c: !const.memref<4xf32>)          @f(%c: memref<4xf32>)
//     %m = const.borrow %c
//     %x = const.load %c[%i]        =>      %x = memref.load %c[%i]
//     %own = const.clone %c                 %own = memref.alloc()
//                                           memref.copy %c, %own
//
// Casts and borrows leave nothing behind, so const costs nothing at run time.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/Findings.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "Transforms/BufferCopies.h"
#include "Transforms/Facts.h"
#include "Transforms/TypeErasure.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTERASEPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

/// Returns whether `op` only adds or drops const, though it is not ours.
static bool isQualifierCast(Operation *op, TypeEraser &eraser) {
  if (!isa<UnrealizedConversionCastOp>(op) || op->getNumOperands() == 0 ||
      llvm::equal(op->getOperandTypes(), op->getResultTypes()))
    return false;
  return llvm::equal(op->getOperandTypes(), op->getResultTypes(),
                     [&](Type from, Type to) {
                       return eraser.erase(from) == eraser.erase(to);
                     });
}

/// Builds the stock form of `op`, or returns null if it has none. The types are
/// erased already, so the op's typed accessors must not be used.
static Value buildStockOp(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Type type = op->getResult(0).getType();
  if (auto global = dyn_cast<GetGlobalOp>(op))
    return memref::GetGlobalOp::create(builder, type, global.getNameAttr());
  Value source = op->getOperand(0);
  if (isa<LoadOp>(op))
    return memref::LoadOp::create(builder, source,
                                  op->getOperands().drop_front());
  if (isa<CloneOp>(op)) {
    bufferization::BufferizationOptions plainAlloc;
    plainAlloc.bufferAlignment = 0;
    FailureOr<Value> copy = copyBufferAs(builder, op->getLoc(), source,
                                         cast<MemRefType>(type), plainAlloc);
    assert(succeeded(copy) && "the identity layout can always be allocated");
    return *copy;
  }
  if (source.getType() != type)
    return memref::CastOp::create(builder, type, source);
  return {};
}

static LogicalResult replaceOp(Operation *op) {
  if (Value stock = buildStockOp(op)) {
    for (NamedAttribute attr : op->getDiscardableAttrs())
      stock.getDefiningOp()->setAttr(attr.getName(), attr.getValue());
    op->getResult(0).replaceAllUsesWith(stock);
  } else {
    for (OpResult result : op->getResults()) {
      Value source = op->getOperand(result.getResultNumber());
      // Only a graph region or an unreachable block can hold such a cycle.
      if (source.getDefiningOp() == op)
        return emitError(op->getLoc()) << "cannot erase a view of itself";
      result.replaceAllUsesWith(source);
    }
  }
  op->erase();
  return success();
}

static LogicalResult checkBufferized(Operation *root) {
  bool bufferized = true;
  root->walk([&](Operation *op) {
    if (!isa<FromTensorOp, ToTensorOp>(op))
      return;
    bufferized = false;
    InFlightDiagnostic error = emitError(op->getLoc());
    error << "cannot erase '" << op->getName()
          << "': no stock op keeps its meaning";
    error.attachNote() << "run '--const-bufferize' first";
  });
  return success(bufferized);
}

static LogicalResult eraseConst(Operation *root) {
  TypeEraser eraser;
  SmallVector<Operation *> replaced;
  root->walk([&](Operation *op) {
    if (isa_and_nonnull<ConstDialect>(op->getDialect()) ||
        isQualifierCast(op, eraser))
      replaced.push_back(op);
  });
  WalkResult erased = root->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { return WalkResult(eraser.eraseIn(op)); });
  if (erased.wasInterrupted())
    return failure();
  // First to last, so that each use moves once along a chain of views.
  for (Operation *op : replaced)
    if (failed(replaceOp(op)))
      return failure();
  return success();
}

namespace {
struct ErasePass : constmemref::impl::ConstErasePassBase<ErasePass> {
  using Base::Base;

  void runOnOperation() override {
    Operation *root = getOperation();
    {
      ProgramAnalysis analysis(root);
      if (failed(emitFindings(checkAllRules(analysis), /*strict=*/false)) ||
          failed(checkBufferized(root)))
        return signalPassFailure();
      if (keepFacts)
        recordFacts(analysis);
    }
    if (failed(eraseConst(root)))
      signalPassFailure();
  }
};
} // namespace
