//===- AnyFunction.h - A function of any dialect --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// IR from another compiler comes in generic form, and its functions have no
// interface. One is known by its attributes:
//
//   "util.func"() <{sym_name = "f", function_type = (memref<f32>) -> (),
//                   arg_attrs = [{const.readonly}]}> ({
//   ^bb0(%m: memref<f32>):
//     ...
//   }) : () -> ()
//
// Such a function is *foreign*. Its arguments and their attributes count. Its
// calls and returns are unknown ops, and no pass changes its signature.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_ANYFUNCTION_H
#define CONSTMEMREF_LIB_IR_ANYFUNCTION_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::constmemref {

/// The part of `FunctionOpInterface` that a foreign function has too. It works
/// with `isa` and `dyn_cast`.
class AnyFunction : public OpState {
public:
  AnyFunction(std::nullptr_t = nullptr) : OpState(nullptr) {}
  explicit AnyFunction(Operation *op);
  template <typename OpT,
            typename = std::enable_if_t<std::is_base_of_v<OpState, OpT>>>
  AnyFunction(OpT op) : AnyFunction(op.getOperation()) {}

  static bool classof(Operation *op);

  /// Returns null for a foreign function.
  FunctionOpInterface getInterface() const { return interface; }

  StringRef getName() { return SymbolTable::getSymbolName(*this); }
  bool isPublic() { return !interface || interface.isPublic(); }
  bool isPrivate() { return interface && interface.isPrivate(); }
  bool isExternal() { return getFunctionBody().empty(); }
  Region &getFunctionBody() { return (*this)->getRegion(0); }

  Type getFunctionType() {
    return interface ? interface.getFunctionType() : foreignType;
  }
  ArrayRef<Type> getArgumentTypes() {
    return interface ? interface.getArgumentTypes() : foreignType.getInputs();
  }
  ArrayRef<Type> getResultTypes() {
    return interface ? interface.getResultTypes() : foreignType.getResults();
  }
  unsigned getNumArguments() { return getArgumentTypes().size(); }
  unsigned getNumResults() { return getResultTypes().size(); }
  Block::BlockArgListType getArguments() {
    return getFunctionBody().getArguments();
  }
  BlockArgument getArgument(unsigned index) { return getArguments()[index]; }

  ArrayAttr getArgAttrsAttr();
  /// Returns null if the argument has none.
  DictionaryAttr getArgAttrDict(unsigned index);
  Attribute getArgAttr(unsigned index, StringRef name) {
    DictionaryAttr attrs = getArgAttrDict(index);
    return attrs ? attrs.get(name) : Attribute();
  }
  void setAllArgAttrs(ArrayRef<DictionaryAttr> attrs);

private:
  FunctionOpInterface interface;
  /// It has the types of the body's arguments, and no results.
  FunctionType foreignType;
};

/// Returns the function that `op` is nested in, or null.
Operation *getFunctionAround(Operation *op);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_ANYFUNCTION_H
