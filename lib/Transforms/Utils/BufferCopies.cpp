//===- BufferCopies.cpp - Copying a buffer into a type --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Utils/BufferCopies.h"

#include "Support/MLIRVersion.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::BufferizationOptions;

static bool isCastable(Type from, Type to) {
  return from == to || memref::CastOp::areCastCompatible(from, to);
}

/// Returns the offset and then the strides, or nothing for another layout.
static SmallVector<int64_t> getStaticLayout(MemRefType type) {
  SmallVector<int64_t> layout;
  int64_t offset;
  if (failed(type.getStridesAndOffset(layout, offset)))
    return {};
  layout.insert(layout.begin(), offset);
  return layout;
}

bool constmemref::alwaysFits(BaseMemRefType from, BaseMemRefType to) {
  if (!isCastable(from, to))
    return false;
  if (from == to || !to.hasRank())
    return true;
  auto source = dyn_cast<MemRefType>(from);
  if (!source)
    return false;
  auto target = cast<MemRefType>(to);
  if (source.getLayout() == target.getLayout())
    return true;
  // The identity layout ties a dynamic stride to the sizes.
  bool dense = target.getLayout().isIdentity();
  SmallVector<int64_t> actual = getStaticLayout(source),
                       wanted = getStaticLayout(target);
  return !actual.empty() &&
         llvm::equal(actual, wanted, [&](int64_t has, int64_t needs) {
           return ShapedType::isDynamic(needs) ? !dense : has == needs;
         });
}

Value constmemref::castBuffer(OpBuilder &builder, Location loc, Value buffer,
                              Type type) {
  if (buffer.getType() == type)
    return buffer;
  return memref::CastOp::create(builder, loc, type, buffer);
}

namespace {
/// Builds the conversion of one ranked buffer.
class Converter {
public:
  Converter(OpBuilder &builder, Location loc, Value buffer, MemRefType type,
            const BufferizationOptions &options)
      : builder(builder), loc(loc), buffer(buffer), type(type),
        layout(getStaticLayout(type)), options(options) {}

  FailureOr<Value> copy();
  FailureOr<Value> copyUnlessItFits();

private:
  Value index(int64_t value) { return createIndex(builder, loc, value); }
  Value size(int64_t dim) {
    return builder.createOrFold<memref::DimOp>(loc, buffer, dim);
  }
  Value add(Value lhs, Value rhs) {
    return builder.createOrFold<arith::AddIOp>(loc, lhs, rhs);
  }
  Value multiply(Value lhs, Value rhs) {
    return builder.createOrFold<arith::MulIOp>(loc, lhs, rhs);
  }

  FailureOr<Value> allocate();
  FailureOr<Value> allocateStrided();

  OpBuilder &builder;
  Location loc;
  Value buffer;
  MemRefType type;
  SmallVector<int64_t> layout;
  const BufferizationOptions &options;
};
} // namespace

/// Returns whether static strides may give two elements one address.
static bool mayOverlap(ArrayRef<int64_t> strides, ArrayRef<int64_t> shape) {
  SmallVector<std::pair<int64_t, int64_t>> dims;
  for (auto [stride, size] : llvm::zip_equal(strides, shape))
    if (ShapedType::isStatic(stride) && size != 1)
      dims.emplace_back(stride, ShapedType::isStatic(size) ? size : 2);
  llvm::sort(dims);
  int64_t last = 0;
  for (auto [stride, size] : dims) {
    if (stride <= last)
      return true;
    last += stride * std::max<int64_t>(size - 1, 0);
  }
  return false;
}

/// An allocation with a layout has no lowering, so this views a flat one.
FailureOr<Value> Converter::allocateStrided() {
  ArrayRef<int64_t> wanted = ArrayRef(layout).drop_front();
  int64_t offset = ShapedType::isStatic(layout.front()) ? layout.front() : 0;
  if (offset < 0 || mayOverlap(wanted, type.getShape()))
    return emitError(loc) << "cannot copy into " << type
                          << ", whose layout is reversed or overlaps itself";

  // The dynamic strides are free, and step over all that the others span.
  SmallVector<OpFoldResult> sizes, strides;
  Value extent = index(1);
  for (auto [dim, stride] : llvm::enumerate(wanted)) {
    sizes.push_back(type.isDynamicDim(dim)
                        ? OpFoldResult(size(dim))
                        : builder.getIndexAttr(type.getDimSize(dim)));
    strides.push_back(builder.getIndexAttr(stride));
    if (ShapedType::isStatic(stride))
      extent = add(extent, multiply(index(stride), size(dim)));
  }
  for (int64_t dim : llvm::reverse(llvm::seq(type.getRank()))) {
    if (ShapedType::isDynamic(wanted[dim])) {
      strides[dim] = extent;
      extent = multiply(extent, size(dim));
    }
  }
  auto flatType = MemRefType::get({ShapedType::kDynamic}, type.getElementType(),
                                  AffineMap(), type.getMemorySpace());
  FailureOr<Value> flat =
      options.createAlloc(builder, loc, flatType, add(extent, index(offset)));
  if (failed(flat))
    return failure();
  OpFoldResult start = ShapedType::isStatic(layout.front())
                           ? OpFoldResult(builder.getIndexAttr(offset))
                           : index(offset);
  return memref::ReinterpretCastOp::create(builder, loc, type, *flat, start,
                                           sizes, strides)
      .getResult();
}

