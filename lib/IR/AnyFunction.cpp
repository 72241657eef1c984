//===- AnyFunction.cpp - A function of any dialect ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/AnyFunction.h"

using namespace mlir;
using namespace mlir::constmemref;

static constexpr StringLiteral kArgAttrsName = "arg_attrs";

static bool looksLikeFunction(Operation *op) {
  return !op->isRegistered() && op->getNumRegions() == 1 &&
         !op->getRegion(0).empty() &&
         op->hasAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()) &&
         op->hasAttrOfType<TypeAttr>("function_type");
}

bool AnyFunction::classof(Operation *op) {
  if (!op->getNumRegions())
    return false;
  if (!looksLikeFunction(op))
    return isa<FunctionOpInterface>(op);
  // Inside a function it may be a closure, which uses the values around it.
  while ((op = op->getParentOp()))
    if (looksLikeFunction(op) || isa<FunctionOpInterface>(op))
      return false;
  return true;
}

AnyFunction::AnyFunction(Operation *op)
    : OpState(op), interface(dyn_cast_if_present<FunctionOpInterface>(op)) {
  if (op && !interface)
    foreignType = FunctionType::get(op->getContext(),
                                    ValueRange(getArguments()).getTypes(), {});
}

ArrayAttr AnyFunction::getArgAttrsAttr() {
  return interface ? interface.getArgAttrsAttr()
                   : (*this)->getAttrOfType<ArrayAttr>(kArgAttrsName);
}

/// Nothing has verified the attributes of a foreign function.
DictionaryAttr AnyFunction::getArgAttrDict(unsigned index) {
  ArrayAttr all = getArgAttrsAttr();
  return all && index < all.size() ? dyn_cast<DictionaryAttr>(all[index])
                                   : DictionaryAttr();
}

void AnyFunction::setAllArgAttrs(ArrayRef<DictionaryAttr> attrs) {
  if (interface)
    return interface.setAllArgAttrs(attrs);
  (*this)->setAttr(kArgAttrsName,
                   ArrayAttr::get(getContext(), SmallVector<Attribute>(attrs)));
}

Operation *constmemref::getFunctionAround(Operation *op) {
  do
    op = op->getParentOp();
  while (op && !isa<AnyFunction>(op));
  return op;
}
