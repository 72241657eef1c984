//===- Addresses.cpp - Are two memrefs one allocation? --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Deallocation/Addresses.h"

#include "IR/Access/Views.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

static constexpr StringLiteral kAddressAttrName = "const_scaffold.address";

Value constmemref::buildIsSameAllocation(OpBuilder &builder, Location loc,
                                         Value first, Value second) {
  auto getAddress = [&](Value memref) -> Value {
    // Some views move the address.
    memref = skipViewLikeOps(memref);
    auto address =
        memref::ExtractAlignedPointerAsIndexOp::create(builder, loc, memref);
    address->setAttr(kAddressAttrName, builder.getUnitAttr());
    return address;
  };
  Value firstAddress = getAddress(first);
  return arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::eq,
                               firstAddress, getAddress(second));
}

bool constmemref::needsAllocatedPointers(ModuleOp module) {
  SetVector<Operation *> views;
  module.walk([&](memref::ViewOp view) { views.insert(view); });
  for (size_t i = 0; i < views.size(); ++i) {
    for (Operation *user : views[i]->getResult(0).getUsers()) {
      if (isa<ViewLikeOpInterface>(user))
        views.insert(user);
      else if (user->hasTrait<OpTrait::IsTerminator>() ||
               isa<RegionBranchOpInterface>(user) ||
               llvm::any_of(user->getResultTypes(),
                            llvm::IsaPred<BaseMemRefType, ConstMemRefType>))
        return true;
    }
  }
  return false;
}

/// Returns null if `buffer` has no descriptor in the `llvm` dialect.
static Value buildAllocatedAddress(OpBuilder &builder, Location loc,
                                   Value buffer) {
  if (auto unranked = dyn_cast<UnrankedMemRefType>(buffer.getType()))
    buffer = memref::ReinterpretCastOp::create(
        builder, loc,
        MemRefType::get({}, unranked.getElementType(), AffineMap(),
                        unranked.getMemorySpace()),
        buffer, /*offset=*/0, ArrayRef<int64_t>(), ArrayRef<int64_t>());
  if (!cast<MemRefType>(buffer.getType()).isStrided())
    return {};
  Type type =
      LLVMTypeConverter(builder.getContext()).convertType(buffer.getType());
  if (!type)
    return {};
  auto descriptor =
      UnrealizedConversionCastOp::create(builder, loc, type, buffer);
  descriptor->setAttr(ConstDialect::kAllowAttrName,
                      builder.getStringAttr("its address is only compared"));
  Value pointer =
      MemRefDescriptor(descriptor.getResult(0)).allocatedPtr(builder, loc);
  Value address =
      LLVM::PtrToIntOp::create(builder, loc, builder.getI64Type(), pointer);
  return arith::IndexCastOp::create(builder, loc, builder.getIndexType(),
                                    address);
}

LogicalResult constmemref::resolveAddresses(Operation *function,
                                            bool useAllocatedPointers) {
  WalkResult result =
      function->walk([&](memref::ExtractAlignedPointerAsIndexOp op) {
        if (!op->removeAttr(kAddressAttrName) || !useAllocatedPointers)
          return WalkResult::advance();
        OpBuilder builder(op);
        Value address =
            buildAllocatedAddress(builder, op.getLoc(), op.getSource());
        if (!address) {
          emitError(op.getLoc())
              << "cannot tell whether a 'memref.view' is part of "
              << op.getSource().getType();
          return WalkResult::interrupt();
        }
        op.replaceAllUsesWith(address);
        op.erase();
        return WalkResult::advance();
      });
  return failure(result.wasInterrupted());
}
