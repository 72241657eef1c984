//===- Extents.cpp - Comparing buffers at run time ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Optimize/Extents.h"

#include "Support/MLIRVersion.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;
using arith::CmpIPredicate;

bool constmemref::hasKnownExtent(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || !memref.isStrided())
    return false;
  Type scalar = memref.getElementType();
  if (scalar.isInteger(1))
    return true;
  if (auto vector = dyn_cast<VectorType>(scalar);
      vector && vector.getRank() && !vector.isScalable())
    scalar = vector.getElementType();
  else if (auto complex = dyn_cast<ComplexType>(scalar))
    scalar = complex.getElementType();
  return scalar.isIndex() ||
         (scalar.isIntOrFloat() && scalar.getIntOrFloatBitWidth() >= CHAR_BIT &&
          llvm::isPowerOf2_32(scalar.getIntOrFloatBitWidth()));
}

Extent constmemref::buildExtent(ImplicitLocOpBuilder &builder, Value memref,
                                const DataLayout &layout) {
  auto constant = [&](int64_t value) -> Value {
    return createIndex(builder, builder.getLoc(), value);
  };
  auto add = [&](Value lhs, Value rhs) -> Value {
    return arith::AddIOp::create(builder, lhs, rhs);
  };
  auto multiply = [&](Value lhs, Value rhs) -> Value {
    return arith::MulIOp::create(builder, lhs, rhs);
  };
  auto metadata = memref::ExtractStridedMetadataOp::create(builder, memref);
  Value zero = constant(0), one = constant(1);

  // Both count elements from the aligned pointer. A stride may be negative.
  Value first = metadata.getOffset(), end = add(first, one);
  Value isEmpty =
      arith::ConstantOp::create(builder, builder.getBoolAttr(false));
  for (auto [size, stride] :
       llvm::zip_equal(metadata.getSizes(), metadata.getStrides())) {
    Value reach = multiply(arith::SubIOp::create(builder, size, one), stride);
    first = add(first, arith::MinSIOp::create(builder, reach, zero));
    end = add(end, arith::MaxSIOp::create(builder, reach, zero));
    isEmpty = arith::OrIOp::create(
        builder, isEmpty,
        arith::CmpIOp::create(builder, CmpIPredicate::eq, size, zero));
  }
  Value count = arith::SelectOp::create(
      builder, isEmpty, zero, arith::SubIOp::create(builder, end, first));

  Type element = cast<MemRefType>(memref.getType()).getElementType();
  Value size = constant(layout.getTypeSize(element).getFixedValue());
  Value base = memref::ExtractAlignedPointerAsIndexOp::create(builder, memref);
  return {add(base, multiply(first, size)), multiply(count, size)};
}

Value constmemref::buildAreDisjoint(ImplicitLocOpBuilder &builder, Extent lhs,
                                    Extent rhs) {
  Value zero = createIndex(builder, builder.getLoc(), 0);
  // The distance is unsigned, so it is large if `other` starts before `own`.
  auto startsOutside = [&](Extent other, Extent own) -> Value {
    Value distance = arith::SubIOp::create(builder, other.begin, own.begin);
    return arith::OrIOp::create(
        builder,
        arith::CmpIOp::create(builder, CmpIPredicate::uge, distance, own.bytes),
        arith::CmpIOp::create(builder, CmpIPredicate::eq, other.bytes, zero));
  };
  Value isLhsOutside = startsOutside(lhs, rhs);
  return arith::AndIOp::create(builder, isLhsOutside, startsOutside(rhs, lhs));
}
