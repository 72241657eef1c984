//===- BarePointers.cpp - One pointer that serves for both ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backends/LLVM/BarePointers.h"

#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;

/// The casts meet those of the conversion, and go with them.
static void returnAlignedPointers(func::ReturnOp op,
                                  const LLVMTypeConverter &types) {
  OpBuilder builder(op);
  Location loc = op.getLoc();
  for (OpOperand &operand : op->getOpOperands()) {
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    Type lowered = type ? types.convertType(type) : Type();
    if (!lowered)
      continue;
    MemRefDescriptor descriptor(
        UnrealizedConversionCastOp::create(builder, loc, lowered, operand.get())
            .getResult(0));
    descriptor.setAllocatedPtr(builder, loc,
                               descriptor.alignedPtr(builder, loc));
    operand.set(UnrealizedConversionCastOp::create(builder, loc, type,
                                                   Value(descriptor))
                    .getResult(0));
  }
}

LogicalResult constmemref::prepareBarePointers(Operation *root,
                                               bool allAreBare) {
  SmallVector<func::FuncOp> bare;
  SmallVector<Operation *> shifted;
  bool mayFreeArgument = false;
  root->walk([&](Operation *op) {
    if (auto free = dyn_cast<memref::DeallocOp>(op))
      mayFreeArgument |= !free.getMemref().getDefiningOp<memref::AllocOp>();
    if (auto function = dyn_cast<func::FuncOp>(op);
        function && (allAreBare || op->hasAttr("llvm.bareptr")))
      bare.push_back(function);
    if (auto alloc = dyn_cast<memref::AllocOp>(op);
        alloc &&
        (alloc.getAlignment() ||
         !alloc.getType().getElementType().isSignlessIntOrIndexOrFloat()))
      shifted.push_back(op);
  });
  // Otherwise each buffer is freed through the descriptor that it was made
  // with.
  auto returnsMemRef = [](func::FuncOp function) {
    return llvm::any_of(function.getResultTypes(), llvm::IsaPred<MemRefType>);
  };
  if (bare.empty() || (!mayFreeArgument && llvm::none_of(bare, returnsMemRef)))
    return success();

  MLIRContext *context = root->getContext();
  LowerToLLVMOptions options(context, DataLayout::closest(root));
  options.allocLowering = LowerToLLVMOptions::AllocLowering::AlignedAlloc;
  LLVMTypeConverter types(context, options);
  for (func::FuncOp function : bare)
    function.walk([&](func::ReturnOp op) { returnAlignedPointers(op, types); });

  RewritePatternSet patterns(context);
  populateFinalizeMemRefToLLVMConversionPatterns(types, patterns);
  return applyPartialConversion(shifted, LLVMConversionTarget(*context),
                                std::move(patterns));
}
