//===- PrepareLLVM.cpp - Before the conversion to LLVM --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Rewrites the ops that the stock conversion gets wrong or leaves behind:
//
//   memref.dealloc in another memory space    =>   a cast, then the free
//   vector.load of several rows               =>   one load for each row
//   an atomic that LLVM lacks                 =>   a compare-and-swap loop
//   memref.alloc {alignment = 64}             =>   aligned_alloc
//
// test/Backends/LLVM/workarounds.test shows each bug on stock MLIR.
//
//===----------------------------------------------------------------------===//

#include "Backends/LLVM/BarePointers.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "Support/MLIRVersion.h"
#include "mlir/Analysis/DataLayoutAnalysis.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTPREPARELLVMPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;

/// The lowering of `memref.alloc` casts what `malloc` returns, but that of
/// `memref.dealloc` does not cast it back.
static LogicalResult castFreed(memref::DeallocOp op,
                               PatternRewriter &rewriter) {
  auto type = dyn_cast<MemRefType>(op.getMemref().getType());
  if (!type || !type.getMemorySpace())
    return failure();
  MemRefType generic = MemRefType::Builder(type).setMemorySpace({});
  Value cast = memref::MemorySpaceCastOp::create(rewriter, op.getLoc(), generic,
                                                 op.getMemref());
  rewriter.modifyOpInPlace(op, [&] { op.getMemrefMutable().assign(cast); });
  return success();
}

/// Calls `visit` with the type, position and indices of each row of the vector
/// that `op` loads or stores. Fails if LLVM takes the vector whole, or cannot.
template <typename AccessOp>
static LogicalResult forEachRow(
    AccessOp op, OpBuilder &builder,
    function_ref<void(VectorType, ArrayRef<int64_t>, ValueRange)> visit) {
  VectorType type = op.getVectorType();
  if (type.getRank() < 2 || type.getRank() > op.getMemRefType().getRank() ||
      type.isScalable() || isa<VectorType>(op.getMemRefType().getElementType()))
    return failure();
  auto row = VectorType::get(type.getShape().back(), type.getElementType());
  SmallVector<int64_t> strides = computeStrides(type.getShape().drop_back());
  for (int64_t n = 0; n < type.getNumElements() / row.getNumElements(); ++n) {
    SmallVector<int64_t> position = delinearize(n, strides);
    SmallVector<Value> indices(op.getIndices());
    for (auto [index, step] : llvm::zip(
             MutableArrayRef(indices).take_back(type.getRank()), position))
      index = arith::AddIOp::create(
          builder, op.getLoc(), index,
          constmemref::createIndex(builder, op.getLoc(), step));
    visit(row, position, indices);
  }
  return success();
}

static LogicalResult splitLoad(vector::LoadOp op, PatternRewriter &rewriter) {
  Location loc = op.getLoc();
  Value result;
  auto load = [&](VectorType type, ArrayRef<int64_t> position,
                  ValueRange indices) {
    if (!result)
      result = ub::PoisonOp::create(rewriter, loc, op.getType());
    Value row =
        vector::LoadOp::create(rewriter, loc, type, op.getBase(), indices);
    result = vector::InsertOp::create(rewriter, loc, row, result, position);
  };
  if (failed(forEachRow(op, rewriter, load)))
    return failure();
  rewriter.replaceOp(op, result);
  return success();
}

static LogicalResult splitStore(vector::StoreOp op, PatternRewriter &rewriter) {
  auto store = [&](VectorType, ArrayRef<int64_t> position, ValueRange indices) {
    Value row = vector::ExtractOp::create(rewriter, op.getLoc(),
                                          op.getValueToStore(), position);
    vector::StoreOp::create(rewriter, op.getLoc(), row, op.getBase(), indices);
  };
  if (failed(forEachRow(op, rewriter, store)))
    return failure();
  rewriter.eraseOp(op);
  return success();
}

/// Replaces an atomic op on a scalar by a loop on integers, which alone LLVM
/// compares and swaps. `update` builds the new value from the old.
template <typename AtomicOp>
static LogicalResult swapBits(AtomicOp op, PatternRewriter &rewriter,
                              function_ref<Value(Value)> update) {
  Type type = op.getType();
  if (!type.isIntOrFloat())
    return failure();
  Location loc = op.getLoc();
  Type bits = rewriter.getIntegerType(type.getIntOrFloatBitWidth());
  // Both memrefs lower to the same descriptor, so the cast goes away.
  Type words = op.getMemref().getType().clone(bits);
  Value buffer =
      UnrealizedConversionCastOp::create(rewriter, loc, words, op.getMemref())
          .getResult(0);
  auto loop = memref::GenericAtomicRMWOp::create(rewriter, loc, buffer,
                                                 op.getIndices());
  rewriter.setInsertionPointToEnd(&loop.getRegion().front());
  Value next = update(
      arith::BitcastOp::create(rewriter, loc, type, loop.getCurrentValue()));
  memref::AtomicYieldOp::create(
      rewriter, loc, arith::BitcastOp::create(rewriter, loc, bits, next));
  rewriter.setInsertionPoint(op);
  rewriter.replaceOpWithNewOp<arith::BitcastOp>(op, type, loop);
  return success();
}

