//===- Adapters.cpp - Join values whose types differ in const -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shield/Hiding/Adapters.h"

#include "ConstMemRef/IR/Builders.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Threading.h"

using namespace mlir;
using namespace mlir::constmemref;

Value Adapters::convert(OpBuilder &builder, Value value, Type type,
                        Location loc) {
  if (auto borrow = value.getDefiningOp<BorrowOp>();
      borrow && borrow->getOperand(0).getType() == type)
    return borrow->getOperand(0);
  // By way of const, a container also gets or loses const in its elements.
  if (Value view = coerce(builder, loc, value, addConst(type)))
    return coerce(builder, loc, view, type);
  auto cast = UnrealizedConversionCastOp::create(builder, loc, type, value);
  records.getOrCreate(cast).isBridge = true;
  return cast.getResult(0);
}

void Adapters::convertOperand(OpOperand &use, Type type) {
  if (use.get().getType() == type)
    return;
  Operation *op = use.getOwner();
  OpBuilder builder(op);
  // With the op's tag, the adapter would share the op's record.
  use.set(convert(builder, use.get(), type, records.getUntaggedLoc(op)));
}

void Adapters::retypeValue(Value value, Type type, Type seenAs) {
  value.setType(type);
  if (type == seenAs || value.use_empty())
    return;
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(value.getUses()));
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  Operation *op = value.getDefiningOp();
  Value adapted = convert(builder, value, seenAs,
                          op ? records.getUntaggedLoc(op) : value.getLoc());
  // In reverse, which keeps the order of the use list.
  for (OpOperand *use : llvm::reverse(uses))
    use->set(adapted);
}

QuietDiagnostics::QuietDiagnostics(MLIRContext *context)
    : ScopedDiagnosticHandler(context) {
  // The handler sees the diagnostics of other threads too.
  setHandler([thread = llvm::get_threadid()](Diagnostic &) {
    return success(llvm::get_threadid() == thread);
  });
}

bool constmemref::acceptsItsTypes(Operation *op) {
  QuietDiagnostics quiet(op->getContext());
  OperationName name = op->getName();
  return succeeded(name.verifyInvariants(op)) &&
         succeeded(name.verifyRegionInvariants(op));
}
