//===- BarePointers.cpp - One pointer that serves for both ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backends/LLVM/BarePointers.h"

#include "Analysis/Flow/Queries.h"
#include "IR/Access/Views.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;

/// A `memref.view` moves the aligned pointer, and then one pointer cannot serve
/// for both. Reports each return of such a view whose memory may be freed.
static LogicalResult checkReturnedViews(Operation *root,
                                        ArrayRef<func::FuncOp> bare,
                                        bool mayFreeArgument) {
  SmallVector<Value> views;
  root->walk([&](memref::ViewOp view) {
    Value source = constmemref::skipViewLikeOps(view);
    bool isNeverFreed = source.getDefiningOp<memref::GetGlobalOp>() ||
                        (isa<BlockArgument>(source) && !mayFreeArgument);
    if (!isNeverFreed && !matchPattern(view.getByteShift(), m_Zero()))
      views.push_back(view);
  });
  if (views.empty())
    return success();
  constmemref::FlowAnalysis flow(root);
  SetVector<Value> moved =
      findDerivedValues(flow, views, constmemref::Reach::Program).references;
  bool isValid = true;
  for (func::FuncOp function : bare)
    function.walk([&](func::ReturnOp op) {
      if (llvm::none_of(op.getOperands(), [&](Value value) {
            return isa<MemRefType>(value.getType()) && moved.contains(value);
          }))
        return;
      isValid = false;
      emitError(op.getLoc())
          << "cannot return a 'memref.view' as a bare pointer, since "
             "its allocation could not be freed; return a copy";
    });
  return success(isValid);
}

/// Overwrites the allocated pointer of each returned memref with the aligned
/// one. The casts cancel against those of the later conversion.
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

FailureOr<bool> constmemref::prepareBarePointers(Operation *root,
                                                 bool allAreBare) {
  SmallVector<func::FuncOp> bare;
  bool mayFreeArgument = false;
  root->walk([&](Operation *op) {
    if (auto free = dyn_cast<memref::DeallocOp>(op))
      mayFreeArgument |= !free.getMemref().getDefiningOp<memref::AllocOp>();
    if (auto function = dyn_cast<func::FuncOp>(op);
        function && (allAreBare || op->hasAttr("llvm.bareptr")))
      bare.push_back(function);
  });
  // There is nothing to do unless a buffer may be returned or freed through a
  // bare pointer.
  auto returnsMemRef = [](func::FuncOp function) {
    return llvm::any_of(function.getResultTypes(), llvm::IsaPred<MemRefType>);
  };
  if (bare.empty() || (!mayFreeArgument && llvm::none_of(bare, returnsMemRef)))
    return false;

  if (failed(checkReturnedViews(root, bare, mayFreeArgument)))
    return failure();

  MLIRContext *context = root->getContext();
  LowerToLLVMOptions options(context, DataLayout::closest(root));
  LLVMTypeConverter types(context, options);
  for (func::FuncOp function : bare)
    function.walk([&](func::ReturnOp op) { returnAlignedPointers(op, types); });
  return true;
}
