//===- Strides.cpp - How far apart two accesses are -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backends/Reorder/Reorder.h"

#include "IR/Access/Views.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::constmemref;

uint64_t constmemref::getStride(AffineMap map, unsigned dim, MemRefType type) {
  constexpr uint64_t kUnknown = UINT64_MAX;
  SmallVector<int64_t> strides;
  int64_t offset;
  if (failed(type.getStridesAndOffset(strides, offset)))
    return kUnknown;
  AffineExpr index = getAffineDimExpr(dim, map.getContext());
  std::optional<int64_t> distance = 0;
  for (auto [result, stride] : llvm::zip_equal(map.getResults(), strides)) {
    if (!result.isFunctionOfDim(dim))
      continue;
    auto step = dyn_cast<AffineConstantExpr>(
        simplifyAffineExpr(result.replace(index, index + 1) - result,
                           map.getNumDims(), map.getNumSymbols()));
    if (!step || ShapedType::isDynamic(stride))
      return kUnknown;
    distance = llvm::checkedMulAdd(step.getValue(), stride, *distance);
    if (!distance)
      return kUnknown;
  }
  return *distance < 0 ? -uint64_t(*distance) : uint64_t(*distance);
}

/// Returns whether each stride is at least the extent of the dimensions after
/// it.
static bool hasNestedStrides(MemRefType type) {
  SmallVector<int64_t> strides;
  int64_t offset;
  if (failed(type.getStridesAndOffset(strides, offset)))
    return false;
  std::optional<int64_t> extent = 1;
  for (auto [size, stride] :
       llvm::reverse(llvm::zip_equal(type.getShape(), strides))) {
    if (size == 1)
      continue;
    // A dynamic stride is the most negative number.
    if (!extent || stride < *extent)
      return false;
    extent = size < 0 ? std::nullopt : llvm::checkedMul(size, stride);
  }
  return true;
}

bool constmemref::hasDistinctElements(Value buffer) {
  auto isProved = [](Value value) {
    auto type = dyn_cast<MemRefType>(value.getType());
    return type && (type.getLayout().isIdentity() || hasNestedStrides(type));
  };
  return isProved(skipViews(buffer, [&](Operation *op) {
    if (isProved(op->getResult(0)))
      return false;
    auto slice = dyn_cast<memref::SubViewOp>(op);
    return slice ? llvm::all_of(slice.getStaticStrides(),
                                [](int64_t stride) { return stride > 0; })
                 : isCast(op);
  }));
}
