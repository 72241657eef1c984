//===- ExpandSPIRVAccess.cpp - Memory accesses for SPIR-V -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A shader loads one element at a time, from a buffer that is known statically:
//
//   %v = vector.load %m[%i]         =>   one memref.load for each element
//   memref.load (select %a, %b)     =>   scf.if { load %a } else { load %b }
//   memref.get_global @table        =>   a local copy of the constant
//
//===----------------------------------------------------------------------===//

#include "Backends/SPIRV/ExpandSPIRV.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

/// Beyond this, code for each element would be too long.
constexpr int64_t kMaxUnrolledElements = 1024;

static bool canUnroll(Operation *op, Type buffer, VectorType vector) {
  return isa<MemRefType>(buffer) &&
         cast<MemRefType>(buffer).getElementType() == vector.getElementType() &&
         !vector.isScalable() &&
         vector.getNumElements() <= kMaxUnrolledElements &&
         !isa<vector::MaskOp>(op->getParentOp());
}

namespace {
/// Where one element of a vector transfer lies, and whether it is accessed.
struct Element {
  SmallVector<Value> indices;
  /// Null if it always is.
  Value condition;
};
} // namespace

static Element locate(ImplicitLocOpBuilder &builder,
                      VectorTransferOpInterface op,
                      ArrayRef<int64_t> position) {
  Element element = {llvm::to_vector_of<Value>(op.getIndices()), {}};
  auto require = [&](Value condition) {
    element.condition =
        element.condition
            ? builder.createOrFold<arith::AndIOp>(element.condition, condition)
            : condition;
  };
  // A mask has the transferred dimensions, in the order of the buffer.
  SmallVector<int64_t> inMask;
  for (auto [dim, index] : llvm::enumerate(element.indices)) {
    std::optional<unsigned> along =
        op.getPermutationMap().getResultPosition(builder.getAffineDimExpr(dim));
    if (!along)
      continue;
    inMask.push_back(position[*along]);
    index = builder.createOrFold<arith::AddIOp>(
        index,
        constmemref::createIndex(builder, builder.getLoc(), position[*along]));
    if (!op.isDimInBounds(*along))
      require(builder.createOrFold<arith::CmpIOp>(
          arith::CmpIPredicate::slt, index,
          builder.createOrFold<memref::DimOp>(op.getBase(), dim)));
  }
  if (Value mask = op.getMask()) {
    inMask.resize(cast<VectorType>(mask.getType()).getRank());
    require(vector::ExtractOp::create(builder, mask, inMask));
  }
  return element;
}

static SmallVector<int64_t> getPosition(ShapedType type, int64_t linear) {
  return delinearize(linear, computeStrides(type.getShape()));
}

static LogicalResult expandRead(vector::TransferReadOp op,
                                PatternRewriter &rewriter) {
  VectorType type = op.getVectorType();
  if (!canUnroll(op, op.getBase().getType(), type))
    return failure();
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  SmallVector<Value> values;
  for (int64_t linear = 0; linear < type.getNumElements(); ++linear) {
    Element element = locate(builder, op, getPosition(type, linear));
    OpBuilder::InsertionGuard restore(builder);
    if (!element.condition) {
      values.push_back(
          memref::LoadOp::create(builder, op.getBase(), element.indices));
      continue;
    }
    auto branch =
        scf::IfOp::create(builder, type.getElementType(), element.condition,
                          /*withElseRegion=*/true);
    builder.setInsertionPointToEnd(branch.thenBlock());
    Value value =
        memref::LoadOp::create(builder, op.getBase(), element.indices);
    scf::YieldOp::create(builder, value);
    builder.setInsertionPointToEnd(branch.elseBlock());
    scf::YieldOp::create(builder, op.getPadding());
    values.push_back(branch.getResult(0));
  }
  rewriter.replaceOpWithNewOp<vector::FromElementsOp>(op, type, values);
  return success();
}

static LogicalResult expandWrite(vector::TransferWriteOp op,
                                 PatternRewriter &rewriter) {
  VectorType type = op.getVectorType();
  if (!canUnroll(op, op.getBase().getType(), type))
    return failure();
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  for (int64_t linear = 0; linear < type.getNumElements(); ++linear) {
    SmallVector<int64_t> position = getPosition(type, linear);
    Element element = locate(builder, op, position);
    Value value = vector::ExtractOp::create(builder, op.getVector(), position);
    OpBuilder::InsertionGuard restore(builder);
    if (element.condition)
      builder.setInsertionPointToStart(
          scf::IfOp::create(builder, element.condition,
                            /*withElseRegion=*/false)
              .thenBlock());
    memref::StoreOp::create(builder, value, op.getBase(), element.indices);
  }
  rewriter.eraseOp(op);
  return success();
}

