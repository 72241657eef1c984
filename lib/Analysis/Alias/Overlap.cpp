//===- Overlap.cpp - Comparing two views of one memref --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/Overlap.h"

#include "IR/Access/Views.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::constmemref;

static bool isSame(Value lhs, Value rhs) {
  FlatSymbolRefAttr global = getGlobalName(lhs.getDefiningOp());
  return lhs == rhs || (global && global == getGlobalName(rhs.getDefiningOp()));
}

bool constmemref::isWholeGlobal(Value value) {
  return !!getGlobalName(skipViews(value, showsWholeSource).getDefiningOp());
}

namespace {
/// The indices that a subview takes in one dimension.
struct Interval {
  int64_t first, last;
  bool isDense;
};
} // namespace

static std::optional<Interval> getInterval(memref::SubViewOp view,
                                           unsigned dim) {
  auto offset = getConstantIntValue(view.getMixedOffsets()[dim]);
  auto size = getConstantIntValue(view.getMixedSizes()[dim]);
  auto stride = getConstantIntValue(view.getMixedStrides()[dim]);
  if (!offset || !size || !stride || *size <= 0 || *stride <= 0)
    return std::nullopt;
  std::optional<int64_t> last =
      llvm::checkedMulAdd(*size - 1, *stride, *offset);
  if (!last)
    return std::nullopt;
  return Interval{*offset, *last, *stride == 1 || *size == 1};
}

static Overlap compareSubViews(memref::SubViewOp lhs, memref::SubViewOp rhs) {
  Overlap overlap = Overlap::Certain;
  for (unsigned dim = 0; dim < lhs.getSourceType().getRank(); ++dim) {
    std::optional<Interval> a = getInterval(lhs, dim),
                            b = getInterval(rhs, dim);
    if (a && b && (a->last < b->first || b->last < a->first))
      // Under another layout, different indices may be one element.
      return lhs.getSourceType().getLayout().isIdentity() ? Overlap::None
                                                          : Overlap::Possible;
    if (!a || !b || (a->first != b->first && !(a->isDense && b->isDense)))
      overlap = Overlap::Possible;
  }
  return overlap;
}

namespace {
/// The bytes that a view shows, counted from the aligned pointer of `base`.
struct ByteRange {
  Value base;
  int64_t begin, end;
};
} // namespace

/// Returns the size of an element if it is the same on every target.
static std::optional<int64_t> getElementBytes(MemRefType type) {
  Type scalar = type.getElementType();
  int64_t lanes = 1;
  if (auto vector = dyn_cast<VectorType>(scalar);
      vector && vector.getRank() == 1 && !vector.isScalable()) {
    scalar = vector.getElementType();
    lanes = vector.getNumElements();
  }
  if (!scalar.isIntOrFloat() || !llvm::isPowerOf2_64(lanes))
    return std::nullopt;
  unsigned bits = scalar.getIntOrFloatBitWidth();
  if (bits < CHAR_BIT || !llvm::isPowerOf2_32(bits))
    return std::nullopt;
  return llvm::checkedMul<int64_t>(lanes, bits / CHAR_BIT);
}

/// Returns the type of `value`. That of a `memref.view` gets the sizes that the
/// op takes as constants.
static MemRefType getRefinedType(Value value) {
  auto view = value.getDefiningOp<memref::ViewOp>();
  if (!view)
    return dyn_cast<MemRefType>(dropConst(value.getType()));
  SmallVector<int64_t> shape(view.getType().getShape());
  auto next = view.getSizes().begin();
  for (int64_t &size : shape)
    if (ShapedType::isDynamic(size))
      if (int64_t known = getConstantIntValue(*next++).value_or(0); known > 0)
        size = known;
  return MemRefType::get(shape, view.getType().getElementType());
}

/// Returns the range of `value` by its type alone, if that says it.
static std::optional<ByteRange> getRangeOfType(Value value) {
  MemRefType type = getRefinedType(value);
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (!type || !type.hasStaticShape() || !getElementBytes(type) ||
      failed(type.getStridesAndOffset(strides, offset)) || offset < 0)
    return std::nullopt;
  std::optional<int64_t> end = llvm::checkedAdd<int64_t>(offset, 1);
  for (auto [size, stride] : llvm::zip_equal(type.getShape(), strides))
    end = end && size > 0 && stride >= 0
              ? llvm::checkedMulAdd(size - 1, stride, *end)
              : std::nullopt;
  if (end)
    end = llvm::checkedMul(*end, *getElementBytes(type));
  if (!end)
    return std::nullopt;
  return ByteRange{value, offset * *getElementBytes(type), *end};
}

/// Returns a range that holds all that `value` shows, if one is known.
static std::optional<ByteRange> findByteRange(Value value) {
  std::optional<ByteRange> range = getRangeOfType(value);
  value = skipViews(value, [&](Operation *op) {
    if (range || !staysWithinSource(op))
      return false;
    range = getRangeOfType(op->getOperand(0));
    return true;
  });
  if (!range)
    return std::nullopt;

  // Of the views, only `memref.view` moves the aligned pointer.
  range->base = skipViews(value, [&](Operation *op) {
    auto view = dyn_cast<memref::ViewOp>(op);
    if (!view)
      return staysWithinSource(op) || isa<memref::ReinterpretCastOp>(op);
    std::optional<int64_t> shift = getConstantIntValue(view.getByteShift());
    if (!shift || *shift < 0 || !llvm::checkedAdd(range->end, *shift))
      return false;
    range->begin += *shift;
    range->end += *shift;
    return true;
  });
  return range;
}

static bool haveDisjointRanges(Value lhs, Value rhs) {
  std::optional<ByteRange> left = findByteRange(lhs),
                           right = findByteRange(rhs);
  return left && right && isSame(left->base, right->base) &&
         (left->end <= right->begin || right->end <= left->begin);
}

Overlap constmemref::compareViews(Value lhs, Value rhs) {
  if (haveDisjointRanges(lhs, rhs))
    return Overlap::None;
  lhs = skipViews(lhs, showsWholeSource);
  rhs = skipViews(rhs, showsWholeSource);
  if (lhs == rhs || isSame(lhs, skipViews(rhs, staysWithinSource)) ||
      isSame(skipViews(lhs, staysWithinSource), rhs))
    return Overlap::Certain;
  auto left = lhs.getDefiningOp<memref::SubViewOp>();
  auto right = rhs.getDefiningOp<memref::SubViewOp>();
  if (!left || !right)
    return Overlap::Possible;
  // The sources must have one index space, which a cast keeps.
  if (left.getSourceType().getRank() != right.getSourceType().getRank() ||
      !isSame(skipViews(left.getSource(), isCast),
              skipViews(right.getSource(), isCast)))
    return Overlap::Possible;
  return compareSubViews(left, right);
}
