//===- Materializations.cpp - Const casts for conversions -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Materializations.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "Transforms/Legalize.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace mlir::constmemref;

Value constmemref::materializeConst(OpBuilder &builder, Type type, Value value,
                                    Location loc) {
  Type constType = addConst(type);
  if ((!isa<ConstMemRefType>(type) && !isa<ConstMemRefType>(value.getType())) ||
      !CastOp::isCastable(value.getType(), constType))
    return {};
  if (value.getType() != constType)
    value = CastOp::create(builder, loc, constType, value);
  if (type != constType)
    value = BorrowOp::create(builder, loc, value);
  return value;
}

void constmemref::populateConstMaterializations(TypeConverter &converter) {
  auto materialize = [](OpBuilder &builder, Type type, ValueRange inputs,
                        Location loc) -> Value {
    if (inputs.size() != 1)
      return {};
    return materializeConst(builder, type, inputs.front(), loc);
  };
  converter.addSourceMaterialization(materialize);
  converter.addTargetMaterialization(materialize);
}