static LogicalResult expandLoad(vector::LoadOp op, PatternRewriter &rewriter) {
  VectorType type = op.getVectorType();
  if (!canUnroll(op, op.getMemRefType(), type) ||
      type.getRank() > op.getMemRefType().getRank())
    return failure();
  SmallVector<bool> inBounds(type.getRank(), true);
  rewriter.replaceOpWithNewOp<vector::TransferReadOp>(
      op, type, op.getBase(), op.getIndices(), /*padding=*/std::nullopt,
      ArrayRef(inBounds));
  return success();
}

static LogicalResult expandStore(vector::StoreOp op,
                                 PatternRewriter &rewriter) {
  VectorType type = op.getVectorType();
  if (!canUnroll(op, op.getMemRefType(), type) ||
      type.getRank() > op.getMemRefType().getRank())
    return failure();
  SmallVector<bool> inBounds(type.getRank(), true);
  rewriter.replaceOpWithNewOp<vector::TransferWriteOp>(
      op, op.getValueToStore(), op.getBase(), op.getIndices(),
      ArrayRef(inBounds));
  return success();
}

/// Chooses between two accesses in place of two buffers.
template <typename AccessOp>
static LogicalResult expandSelected(AccessOp op, PatternRewriter &rewriter) {
  auto select = op.getMemref().template getDefiningOp<arith::SelectOp>();
  if (!select)
    return failure();
  auto accessing = [&](Value buffer) {
    return [&, buffer](OpBuilder &builder, Location loc) {
      auto copy = cast<AccessOp>(builder.clone(*op));
      copy.getMemrefMutable().assign(buffer);
      scf::YieldOp::create(builder, loc, copy->getResults());
    };
  };
  rewriter.replaceOpWithNewOp<scf::IfOp>(op, select.getCondition(),
                                         accessing(select.getTrueValue()),
                                         accessing(select.getFalseValue()));
  return success();
}

template <typename HintOp>
static LogicalResult dropHint(HintOp op, PatternRewriter &rewriter) {
  rewriter.replaceOp(op, op->getOperands());
  return success();
}

/// Gives the function its own copy of a constant table, since nothing would
/// bind a buffer to it.
static LogicalResult expandConstant(memref::GetGlobalOp op,
                                    PatternRewriter &rewriter) {
  auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
      op, op.getNameAttr());
  auto values =
      dyn_cast_or_null<DenseElementsAttr>(global.getConstantInitValue());
  MemRefType type = op.getType();
  if (!values || values.size() > kMaxUnrolledElements ||
      !type.getElementType().isIntOrIndexOrFloat() ||
      !llvm::all_of(op->getUsers(), llvm::IsaPred<memref::LoadOp>))
    return failure();
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  MemRefType local = MemRefType::Builder(type).setMemorySpace(
      builder.getAttr<spirv::StorageClassAttr>(spirv::StorageClass::Function));
  Value table = memref::AllocaOp::create(builder, local);
  int64_t linear = 0;
  for (Attribute value : values.getValues<Attribute>()) {
    SmallVector<Value> indices;
    for (int64_t index : getPosition(type, linear++))
      indices.push_back(
          constmemref::createIndex(builder, builder.getLoc(), index));
    Value element = arith::ConstantOp::create(builder, cast<TypedAttr>(value));
    memref::StoreOp::create(builder, element, table, indices);
  }
  rewriter.replaceOp(op, table);
  return success();
}

void constmemref::populateAccessExpansionPatterns(RewritePatternSet &patterns) {
  // Views fold into single elements more often than into vectors.
  constexpr unsigned kBeforeFolding = 2;
  patterns.add(expandRead, kBeforeFolding)
      .add(expandWrite, kBeforeFolding)
      .add(expandLoad, kBeforeFolding)
      .add(expandStore, kBeforeFolding)
      .add(expandSelected<memref::LoadOp>)
      .add(expandSelected<memref::StoreOp>)
      .add(expandSelected<memref::AtomicRMWOp>)
      .add(dropHint<memref::AssumeAlignmentOp>)
      .add(dropHint<constmemref::DistinctObjectsOp>)
      .add(expandConstant);
  memref::populateFoldMemRefAliasOpPatterns(patterns);
}
