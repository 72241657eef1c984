//===- Canonicalize.cpp - Folders and canonicalization patterns -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/ConstOps.h"
#include "IR/Access/Views.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::constmemref;

OpFoldResult CastOp::fold(FoldAdaptor) {
  if (getSource().getType() == getType())
    return getSource() == getResult() ? Value() : getSource();

  Value original = findEarlierSource(*this, isCast);
  if (!original)
    return {};
  if (original.getType() == getType())
    return original;
  getSourceMutable().assign(original);
  return getResult();
}

/// The other direction does not fold: it would turn a snapshot into a live
/// view.
OpFoldResult ToTensorOp::fold(FoldAdaptor) {
  auto view = getSource().getDefiningOp<FromTensorOp>();
  if (view && view.getTensor().getType() == getType())
    return view.getTensor();
  return {};
}

OpFoldResult LoadOp::fold(FoldAdaptor adaptor) {
  Operation *get = skipViews(getSource(), isCast).getDefiningOp();
  FlatSymbolRefAttr name = getGlobalName(get);
  auto global =
      name ? SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(get, name)
           : nullptr;
  auto elements = dyn_cast_if_present<DenseElementsAttr>(
      global ? global.getConstantInitValue() : nullptr);
  // The values of a global with another layout are in the order of its memory.
  if (!elements || !getType().isIntOrIndexOrFloat() ||
      elements.getElementType() != getType() ||
      !global.getType().getLayout().isIdentity())
    return {};
  if (elements.isSplat())
    return elements.getSplatValue<Attribute>();

  SmallVector<uint64_t> indices;
  for (Attribute index : adaptor.getIndices()) {
    auto constant = dyn_cast_if_present<IntegerAttr>(index);
    if (!constant)
      return {};
    indices.push_back(constant.getInt());
  }
  if (!ElementsAttr::isValidIndex(elements.getType(), indices))
    return {};
  return elements.getValues<Attribute>()[indices];
}

LogicalResult LoadOp::canonicalize(LoadOp op, PatternRewriter &rewriter) {
  auto view = op.getSource().getDefiningOp<FromTensorOp>();
  if (!view)
    return failure();
  rewriter.replaceOpWithNewOp<tensor::ExtractOp>(op, view.getTensor(),
                                                 op.getIndices());
  return success();
}
