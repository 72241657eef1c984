//===- ExpandCopies.cpp - --const-expand-copies ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   memref.copy %tile, %padded      =>   scf.for %row ...
//                                          llvm.intr.memcpy of one row
//
// A *run* is the part of a copy that is contiguous on both sides. Unless the
// types show that both last strides are 1, the code tests that at run time, and
// otherwise copies element by element.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Passes.h"
#include "IR/Access/Views.h"
#include "Support/MLIRVersion.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTEXPANDCOPIESPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

namespace {
enum : uint8_t { kSource, kTarget };

/// The source or the target of a copy.
struct Side {
  Value pointer;
  memref::ExtractStridedMetadataOp metadata;
};

class CopyExpander {
public:
  CopyExpander(memref::CopyOp copy, const LLVMTypeConverter &types)
      : builder(copy.getLoc(), copy), types(types) {}

  void expand(Value source, Value target);

private:
  Value toLLVM(Value value);
  Value advance(Value pointer, Value elements);
  void copyRuns(unsigned runRank);

  ImplicitLocOpBuilder builder;
  const LLVMTypeConverter &types;
  Type element;
  bool isWithinOneBuffer = false;
  SmallVector<Side, 2> sides;
};
} // namespace

/// Casts `value` to its LLVM type. The conversion to LLVM later adds the
/// opposite cast, and the pair folds away.
Value CopyExpander::toLLVM(Value value) {
  return UnrealizedConversionCastOp::create(
             builder, types.convertType(value.getType()), value)
      .getResult(0);
}

Value CopyExpander::advance(Value pointer, Value elements) {
  return LLVM::GEPOp::create(builder, pointer.getType(), element, pointer,
                             ValueRange(toLLVM(elements)));
}

/// Loops over all dimensions but the last `runRank`, which make up a run.
void CopyExpander::copyRuns(unsigned runRank) {
  Location loc = builder.getLoc();
  ValueRange sizes = sides[kSource].metadata.getSizes();
  Value zero = createIndex(builder, loc, 0), one = createIndex(builder, loc, 1);
  Value length = one;
  for (Value size : sizes.take_back(runRank))
    length = builder.createOrFold<arith::MulIOp>(length, size);
  // The size of a run in bytes is the address of element `length` from null.
  Value null = LLVM::ZeroOp::create(
      builder, LLVM::LLVMPointerType::get(builder.getContext()));
  Value bytes = LLVM::PtrToIntOp::create(builder, types.getIndexType(),
                                         advance(null, length));

  OpBuilder::InsertionGuard guard(builder);
  std::array<Value, 2> offsets = {sides[kSource].metadata.getOffset(),
                                  sides[kTarget].metadata.getOffset()};
  for (auto [dim, size] : llvm::enumerate(sizes.drop_back(runRank))) {
    auto loop = scf::ForOp::create(builder, zero, size, one);
    builder.setInsertionPointToStart(loop.getBody());
    for (auto [offset, side] : llvm::zip_equal(offsets, sides))
      offset = arith::AddIOp::create(
          builder, offset,
          arith::MulIOp::create(builder, loop.getInductionVar(),
                                side.metadata.getStrides()[dim]));
  }
  Value from = advance(sides[kSource].pointer, offsets[kSource]);
  Value to = advance(sides[kTarget].pointer, offsets[kTarget]);
  if (isWithinOneBuffer)
    LLVM::MemmoveOp::create(builder, to, from, bytes, /*isVolatile=*/false);
  else
    LLVM::MemcpyOp::create(builder, to, from, bytes, /*isVolatile=*/false);
}

