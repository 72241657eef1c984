//===- DataFlow.h - Memory behind integers and tensors --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Integers and tensors are values, yet either can stand for memory:
//
//   %address = memref.extract_aligned_pointer_as_index %m
//   %tensor = bufferization.to_tensor %m
//
// No interface says what an op does to the memory behind such an operand. These
// are `AccessModel`'s defaults for the ops that the table does not list.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_ACCESS_DATAFLOW_H
#define CONSTMEMREF_LIB_IR_ACCESS_DATAFLOW_H

#include "ConstMemRef/IR/ConstTraits.h"

namespace mlir::constmemref {

/// Returns whether `operand` can only be a position in a memref: the op has no
/// region or memref that could take it, and makes none from a raw offset. A
/// view or a load stores nothing, so a memref of `index` cannot take it there.
bool isSubscript(OpOperand &operand);

/// Returns the access through a number that holds an address. Arithmetic passes
/// the address on. An op that `mayWrite` memory may store it, and so loses it.
OperandAccess getAccessThroughAddress(OpOperand &operand, bool isPure,
                                      bool mayWrite);

/// Returns whether `type` is a tensor with a sparse encoding.
bool isSparseTensor(Type type);

/// Returns the access through a tensor whose buffer is not writable.
OperandAccess getAccessThroughTensor(OpOperand &operand);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_ACCESS_DATAFLOW_H