FailureOr<Value> Converter::allocate() {
  MemRefType allocated = MemRefType::Builder(type).setLayout({});
  if (!alwaysFits(allocated, type)) {
    if (!layout.empty())
      return allocateStrided();
    if (type.getLayout().getAffineMap().getNumSymbols())
      return emitError(loc)
             << "cannot copy into " << type << ", whose layout has symbols";
    allocated = type;
  }
  SmallVector<Value> sizes;
  for (int64_t dim : llvm::seq(type.getRank()))
    if (type.isDynamicDim(dim))
      sizes.push_back(size(dim));
  return options.createAlloc(builder, loc, allocated, sizes);
}

FailureOr<Value> Converter::copy() {
  FailureOr<Value> result = allocate();
  if (failed(result) ||
      failed(options.createMemCpy(builder, loc, buffer, *result)))
    return failure();
  return castBuffer(builder, loc, *result, type);
}

/// One-Shot gives function arguments dynamic strides, and most callers still
/// pass dense buffers. A few comparisons then save the whole copy.
FailureOr<Value> Converter::copyUnlessItFits() {
  auto actual = memref::ExtractStridedMetadataOp::create(builder, loc, buffer);
  Value fits = createFlag(builder, loc, true);
  auto require = [&](Value has, Value needs) {
    Value equal = arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::eq,
                                        has, needs);
    fits = builder.createOrFold<arith::AndIOp>(loc, equal, fits);
  };
  if (ShapedType::isStatic(layout.front()))
    require(actual.getOffset(), index(layout.front()));
  for (auto [dim, stride] : llvm::enumerate(ArrayRef(layout).drop_front())) {
    ValueRange strides = actual.getStrides();
    if (ShapedType::isStatic(stride))
      require(strides[dim], index(stride));
    else if (type.getLayout().isIdentity())
      require(strides[dim], multiply(strides[dim + 1], size(dim + 1)));
  }

  auto choice =
      scf::IfOp::create(builder, loc, type, fits, /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(choice.thenBlock());
  // A `memref.cast` would be folded with one before it even if the two clash.
  auto pick = [&](int64_t wanted, Value has) {
    return ShapedType::isStatic(wanted)
               ? OpFoldResult(builder.getIndexAttr(wanted))
               : has;
  };
  SmallVector<OpFoldResult> sizes, strides;
  for (int64_t dim : llvm::seq(type.getRank())) {
    sizes.push_back(pick(type.getDimSize(dim), actual.getSizes()[dim]));
    strides.push_back(pick(layout[dim + 1], actual.getStrides()[dim]));
  }
  Value view = memref::ReinterpretCastOp::create(
      builder, loc, type, buffer, pick(layout.front(), actual.getOffset()),
      sizes, strides);
  scf::YieldOp::create(builder, loc, view);
  builder.setInsertionPointToStart(choice.elseBlock());
  FailureOr<Value> copied = copy();
  if (failed(copied))
    return failure();
  scf::YieldOp::create(builder, loc, *copied);
  return choice.getResult(0);
}

/// Gives an unranked `buffer` the shape of `like`. It may have any strides.
static Value castToRank(OpBuilder &builder, Location loc, Value buffer,
                        MemRefType like) {
  auto unranked = dyn_cast<UnrankedMemRefType>(buffer.getType());
  if (!unranked)
    return buffer;
  SmallVector<int64_t> strides(like.getRank(), ShapedType::kDynamic);
  auto anyLayout = StridedLayoutAttr::get(builder.getContext(),
                                          ShapedType::kDynamic, strides);
  return castBuffer(builder, loc, buffer,
                    MemRefType::get(like.getShape(), like.getElementType(),
                                    anyLayout, unranked.getMemorySpace()));
}

FailureOr<Value>
constmemref::copyBufferAs(OpBuilder &builder, Location loc, Value buffer,
                          MemRefType type,
                          const BufferizationOptions &options) {
  buffer = castToRank(builder, loc, buffer, type);
  return Converter(builder, loc, buffer, type, options).copy();
}

FailureOr<Value>
constmemref::convertBuffer(OpBuilder &builder, Location loc, Value buffer,
                           BaseMemRefType type,
                           const BufferizationOptions &options) {
  auto from = cast<BaseMemRefType>(buffer.getType());
  if (alwaysFits(from, type))
    return castBuffer(builder, loc, buffer, type);
  auto target = dyn_cast<MemRefType>(type);
  if (!target)
    return emitError(loc) << "cannot copy " << from << " into the unranked "
                          << type;
  buffer = castToRank(builder, loc, buffer, target);
  from = cast<BaseMemRefType>(buffer.getType());
  Converter converter(builder, loc, buffer, target, options);
  if (isCastable(from, type) && target.isStrided() &&
      cast<MemRefType>(from).isStrided())
    return converter.copyUnlessItFits();
  return converter.copy();
}

FailureOr<Value> constmemref::copyBuffer(OpBuilder &builder, Location loc,
                                         Value buffer,
                                         const BufferizationOptions &options,
                                         bool dense) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type)
    return emitError(loc) << "cannot copy the unranked " << buffer.getType();
  if (dense)
    type = MemRefType::Builder(type).setLayout({});
  return copyBufferAs(builder, loc, buffer, type, options);
}
