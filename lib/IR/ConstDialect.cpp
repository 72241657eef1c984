//===- ConstDialect.cpp - The dialect and its type ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/ConstOps.h"

#include "IR/ShieldAlarm.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/BufferDeallocationOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::constmemref;

#include "ConstMemRef/IR/ConstDialect.cpp.inc"
#include "ConstMemRef/IR/ConstTraits.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "ConstMemRef/IR/ConstTypes.cpp.inc"

namespace {
struct ConstInlinerInterface : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void ConstDialect::initialize() {
  addTypes<ConstMemRefType>();
  addOperations<
#define GET_OP_LIST
#include "ConstMemRef/IR/ConstOps.cpp.inc"
      >();
  addInterfaces<ConstInlinerInterface, ShieldAlarm>();
  // `registerConstCore` attaches the first, and `registerConstDialect` all.
  declarePromisedInterface<bufferization::BufferDeallocationOpInterface,
                           CastOp>();
  declarePromisedInterfaces<bufferization::BufferizableOpInterface,
                            FromTensorOp, ToTensorOp>();
}

/// What follows `!const.` is a builtin memref type, so the builtin parser and
/// printer decide what the body may be.
Type ConstDialect::parseType(DialectAsmParser &parser) const {
  SMLoc loc = parser.getCurrentLocation();
  Type body;
  if (parser.parseType(body))
    return {};
  if (auto memref = dyn_cast<BaseMemRefType>(body))
    return ConstMemRefType::get(memref);
  parser.emitError(loc) << "expected a memref type after '!const.', but got "
                        << body;
  return {};
}

void ConstDialect::printType(Type type, DialectAsmPrinter &printer) const {
  printer << cast<ConstMemRefType>(type).getMemRefType();
}

Type constmemref::dropConst(Type type) {
  auto constType = dyn_cast<ConstMemRefType>(type);
  return constType ? constType.getMemRefType() : type;
}

Type constmemref::addConst(Type type) {
  auto memref = dyn_cast<BaseMemRefType>(type);
  return memref ? ConstMemRefType::get(memref) : type;
}

std::optional<ArrayRef<int64_t>> constmemref::detail::getShape(Type type) {
  auto shaped = dyn_cast<ShapedType>(dropConst(type));
  if (!shaped || !shaped.hasRank())
    return std::nullopt;
  return shaped.getShape();
}

Type constmemref::detail::getElementType(Type type) {
  return getElementTypeOrSelf(dropConst(type));
}

Operation *ConstDialect::materializeConstant(OpBuilder &builder,
                                             Attribute value, Type type,
                                             Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}
