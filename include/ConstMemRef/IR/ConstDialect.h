//===- ConstDialect.h - The const dialect and its type --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_IR_CONSTDIALECT_H
#define CONSTMEMREF_IR_CONSTDIALECT_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"

#include "ConstMemRef/IR/ConstDialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "ConstMemRef/IR/ConstTypes.h.inc"

namespace mlir::constmemref {

/// Returns the memref type inside a const memref, and any other type as it is.
Type dropConst(Type type);

/// Returns the const form of a memref type, and any other type as it is.
Type addConst(Type type);

/// For the constraints in ConstBase.td, which may run on any type.
namespace detail {
/// Returns nothing unless `type`, without const, is a shaped type with a rank.
std::optional<ArrayRef<int64_t>> getShape(Type type);
/// Returns the element type of a shaped or const type, and any other type as
/// is.
Type getElementType(Type type);
} // namespace detail

} // namespace mlir::constmemref

#endif // CONSTMEMREF_IR_CONSTDIALECT_H
