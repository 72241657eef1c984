//===- ExpandAccesses.cpp - --const-expand-accesses -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Rewrites the views and vector accesses that the stock lowering gets wrong:
//
//   memref.expand_shape into two dynamic sizes   =>   memref.reinterpret_cast
//   a gather or scatter with strides             =>   one on the flat memory
//   a vector of i1 in a memref of i1             =>   a vector of i8
//
// test/Integration/Backends/stock-faults.test runs a program of each kind.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Passes.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTEXPANDACCESSESPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

/// `--expand-strided-metadata` works a dynamic size out by division, and
/// crashes if one dimension becomes two of those. The op has the sizes as
/// operands.
static void expandReshape(memref::ExpandShapeOp op) {
  MemRefType type = op.getResultType();
  SmallVector<ReassociationIndices> groups = op.getReassociationIndices();
  auto hasTwoDynamicSizes = [&](ArrayRef<int64_t> group) {
    return llvm::count_if(
               group, [&](int64_t dim) { return type.isDynamicDim(dim); }) > 1;
  };
  if (llvm::none_of(groups, hasTwoDynamicSizes) || !type.isStrided() ||
      !op.getSrcType().isStrided())
    return;

  OpBuilder builder(op);
  Location loc = op.getLoc();
  auto source =
      memref::ExtractStridedMetadataOp::create(builder, loc, op.getSrc());
  SmallVector<Value> outputSizes = getValueOrCreateConstantIndexOp(
      builder, loc,
      getMixedValues(op.getStaticOutputShape(), op.getOutputShape(), builder));
  auto preferStatic = [&](int64_t known, Value value) {
    return ShapedType::isStatic(known)
               ? OpFoldResult(builder.getIndexAttr(known))
               : value;
  };
  auto [staticStrides, staticOffset] = type.getStridesAndOffset();
  SmallVector<OpFoldResult> sizes(type.getRank()), strides(type.getRank());
  for (auto [group, innermost] : llvm::zip_equal(groups, source.getStrides())) {
    Value stride = innermost;
    for (int64_t dim : llvm::reverse(group)) {
      sizes[dim] = preferStatic(type.getDimSize(dim), outputSizes[dim]);
      strides[dim] = preferStatic(staticStrides[dim], stride);
      stride = arith::MulIOp::create(builder, loc, stride, outputSizes[dim]);
    }
  }
  op->replaceAllUsesWith(memref::ReinterpretCastOp::create(
      builder, loc, type, op.getSrc(),
      preferStatic(staticOffset, source.getOffset()), sizes, strides));
  op.erase();
}

/// The stock lowering adds the index vector to one address, which is right only
/// for a dense memref. In a tensor the indices count elements in row-major
/// order, and the vectorizer lets them run on over the end of a row.
///
/// `offsets` and `indices` are the operands of `op` after `base`.
static void flattenIndexing(Operation *op, OpOperand &base,
                            MutableArrayRef<OpOperand> offsets,
                            OpOperand &indices) {
  auto type = dyn_cast<MemRefType>(base.get().getType());
  if (!type || !type.getRank() || !type.isStrided() ||
      type.getLayout().isIdentity() ||
      (type.getRank() == 1 && type.isLastDimUnitStride()))
    return;

  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto lanes =
      cast<VectorType>(indices.get().getType()).clone(builder.getIndexType());
  auto splat = [&](Value scalar) -> Value {
    return vector::BroadcastOp::create(builder, lanes, scalar);
  };
  auto metadata = memref::ExtractStridedMetadataOp::create(builder, base.get());
  Value zero = createIndex(builder, op->getLoc(), 0);
  Value one = createIndex(builder, op->getLoc(), 1);

  Value first = zero;
  for (auto [offset, size] : llvm::zip_equal(offsets, metadata.getSizes()))
    first = arith::AddIOp::create(
        builder, arith::MulIOp::create(builder, first, size), offset.get());
  Value rest = arith::AddIOp::create(
      builder, splat(first),
      indices.get().getType() == lanes
          ? indices.get()
          : arith::IndexCastOp::create(builder, lanes, indices.get()));
  Value distance = splat(zero);
  for (int64_t dim : llvm::reverse(llvm::seq(type.getRank()))) {
    Value index = rest;
    if (dim) {
      // An empty memref may be accessed with all lanes off.
      Value size =
          splat(arith::MaxUIOp::create(builder, metadata.getSizes()[dim], one));
      index = arith::RemUIOp::create(builder, rest, size);
      rest = arith::DivUIOp::create(builder, rest, size);
    }
    distance = arith::AddIOp::create(
        builder, distance,
        arith::MulIOp::create(builder, index,
                              splat(metadata.getStrides()[dim])));
  }

  // The rank stays, so that the op keeps its operands. Only the address of the
  // first element matters.
  SmallVector<int64_t> ones(type.getRank(), 1);
  auto flat = MemRefType::get(
      ones, type.getElementType(),
      StridedLayoutAttr::get(op->getContext(), ShapedType::kDynamic, ones),
      type.getMemorySpace());
  SmallVector<OpFoldResult> units =
      getAsIndexOpFoldResult(op->getContext(), ones);
  base.set(memref::ReinterpretCastOp::create(
      builder, flat, base.get(), metadata.getOffset(), units, units));
  for (OpOperand &offset : offsets)
    offset.set(zero);
  indices.set(distance);
}

