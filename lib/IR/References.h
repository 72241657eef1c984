//===- References.h - Which types refer to memory -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_REFERENCES_H
#define CONSTMEMREF_LIB_IR_REFERENCES_H

#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

/// Returns whether `type` is a number, or a vector or tensor of numbers: a
/// value that refers to no memory, unless an address was put into it.
bool isData(Type type);

/// Returns whether `type` is an upstream token, which only orders ops.
bool isToken(Type type);

/// Returns whether `type` is the raw pointer of an upstream dialect, or a
/// vector or tensor of those.
bool isPointer(Type type);

/// Returns the const or plain memref type that `type` is, or that it wraps as
/// `!async.value` does. Returns null if there is none.
Type findMemRef(Type type);

/// Returns the const or plain memref type in the elements of `memref`, if any.
Type findElementMemRef(Type memref);

/// Returns whether a value of `type` is a memref or pointer, or wraps a memref.
inline bool isBuffer(Type type) { return findMemRef(type) || isPointer(type); }

/// Returns whether `type` is a buffer whose elements are memrefs.
bool isContainer(Type type);

/// Returns whether `type` is none of data, buffer, token and function. Such a
/// value may refer to memory in a way that we do not know.
bool isHandle(Type type);

/// Returns whether `type` is a const memref, or has one anywhere in it.
bool holdsConst(Type type);

/// Returns whether `type` holds const that a borrow would not remove.
bool holdsInnerConst(Type type);

/// Returns whether the signature of `op`, or else an operand or a result of it,
/// holds const.
bool usesConstTypes(Operation *op);

/// Returns whether that is so of `root` or of an op inside it.
bool anyOpUsesConstTypes(Operation *root);

/// Returns whether taking a value of type `from` as a `to` may give write
/// access to memory that somebody holds as const. It looks at every position in
/// the two types:
///
///   !async.value<!const.memref<f32>>  to  !async.value<memref<f32>>
///   memref<memref<f32>>               to  memref<!const.memref<f32>>
///   (memref<f32>) -> ()               to  (!const.memref<f32>) -> ()
///
/// The second lets a const memref be stored where a plain one is loaded, and
/// the third lets one be passed to a function that takes it as plain.
bool mayDropConst(Type from, Type to);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_REFERENCES_H
