//===- ViewResults.cpp - Const results after erasure ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Erase/ViewResults.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns whether the shield has hidden the const of a result of `op`.
static bool hasHiddenConstResult(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  return function &&
         llvm::any_of(llvm::seq(function.getNumResults()), [&](unsigned i) {
           return isa<BaseMemRefType>(function.getResultTypes()[i]) &&
                  function.getResultAttr(i, kMarkerAttrName);
         });
}

static bool hasMarkedResult(Operation *op) {
  auto function = dyn_cast_if_present<FunctionOpInterface>(op);
  return function && hasPlainReadOnlyResult(function);
}

LogicalResult constmemref::checkNoReadOnlyResultAttrs(Operation *root) {
  SymbolTableCollection symbols;
  WalkResult result = root->walk([&](Operation *op) -> WalkResult {
    Operation *function = op;
    if (auto call = dyn_cast<CallOpInterface>(op))
      function = call.resolveCallableInTable(&symbols);
    else if (auto constant = dyn_cast<func::ConstantOp>(op))
      function = symbols.lookupNearestSymbolFrom(op, constant.getValueAttr());
    if (!hasMarkedResult(function))
      return WalkResult::advance();
    return emitError(op->getLoc())
           << "stock deallocation would free a 'const.readonly' result; use "
              "'--const-deallocate', or a const type, which "
              "'--const-legalize-casts' gives where it can";
  });
  return failure(result.wasInterrupted());
}

void constmemref::markIfReturnsView(Operation *op) {
  TypeRange results;
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    results = function.getResultTypes();
  else if (auto call = dyn_cast<CallOpInterface>(op);
           call && isa_and_present<Value>(call.getCallableForCallee()))
    results = op->getResultTypes();
  if (llvm::any_of(results, llvm::IsaPred<ConstMemRefType>) ||
      hasHiddenConstResult(op) || hasMarkedResult(op))
    op->setDiscardableAttr(kReturnsViewAttrName,
                           UnitAttr::get(op->getContext()));
}

LogicalResult constmemref::checkNoErasedViewResults(Operation *root) {
  auto returnsView = [](Operation *op) {
    return op && (op->getDiscardableAttr(kReturnsViewAttrName) ||
                  hasHiddenConstResult(op));
  };
  SymbolTableCollection symbols;
  WalkResult result = root->walk([&](Operation *op) -> WalkResult {
    auto call = dyn_cast<CallOpInterface>(op);
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (function
            ? function.isExternal() || !returnsView(op)
            : !call || !(returnsView(op) ||
                         returnsView(call.resolveCallableInTable(&symbols))))
      return WalkResult::advance();
    InFlightDiagnostic error = emitError(op->getLoc());
    error << "cannot run buffer deallocation: this memref result was const "
             "before erasure";
    error.attachNote()
        << "it would be taken for a new buffer, and freed; deallocate before "
           "'--const-erase', and on the whole module";
    return error;
  });
  return failure(result.wasInterrupted());
}
