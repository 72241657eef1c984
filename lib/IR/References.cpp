//===- References.cpp - Which types refer to memory -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/References.h"

#include "ConstMemRef/IR/ConstDialect.h"

using namespace mlir;
using namespace mlir::constmemref;

bool constmemref::isData(Type type) {
  return isa<IndexType, IntegerType>(type) ||
         isa<FloatType, VectorType, TensorType, ComplexType, NoneType>(type);
}

bool constmemref::isToken(Type type) {
  return type.getAbstractType().getName().ends_with("token");
}

bool constmemref::isPointer(Type type) {
  StringRef name = type.getAbstractType().getName();
  return name == "llvm.ptr" || name == "ptr.ptr";
}

static bool isMemRef(Type type) {
  return isa<MemRefType, ConstMemRefType, UnrankedMemRefType>(type);
}

Type constmemref::findMemRef(Type type) {
  if (isMemRef(type))
    return type;
  if (isData(type) || isa<FunctionType>(type))
    return {};
  // Of several, a plain one wins: it is the one that can be written.
  Type found;
  type.walk<WalkOrder::PreOrder>([&](Type nested) {
    if (isMemRef(nested) && (!found || isa<ConstMemRefType>(found)))
      found = nested;
    return isMemRef(nested) || isa<FunctionType>(nested)
               ? WalkResult::skip()
               : WalkResult::advance();
  });
  return found;
}

Type constmemref::findElementMemRef(Type memref) {
  return findMemRef(cast<BaseMemRefType>(dropConst(memref)).getElementType());
}