/// In a memref each element takes a power of two of whole bytes, but LLVM packs
/// a vector bit by bit. Returns the bits that an element of `type` takes, if
/// that is more than in a vector.
static std::optional<unsigned> getPaddedWidth(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || !memref.getElementType().isIntOrFloat())
    return std::nullopt;
  unsigned bits = memref.getElementTypeBitWidth();
  unsigned fullBits = llvm::PowerOf2Ceil(std::max(bits, 8U));
  // LLVM aligns an integer to at most 128 bits, so a wider one is not padded to
  // a power of two.
  if (bits == fullBits || fullBits > 128)
    return std::nullopt;
  return fullBits;
}

/// Makes `op` access elements of their padded width. `data` are its operands
/// that hold elements.
static void widenElements(Operation *op, OpOperand &base,
                          ArrayRef<OpOperand *> data) {
  std::optional<unsigned> padded = getPaddedWidth(base.get().getType());
  if (!padded)
    return;
  auto type = cast<MemRefType>(base.get().getType());
  unsigned bits = type.getElementTypeBitWidth(), fullBits = *padded;

  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto withBits = [&](Type like, unsigned width) -> Type {
    Type element = builder.getIntegerType(width);
    auto shaped = dyn_cast<ShapedType>(like);
    return shaped ? Type(shaped.clone(element)) : element;
  };
  // Floats are bitcast. Anything else gets an unrealized cast, which goes away
  // because both types lower to the same one.
  auto retype = [&](Value value, Type to) -> Value {
    if (value.getType() == to)
      return value;
    if (isa<FloatType>(type.getElementType()) && !isa<MemRefType>(to))
      return arith::BitcastOp::create(builder, to, value);
    return UnrealizedConversionCastOp::create(builder, to, value).getResult(0);
  };
  base.set(retype(base.get(), withBits(type, fullBits)));
  for (OpOperand *operand : data) {
    Type narrow = operand->get().getType();
    operand->set(
        arith::ExtUIOp::create(builder, withBits(narrow, fullBits),
                               retype(operand->get(), withBits(narrow, bits))));
  }
  builder.setInsertionPointAfter(op);
  for (Value result : op->getResults()) {
    Type narrow = result.getType();
    result.setType(withBits(narrow, fullBits));
    auto cut = arith::TruncIOp::create(builder, withBits(narrow, bits), result);
    result.replaceAllUsesExcept(retype(cut, narrow), cut);
  }
}

static void expand(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case([](memref::ExpandShapeOp reshape) { expandReshape(reshape); })
      .Case<vector::GatherOp, vector::ScatterOp>([&](auto access) {
        // Each lane has its own address, so nothing needs widening.
        // The names of the next operands differ between versions of MLIR.
        unsigned rank = cast<ShapedType>(access.getBase().getType()).getRank();
        flattenIndexing(op, access.getBaseMutable(),
                        op->getOpOperands().slice(1, rank),
                        op->getOpOperand(1 + rank));
      })
      .Case([&](vector::LoadOp load) {
        widenElements(op, load.getBaseMutable(), {});
      })
      .Case([&](affine::AffineVectorLoadOp load) {
        widenElements(op, load.getMemrefMutable(), {});
      })
      .Case([&](affine::AffineVectorStoreOp store) {
        widenElements(op, store.getMemrefMutable(), &store.getValueMutable());
      })
      .Case([&](vector::TransferReadOp read) {
        widenElements(op, read.getBaseMutable(), &read.getPaddingMutable());
      })
      .Case<vector::MaskedLoadOp, vector::ExpandLoadOp>([&](auto load) {
        widenElements(op, load.getBaseMutable(), &load.getPassThruMutable());
      })
      .Case<vector::StoreOp, vector::TransferWriteOp, vector::MaskedStoreOp,
            vector::CompressStoreOp>([&](auto store) {
        widenElements(op, store.getBaseMutable(),
                      &store.getValueToStoreMutable());
      });
}

namespace {
struct ExpandAccessesPass
    : constmemref::impl::ConstExpandAccessesPassBase<ExpandAccessesPass> {
  void runOnOperation() override {
    getOperation()->walk([&](vector::TypeCastOp cast) {
      if (!getPaddedWidth(cast.getMemRefType()))
        return;
      emitError(cast.getLoc())
          << "cannot lower this 'vector.type_cast': a vector packs its "
          << cast.getMemRefType().getElementType()
          << " elements, and a memref pads them; use 'vector.load' and "
             "'vector.store'";
      signalPassFailure();
    });
    getOperation()->walk(expand);
  }
};
} // namespace
