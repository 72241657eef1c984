//===- Materializations.cpp - Const casts for conversions -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Materializations.h"

#include "ConstMemRef/IR/Builders.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace mlir::constmemref;

void constmemref::populateConstMaterializations(TypeConverter &converter) {
  auto materialize = [](OpBuilder &builder, Type type, ValueRange inputs,
                        Location loc) -> Value {
    if (inputs.size() != 1)
      return {};
    return coerce(builder, loc, inputs.front(), type);
  };
  converter.addSourceMaterialization(materialize);
  converter.addTargetMaterialization(materialize);
}
