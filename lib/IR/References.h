//===- References.h - Which types refer to memory -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_REFERENCES_H
#define CONSTMEMREF_LIB_IR_REFERENCES_H

#include "mlir/IR/Types.h"

namespace mlir::constmemref {

/// Returns whether `type` is a number, or a vector or tensor: a value that
/// refers to no memory, unless an address was put into it.
bool isData(Type type);

/// Returns whether `type` is an upstream token, which only orders ops.
bool isToken(Type type);

/// Returns whether `type` is the raw pointer of an upstream dialect.
bool isPointer(Type type);

/// Returns the const or plain memref type that `type` is, or that it wraps as
/// `!async.value` does. Returns null if there is none.
Type findMemRef(Type type);

/// Returns the const or plain memref type in the elements of `memref`, if any.
Type findElementMemRef(Type memref);

/// Returns whether a value of `type` is a memref or pointer, or wraps a memref.
inline bool isBuffer(Type type) { return findMemRef(type) || isPointer(type); }

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_REFERENCES_H
