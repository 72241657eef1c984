//===- Builders.h - Crossing between const and plain ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_IR_BUILDERS_H
#define CONSTMEMREF_IR_BUILDERS_H

#include "mlir/IR/Builders.h"

namespace mlir::constmemref {

/// Returns a plain memref that stock ops can read `value` through, or `value`
/// itself if it is not const. Each value has one borrow, right after its
/// definition, wherever `builder` stands. So the borrow is a valid affine
/// symbol wherever the value would be. This may move an existing borrow up, and
/// `builder` past it.
Value borrow(OpBuilder &builder, Value value);

/// Returns `value` as a `type`, by a `const.cast`, a `const.borrow`, both or
/// nothing. Returns null, and builds nothing, if those cannot do it or if the
/// two types are different plain ones.
Value coerce(OpBuilder &builder, Location loc, Value value, Type type);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_IR_BUILDERS_H
