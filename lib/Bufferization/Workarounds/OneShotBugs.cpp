//===- OneShotBugs.cpp - Around One-Shot Bufferize ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Workarounds/Workarounds.h"

#include "Bufferization/ArgumentClaims.h"
#include "Bufferization/Copies/BufferGraph.h"
#include "Bufferization/Scaffold.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::constmemref;

SetVector<Operation *>
constmemref::findScopesToKeepFromAnalysis(Operation *module) {
  SetVector<Operation *> scopes;
  walkModule(module, [&](Operation *op) {
    if (isa<scaffold::UpdateOp>(op) ||
        (op->getNumSuccessors() &&
         llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>)))
      scopes.insert(op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>());
  });
  return scopes;
}

LogicalResult
constmemref::lowerPacking(Operation *module,
                          const bufferization::BufferizationOptions &options) {
  SmallVector<Operation *> ops;
  walkModule(module, [&](Operation *op) {
    if (isa<linalg::PackOp, linalg::UnPackOp>(op) && options.isOpAllowed(op) &&
        bufferization::hasTensorSemantics(op) && !options.allowUnknownOps &&
        !isa<bufferization::BufferizableOpInterface>(op))
      ops.push_back(op);
  });
  IRRewriter rewriter(module);
  auto lower = [&](Operation *op) -> LogicalResult {
    if (auto pack = dyn_cast<linalg::PackOp>(op))
      return linalg::lowerPack(rewriter, pack,
                               /*lowerPadLikeWithInsertSlice=*/false);
    auto unpack = cast<linalg::UnPackOp>(op);
    if (ShapedType::isDynamicShape(unpack.getStaticInnerTiles()))
      return failure();
    return linalg::lowerUnPack(rewriter, unpack,
                               /*lowerUnpadLikeWithExtractSlice=*/false);
  };
  for (Operation *op : ops)
    if (failed(lower(op)))
      return op->emitOpError(
          "cannot be bufferized with a dynamic tile size; make the size a "
          "constant, and run '--canonicalize' first");
  return success();
}

void constmemref::keepShapesOfCallResults(
    Operation *module, const bufferization::BufferizationOptions &options) {
  module->walk([&](func::CallOp call) {
    OpBuilder builder(call);
    builder.setInsertionPointAfter(call);
    for (Value result : call.getResults()) {
      if (!isa<RankedTensorType>(result.getType()) ||
          !options.isOpAllowed(call))
        continue;
      auto cast = tensor::CastOp::create(builder, call.getLoc(),
                                         result.getType(), result);
      if (options.isOpAllowed(cast))
        result.replaceAllUsesExcept(cast, cast);
      else
        cast.erase();
    }
  });
}

void constmemref::dropWritableAttributes(Operation *module) {
  constexpr StringLiteral kName =
      bufferization::BufferizationDialect::kWritableAttrName;
  ArgumentAttributes attributes;
  for (auto function : module->getRegion(0).getOps<func::FuncOp>())
    for (BlockArgument argument : function.getArguments())
      if (function.getArgAttr(argument.getArgNumber(), kName))
        attributes[{function, argument.getArgNumber()}].erase(kName);
  attributes.apply();
}

LogicalResult
constmemref::mergeYields(Operation *module,
                         const bufferization::BufferizationOptions &options) {
  SmallVector<scf::ExecuteRegionOp> ops;
  walkModule(module, [&](Operation *op) {
    if (isa<scf::ExecuteRegionOp>(op) && options.isOpAllowed(op))
      ops.push_back(cast<scf::ExecuteRegionOp>(op));
  });
  for (scf::ExecuteRegionOp op : ops) {
    Region &region = op.getRegion();
    auto yields = llvm::to_vector(region.getOps<scf::YieldOp>());
    if (yields.empty())
      return op.emitOpError("cannot be bufferized without an 'scf.yield'");
    if (yields.size() == 1)
      continue;
    OpBuilder builder(op);
    Block *exit = builder.createBlock(
        &region, region.end(), op.getResultTypes(),
        SmallVector<Location>(op.getNumResults(), op.getLoc()));
    scf::YieldOp::create(builder, op.getLoc(), exit->getArguments());
    for (scf::YieldOp yield : yields) {
      builder.setInsertionPoint(yield);
      cf::BranchOp::create(builder, yield.getLoc(), exit, yield.getResults());
      yield.erase();
    }
  }
  return success();
}

