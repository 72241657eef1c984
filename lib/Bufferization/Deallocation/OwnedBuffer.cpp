//===- OwnedBuffer.cpp - A buffer that may need a free --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Deallocation/OwnedBuffer.h"

#include "Bufferization/Deallocation/LowerDeallocs.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "IR/Access/Views.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::constmemref;

OwnedBuffer::OwnedBuffer(Value value, const BufferGraph &graph)
    : value(value), base(skipViewLikeOps(value)) {
  BufferOrigins origins = graph.findOrigins(value);
  kinds = origins.kinds;
  // The results of one call may be one allocation.
  for (Value root : origins.roots)
    if (graph.getOriginKinds(root) & origin::Owned)
      allocators.insert(root.getDefiningOp());
  mayBeReadOnly = kinds & ~origin::Owned || graph.isBorrowed(value);
}

bool OwnedBuffer::mayAlias(const OwnedBuffer &other) const {
  return (kinds | other.kinds) & origin::Unknown ||
         llvm::any_of(allocators, [&](Operation *op) {
           return other.allocators.contains(op);
         });
}

Value OwnedBuffer::buildIsSame(OpBuilder &builder, Location loc,
                               const OwnedBuffer &other) const {
  if (base == other.base)
    return createFlag(builder, loc, true);
  return buildIsSameAllocation(builder, loc, value, other.value);
}

void OwnedBuffer::buildFree(OpBuilder &builder, Location loc,
                            Value condition) const {
  OpBuilder::InsertionGuard guard(builder);
  auto ifOp = scf::IfOp::create(builder, loc, condition);
  builder.setInsertionPointToStart(ifOp.thenBlock());
  bool isWhole =
      isa_and_nonnull<memref::AllocOp, CloneOp>(base.getDefiningOp());
  auto free = memref::DeallocOp::create(builder, loc, isWhole ? base : value);
  if (mayBeReadOnly)
    free->setAttr(ConstDialect::kAllowAttrName,
                  builder.getStringAttr("freed only where it is owned"));
}
