//===- LowerDeallocs.cpp - From ownership to frees ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   bufferization.dealloc (%a) if (%owned) retain (%b)
//     =>
//   scf.if (%owned and address(%a) != address(%b)) { memref.dealloc %a }
//
// The addresses are compared only if the two may come from one allocation.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Deallocation/LowerDeallocs.h"

#include "Bufferization/Deallocation/OwnedBuffer.h"
#include "IR/Access/Views.h"
#include "Support/MLIRVersion.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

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

bool constmemref::hidesMovedAddress(ModuleOp module) {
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
                                            bool allocated) {
  WalkResult result =
      function->walk([&](memref::ExtractAlignedPointerAsIndexOp op) {
        if (!op->removeAttr(kAddressAttrName) || !allocated)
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

static void lowerDealloc(bufferization::DeallocOp op,
                         const BufferGraph &graph) {
  OpBuilder builder(op);
  Location loc = op.getLoc();
  Value no = createFlag(builder, loc, false);
  Value yes = createFlag(builder, loc, true);
  auto both = [&](Value lhs, Value rhs) {
    return builder.createOrFold<arith::AndIOp>(loc, lhs, rhs);
  };
  auto either = [&](Value lhs, Value rhs) {
    return builder.createOrFold<arith::OrIOp>(loc, lhs, rhs);
  };

  SmallVector<OwnedBuffer, 0> retained;
  for (Value value : op.getRetained())
    retained.emplace_back(value, graph);
  SmallVector<Value> stillOwned(retained.size(), no);

  // A buffer is freed unless it is retained, or was freed under another name.
  SmallVector<std::pair<OwnedBuffer, Value>, 0> earlier;
  SmallVector<Value> frees;
  for (auto [value, owned] : llvm::zip(op.getMemrefs(), op.getConditions())) {
    if (matchPattern(owned, m_Zero()))
      continue;
    OwnedBuffer buffer(value, graph);
    if (buffer.allocators.empty())
      continue;
    Value spared = no;
    for (auto [other, result] : llvm::zip_equal(retained, stillOwned)) {
      if (!buffer.mayAlias(other))
        continue;
      Value same = buffer.buildIsSame(builder, loc, other);
      result = either(result, both(same, owned));
      spared = either(spared, same);
    }
    for (auto &[other, otherOwned] : earlier)
      if (buffer.mayAlias(other))
        spared = either(
            spared, both(buffer.buildIsSame(builder, loc, other), otherOwned));
    frees.push_back(
        both(owned, builder.createOrFold<arith::XOrIOp>(loc, spared, yes)));
    earlier.emplace_back(std::move(buffer), owned);
  }
  for (auto [entry, condition] : llvm::zip_equal(earlier, frees))
    entry.first.buildFree(builder, loc, condition);
  op->replaceAllUsesWith(stillOwned);
}

void constmemref::lowerDeallocs(const BufferGraph &graph,
                                const ExecutionOrder &order) {
  SmallVector<bufferization::DeallocOp> ops;
  walkScope(graph.getScope(), [&](Operation *op) {
    if (auto dealloc = dyn_cast<bufferization::DeallocOp>(op))
      ops.push_back(dealloc);
  });
  freeEarly(ops, graph, order);
  for (bufferization::DeallocOp op : ops)
    lowerDealloc(op, graph);
  for (bufferization::DeallocOp op : ops)
    op.erase();
}