void constmemref::makeGlobalsForConstants(
    Operation *module, const bufferization::BufferizationOptions &options) {
  SmallVector<arith::ConstantOp> constants;
  if (!isa<ModuleOp>(module))
    walkModule(module, [&](Operation *op) {
      auto constant = dyn_cast<arith::ConstantOp>(op);
      if (constant && isa<RankedTensorType>(constant.getType()) &&
          options.isOpAllowed(op))
        constants.push_back(constant);
    });
  if (constants.empty())
    return;
  SymbolTable symbols(module);
  for (arith::ConstantOp constant : constants) {
    auto tensor = cast<RankedTensorType>(constant.getType());
    std::optional<Attribute> space = options.defaultMemorySpaceFn(tensor);
    if (!space || !MemRefType::isValidElementType(tensor.getElementType()))
      continue;
    auto type = MemRefType::get(tensor.getShape(), tensor.getElementType(),
                                AffineMap(), *space);
    Location loc = constant.getLoc();
    OpBuilder builder(module->getContext());
    auto global = memref::GlobalOp::create(
        builder, loc, "__constant", builder.getStringAttr("private"), type,
        constant.getValue(), /*constant=*/true,
        options.bufferAlignment
            ? builder.getI64IntegerAttr(options.bufferAlignment)
            : nullptr);
    StringAttr name =
        symbols.insert(global, module->getRegion(0).front().begin());
    builder.setInsertionPoint(constant);
    Value memory = memref::GetGlobalOp::create(builder, loc, type, name);
    constant->replaceAllUsesWith(bufferization::ToTensorOp::create(
        builder, loc, tensor, memory, /*restrict=*/true));
    constant.erase();
  }
}

void constmemref::adaptRecursiveCalls(Operation *module) {
  SymbolTableCollection symbolTables;
  module->walk([&](func::CallOp call) {
    auto callee = symbolTables.lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    OpBuilder builder(call);
    builder.setInsertionPointAfter(call);
    for (auto [result, type] :
         llvm::zip_equal(call.getResults(), callee.getResultTypes())) {
      Type general = result.getType();
      if (general == type)
        continue;
      result.setType(type);
      auto cast =
          memref::CastOp::create(builder, call.getLoc(), general, result);
      result.replaceAllUsesExcept(cast, cast);
    }
  });
}

FailureOr<Value> constmemref::allocateForLayout(
    OpBuilder &builder, Location loc, MemRefType type, ValueRange sizes,
    const bufferization::BufferizationOptions &options) {
  MemRefType dense = MemRefType::Builder(type).setLayout({});
  if (!type.getLayout().getAffineMap().getNumSymbols() ||
      !memref::CastOp::areCastCompatible(dense, type))
    return options.createAlloc(builder, loc, type, sizes);
  FailureOr<Value> buffer = options.createAlloc(builder, loc, dense, sizes);
  if (failed(buffer))
    return failure();
  return Value(memref::CastOp::create(builder, loc, type, *buffer));
}

void constmemref::eraseNeedlessLayoutCopies(ArrayRef<memref::CopyOp> copies) {
  for (memref::CopyOp copy : copies) {
    auto cast = copy.getSource().getDefiningOp<memref::CastOp>();
    auto alloc = copy.getTarget().getDefiningOp<memref::AllocOp>();
    if (!cast || !alloc || cast.getSource().getType() != alloc.getType())
      continue;
    copy.erase();
    alloc.replaceAllUsesWith(cast.getSource());
    alloc.erase();
  }
}

void constmemref::eraseSelfCopies(Operation *module) {
  module->walk([](memref::CopyOp copy) {
    auto source = copy.getSource().getDefiningOp<memref::SubViewOp>();
    auto target = copy.getTarget().getDefiningOp<memref::SubViewOp>();
    if (copy.getSource() != copy.getTarget() &&
        !(source && target &&
          OperationEquivalence::isEquivalentTo(
              source, target, OperationEquivalence::IgnoreLocations)))
      return;
    copy.erase();
    if (target && target.use_empty())
      target.erase();
  });
}