void CopyExpander::expand(Value source, Value target) {
  auto type = cast<MemRefType>(source.getType());
  element = types.convertType(type.getElementType());
  // Earlier passes have turned each view into a cast of a base buffer.
  auto getBase = [](Value buffer) {
    return skipViews(
        buffer,
        llvm::IsaPred<ViewLikeOpInterface, memref::ExtractStridedMetadataOp>);
  };
  isWithinOneBuffer = getBase(source) == getBase(target);
  int64_t runRank = type.getRank();
  for (Value buffer : {source, target}) {
    sides.push_back(
        {MemRefDescriptor(toLLVM(buffer)).alignedPtr(builder, builder.getLoc()),
         memref::ExtractStridedMetadataOp::create(builder, buffer)});
    runRank = std::min(
        runRank,
        cast<MemRefType>(buffer.getType()).getNumContiguousTrailingDims());
  }
  if (runRank || !type.getRank())
    return copyRuns(runRank);

  Value one = createIndex(builder, builder.getLoc(), 1);
  auto hasDenseRows = [&](Side side) {
    return arith::CmpIOp::create(builder, arith::CmpIPredicate::eq,
                                 side.metadata.getStrides().back(), one);
  };
  Value sourceIsDense = hasDenseRows(sides[kSource]);
  auto branch =
      scf::IfOp::create(builder,
                        arith::AndIOp::create(builder, sourceIsDense,
                                              hasDenseRows(sides[kTarget])),
                        /*withElseRegion=*/true);
  builder.setInsertionPointToStart(branch.thenBlock());
  copyRuns(1);
  builder.setInsertionPointToStart(branch.elseBlock());
  copyRuns(0);
}

/// Returns whether the stock lowering copies a `type` with one `memcpy`.
static bool isDenseForStock(Type type) {
  auto ranked = dyn_cast<MemRefType>(type);
  return ranked && (ranked.getLayout().isIdentity() ||
                    (ranked.hasStaticShape() && ranked.getNumElements() > 0 &&
                     memref::isStaticShapeAndContiguousRowMajor(ranked)));
}

/// Returns the rank of `buffer`, or of what it is a cast of.
static std::optional<int64_t> findRank(Value buffer) {
  if (auto cast = buffer.getDefiningOp<memref::CastOp>();
      cast && !isa<MemRefType>(buffer.getType()))
    buffer = cast.getSource();
  auto type = dyn_cast<MemRefType>(buffer.getType());
  return type ? std::optional(type.getRank()) : std::nullopt;
}

static void expandCopy(memref::CopyOp copy, const LLVMTypeConverter &types) {
  std::optional<int64_t> rank = findRank(copy.getSource());
  if (!rank)
    rank = findRank(copy.getTarget());
  // `--const-check-lowered` reports a type that has no lowering.
  if (!rank || llvm::all_of(copy->getOperandTypes(), isDenseForStock) ||
      !llvm::all_of(copy->getOperandTypes(), [&](Type type) {
        auto ranked = dyn_cast<MemRefType>(type);
        return (!ranked || ranked.isStrided()) && types.convertType(type);
      }))
    return;

  OpBuilder builder(copy);
  auto withRank = [&](Value buffer) -> Value {
    auto type = dyn_cast<UnrankedMemRefType>(buffer.getType());
    if (!type)
      return buffer;
    SmallVector<int64_t> unknown(*rank, ShapedType::kDynamic);
    auto layout = StridedLayoutAttr::get(copy.getContext(),
                                         ShapedType::kDynamic, unknown);
    return memref::CastOp::create(builder, copy.getLoc(),
                                  MemRefType::get(unknown,
                                                  type.getElementType(), layout,
                                                  type.getMemorySpace()),
                                  buffer);
  };
  Value source = withRank(copy.getSource());
  Value target = withRank(copy.getTarget());
  CopyExpander(copy, types).expand(source, target);
  copy.erase();
}

namespace {
struct ExpandCopiesPass
    : constmemref::impl::ConstExpandCopiesPassBase<ExpandCopiesPass> {
  void runOnOperation() override {
    LLVMTypeConverter types(
        &getContext(),
        LowerToLLVMOptions(&getContext(), DataLayout::closest(getOperation())));
    getOperation()->walk([&](memref::CopyOp copy) { expandCopy(copy, types); });
  }
};
} // namespace
