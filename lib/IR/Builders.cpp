//===- Builders.cpp - Crossing between const and plain --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/Builders.h"

#include "ConstMemRef/IR/ConstOps.h"

using namespace mlir;
using namespace mlir::constmemref;

Value constmemref::borrow(OpBuilder &builder, Value value) {
  if (!isa<ConstMemRefType>(value.getType()))
    return value;
  OpBuilder atDefinition = builder;
  atDefinition.setInsertionPointAfterValue(value);
  Block *block = value.getParentBlock();
  for (Operation *user : value.getUsers()) {
    // A borrow with a waiver is not ours to share.
    if (!isa<BorrowOp>(user) || user->getBlock() != block ||
        !user->getAttrs().empty() ||
        user->getResult(0).getType() != dropConst(value.getType()))
      continue;
    // A builder that stands just before the borrow would build uses above it.
    if (builder.getInsertionBlock() == block &&
        builder.getInsertionPoint() == user->getIterator())
      builder.setInsertionPointAfter(user);
    // Ops may have been inserted between the definition and the borrow. Move
    // the borrow back up, so that it dominates them.
    if (atDefinition.getInsertionPoint() != user->getIterator())
      user->moveBefore(block, atDefinition.getInsertionPoint());
    return user->getResult(0);
  }
  return BorrowOp::create(atDefinition, value.getLoc(), value);
}

Value constmemref::coerce(OpBuilder &builder, Location loc, Value value,
                          Type type) {
  if (value.getType() == type)
    return value;
  Type constType = addConst(type);
  if ((!isa<ConstMemRefType>(type) && !isa<ConstMemRefType>(value.getType())) ||
      !CastOp::isCastable(value.getType(), constType))
    return {};
  if (value.getType() != constType)
    value = CastOp::create(builder, loc, constType, value);
  return type == constType ? value : BorrowOp::create(builder, loc, value);
}
