//===- TypeErasure.h - Erase const from types and attributes --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_ERASE_TYPEERASURE_H
#define CONSTMEMREF_LIB_TRANSFORMS_ERASE_TYPEERASURE_H

#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

/// Removes const types and const attributes from what ops carry.
class TypeEraser {
public:
  TypeEraser();
  TypeEraser(const TypeEraser &) = delete;
  TypeEraser &operator=(const TypeEraser &) = delete;

  /// Returns `type` without const, or null if there is no such type.
  Type erase(Type type) { return replacer.replace(type); }

  /// Erases const from the results, attributes, properties, locations and block
  /// arguments of `op`, but not from the ops inside it. Reports a failure.
  LogicalResult eraseIn(Operation *op);

private:
  Type eraseInside(Type type);
  LogicalResult eraseInAttributes(Operation *op);

  AttrTypeReplacer replacer;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_ERASE_TYPEERASURE_H
