//===- TypeTrial.cpp - Try const types on ops, and take them back ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Legalize/TypeTrial.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Threading.h"

using namespace mlir;
using namespace mlir::constmemref;

/// A handler gets the diagnostics of all threads of the context. Silence only
/// those of this thread.
TypeTrial::TypeTrial(MLIRContext *context)
    : silence(context, [thread = llvm::get_threadid()](Diagnostic &) {
        return success(llvm::get_threadid() == thread);
      }) {}

TypeTrial::~TypeTrial() {
  for (const std::function<void()> &step : llvm::reverse(undo))
    step();
}

void TypeTrial::setSignature(FunctionOpInterface function, TypeRange inputs,
                             TypeRange results) {
  undo.emplace_back([function, type = function.getFunctionType()]() mutable {
    function.setFunctionTypeAttr(TypeAttr::get(type));
  });
  function.setFunctionTypeAttr(
      TypeAttr::get(function.cloneTypeWith(inputs, results)));
  for (auto [argument, type] : llvm::zip(function.getArguments(), inputs))
    if (argument.getType() != type)
      addConst(argument);
}

void TypeTrial::addConst(Value value) {
  undo.emplace_back(
      [value, type = value.getType()]() mutable { value.setType(type); });
  value.setType(constmemref::addConst(value.getType()));
}

void TypeTrial::addConst(OpOperand &use) {
  OpBuilder detached(use.getOwner()->getContext());
  auto standIn = UnrealizedConversionCastOp::create(
      detached, use.getOwner()->getLoc(),
      constmemref::addConst(use.get().getType()), ValueRange());
  undo.emplace_back([&use, standIn, value = use.get()]() mutable {
    use.set(value);
    standIn.erase();
  });
  use.set(standIn.getResult(0));
}

bool TypeTrial::isValid(Operation *op) const {
  return succeeded(op->getName().verifyInvariants(op));
}
