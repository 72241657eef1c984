//===- Views.cpp - Looking through casts and views ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/Views.h"

#include "IR/AnyFunction.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Applies `next` until it returns null, or comes back to an earlier value.
static Value followChain(Value value, function_ref<Value(Value)> next) {
  // Brent's cycle test: compare with a mark that moves at each power of two.
  Value mark = value;
  for (size_t step = 1; Value source = next(value); ++step) {
    value = source;
    if (value == mark)
      break;
    if (llvm::isPowerOf2_64(step))
      mark = value;
  }
  return value;
}

Value constmemref::skipViews(Value value,
                             function_ref<bool(Operation *)> isView) {
  return followChain(value, [&](Value view) {
    Operation *op = view.getDefiningOp();
    return op && isView(op) ? op->getOperand(0) : Value();
  });
}

Value constmemref::skipViewLikeOps(Value memref) {
  return followChain(memref, [](Value view) {
    auto op = view.getDefiningOp<ViewLikeOpInterface>();
    return op && getViewDest(op) == view ? op.getViewSource() : Value();
  });
}

bool constmemref::isConstCast(Operation *op) {
  return isa<CastOp, BorrowOp>(op);
}

bool constmemref::isCast(Operation *op) {
  return isConstCast(op) || isa<memref::CastOp>(op);
}

bool constmemref::showsWholeSource(Operation *op) {
  return isCast(op) ||
         isa<UnsafeCastOp, memref::CollapseShapeOp, memref::ExpandShapeOp,
             memref::TransposeOp, memref::AssumeAlignmentOp>(op);
}

bool constmemref::staysWithinSource(Operation *op) {
  return showsWholeSource(op) || isa<memref::SubViewOp>(op);
}

bool constmemref::mayReinterpret(Operation *op) {
  return !staysWithinSource(op) && !op->hasTrait<OpTrait::IsTerminator>() &&
         !isa<RegionBranchOpInterface, SelectLikeOpInterface, CallOpInterface>(
             op) &&
         !isa<LoadOp, memref::LoadOp, memref::StoreOp>(op);
}

Region &constmemref::findAllocationScope(Value allocation) {
  Region *region = allocation.getParentRegion();
  while (
      region->getParentRegion() &&
      !region->getParentOp()->hasTrait<OpTrait::AutomaticAllocationScope>() &&
      !region->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>() &&
      !isa<AnyFunction>(region->getParentOp()))
    region = region->getParentRegion();
  return *region;
}

FlatSymbolRefAttr constmemref::getGlobalName(Operation *op) {
  if (auto get = dyn_cast_if_present<memref::GetGlobalOp>(op))
    return get.getNameAttr();
  if (auto get = dyn_cast_if_present<GetGlobalOp>(op))
    return get.getNameAttr();
  return {};
}

Value constmemref::findMutableSource(Value view) {
  Value source = skipViews(view, llvm::IsaPred<CastOp>);
  auto type = dyn_cast<BaseMemRefType>(source.getType());
  auto viewType = cast<BaseMemRefType>(dropConst(view.getType()));
  if (!type || type.getElementType() != viewType.getElementType())
    return {};
  return source;
}

Value constmemref::findEarlierSource(CastOp cast,
                                     function_ref<bool(Operation *)> isView) {
  Operation *producer = cast.getSource().getDefiningOp();
  if (!producer || !isView(producer))
    return {};
  Value earlier = producer->getOperand(0);
  if (earlier == cast.getResult() || earlier == cast.getSource() ||
      !CastOp::isCastable(earlier.getType(), cast.getType()))
    return {};
  return earlier;
}
