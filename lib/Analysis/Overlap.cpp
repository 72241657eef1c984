//===- Overlap.cpp - Comparing two views of one memref --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Overlap.h"

#include "IR/Views.h"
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

Overlap constmemref::compareViews(Value lhs, Value rhs) {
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
