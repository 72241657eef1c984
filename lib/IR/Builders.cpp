//===- Builders.cpp - Crossing between const and plain --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/Builders.h"

#include "ConstMemRef/IR/ConstOps.h"

using namespace mlir;
using namespace mlir::constmemref;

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