/// LLVM has no atomic multiplication.
static LogicalResult expandAtomicProduct(memref::AtomicRMWOp op,
                                         PatternRewriter &rewriter) {
  if (op.getKind() != arith::AtomicRMWKind::mulf &&
      op.getKind() != arith::AtomicRMWKind::muli)
    return failure();
  return swapBits(op, rewriter, [&](Value old) {
    return arith::getReductionOp(op.getKind(), rewriter, op.getLoc(), old,
                                 op.getValue());
  });
}

static LogicalResult expandFloatAtomic(memref::GenericAtomicRMWOp op,
                                       PatternRewriter &rewriter) {
  if (!isa<FloatType>(op.getType()) || !op.getRegion().hasOneBlock())
    return failure();
  return swapBits(op, rewriter, [&](Value old) {
    Block &body = op.getRegion().front();
    IRMapping mapping;
    mapping.map(op.getCurrentValue(), old);
    for (Operation &inner : body.without_terminator())
      rewriter.clone(inner, mapping);
    return mapping.lookupOrDefault(body.getTerminator()->getOperand(0));
  });
}

/// Lowers each `memref.alloc` that needs alignment to `aligned_alloc`. The
/// stock lowering rounds up `malloc`'s result as an integer, after which LLVM
/// no longer knows that the buffer is new. Stock's `use-aligned-alloc` would
/// also convert the allocations that need no alignment.
static LogicalResult convertAlignedAllocations(Operation *root,
                                               bool isRequired) {
  SymbolTableCollection symbols;
  auto name = StringAttr::get(root->getContext(), "aligned_alloc");
  SmallVector<Operation *> allocations;
  root->walk([&](memref::AllocOp alloc) {
    if (!alloc.getAlignment() &&
        alloc.getType().getElementType().isSignlessIntOrIndexOrFloat())
      return;
    // Beside a `func.func` of that name, the conversion would call another
    // name.
    Operation *declared = symbols.lookupNearestSymbolFrom(alloc, name);
    if (declared && !isa<LLVM::LLVMFuncOp>(declared) && !isRequired)
      return;
    // Some C libraries refuse an alignment below that of a pointer.
    if (alloc.getAlignment())
      alloc.setAlignment(std::max<uint64_t>(*alloc.getAlignment(), 8));
    allocations.push_back(alloc);
  });
  MLIRContext *context = root->getContext();
  LowerToLLVMOptions options(context, DataLayout::closest(root));
  options.allocLowering = LowerToLLVMOptions::AllocLowering::AlignedAlloc;
  DataLayoutAnalysis layouts(root);
  LLVMTypeConverter types(context, options, &layouts);
  RewritePatternSet patterns(context);
  populateFinalizeMemRefToLLVMConversionPatterns(types, patterns, &symbols);
  return applyPartialConversion(allocations, LLVMConversionTarget(*context),
                                std::move(patterns));
}

/// The passes for these dialects ignore the data layout's width of `index`,
/// which those for `func` and `memref` heed.
static LogicalResult convertWithIndexWidth(Operation *root) {
  MLIRContext *context = root->getContext();
  LowerToLLVMOptions options(context, DataLayout::closest(root));
  if (options.getIndexBitwidth() ==
      LowerToLLVMOptions(context).getIndexBitwidth())
    return success();
  LLVMTypeConverter types(context, options);
  RewritePatternSet patterns(context);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(types, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
  index::populateIndexToLLVMConversionPatterns(types, patterns);
  ub::populateUBToLLVMConversionPatterns(types, patterns);
  vector::populateVectorTransferLoweringPatterns(patterns,
                                                 /*maxTransferRank=*/1);
  populateVectorToLLVMConversionPatterns(types, patterns);
  return applyPartialConversion(root, LLVMConversionTarget(*context),
                                std::move(patterns));
}

namespace {
struct PrepareLLVMPass
    : constmemref::impl::ConstPrepareLLVMPassBase<PrepareLLVMPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<LLVM::LLVMDialect, arith::ArithDialect, ub::UBDialect>();
  }

  void runOnOperation() override {
    SmallVector<Operation *> ops;
    getOperation()->walk([&](Operation *op) {
      if (isa<memref::AtomicRMWOp, memref::DeallocOp,
              memref::GenericAtomicRMWOp, vector::LoadOp, vector::ScanOp,
              vector::StoreOp>(op))
        ops.push_back(op);
    });
    RewritePatternSet patterns(&getContext());
    patterns.add(castFreed)
        .add(splitLoad)
        .add(splitStore)
        .add(expandAtomicProduct)
        .add(expandFloatAtomic);
    vector::populateVectorScanLoweringPatterns(patterns);
    // `--const-check-lowered` reports an op that stays.
    (void)applyOpPatternsGreedily(
        ops, std::move(patterns),
        GreedyRewriteConfig().enableFolding(false).setStrictness(
            GreedyRewriteStrictness::ExistingOps));
    FailureOr<bool> needsAlignedAlloc =
        constmemref::prepareBarePointers(getOperation(), barePointers);
    if (failed(needsAlignedAlloc) ||
        ((alignedAlloc || *needsAlignedAlloc) &&
         failed(
             convertAlignedAllocations(getOperation(), *needsAlignedAlloc))) ||
        failed(convertWithIndexWidth(getOperation())))
      signalPassFailure();
  }
};
} // namespace
