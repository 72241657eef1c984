//===- OpErasure.cpp - Replace const ops by stock ones --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Erase/OpErasure.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "Transforms/Utils/BufferCopies.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace mlir::constmemref;

bool constmemref::isQualifierCast(Operation *op, TypeEraser &eraser) {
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

LogicalResult constmemref::replaceWithStockOp(Operation *op) {
  if (Value stock = buildStockOp(op)) {
    for (NamedAttribute attr : op->getDiscardableAttrs())
      stock.getDefiningOp()->setAttr(attr.getName(), attr.getValue());
    op->getResult(0).replaceAllUsesWith(stock);
  } else {
    if (llvm::any_of(op->getOperands(), [&](Value source) {
          return source.getDefiningOp() == op;
        }))
      return failure();
    for (OpResult result : op->getResults())
      result.replaceAllUsesWith(op->getOperand(result.getResultNumber()));
  }
  op->erase();
  return success();
}
