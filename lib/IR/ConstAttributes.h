//===- ConstAttributes.h - The dialect's attributes -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_CONSTATTRIBUTES_H
#define CONSTMEMREF_LIB_IR_CONSTATTRIBUTES_H

#include "IR/AnyFunction.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace mlir::constmemref {

/// Stands on a parameter, result or global while the shield hides its const.
/// Erasure removes it, so that const does not come back.
constexpr StringLiteral kMarkerAttrName = "constmemref.hidden";

/// The type of the `OpaqueLoc`s by which the shield finds an op again after a
/// pass. Erasure removes those too.
struct LocationTag {};

/// Returns whether an argument is const-typed or marked `const.readonly`.
bool isDeclaredReadOnly(AnyFunction function, unsigned index);

/// Returns whether a result is a plain memref that is marked `const.readonly`.
bool isPlainReadOnlyResult(AnyFunction function, unsigned index);
bool hasPlainReadOnlyResult(AnyFunction function);

/// Returns whether a result is const-typed or marked `const.readonly`.
bool isReadOnlyResult(AnyFunction function, unsigned index);

/// Returns whether an argument is marked `const.immutable`.
bool isDeclaredImmutable(AnyFunction function, unsigned index);

/// Returns whether an argument is marked `const.inferred`.
bool isInferred(AnyFunction function, unsigned index);

/// Returns whether an argument is marked `const.immutable` by its author. What
/// was inferred is never relied on: the program may have changed since, so the
/// analysis proves it anew.
inline bool isPromisedImmutable(AnyFunction function, unsigned index) {
  return isDeclaredImmutable(function, index) && !isInferred(function, index);
}

/// The same for `const.exclusive`.
bool isDeclaredExclusive(AnyFunction function, unsigned index);
inline bool isPromisedExclusive(AnyFunction function, unsigned index) {
  return isDeclaredExclusive(function, index) && !isInferred(function, index);
}

/// Returns whether an argument has either promise.
inline bool hasPromise(AnyFunction function, unsigned index) {
  return isPromisedImmutable(function, index) ||
         isPromisedExclusive(function, index);
}

/// Returns whether an argument has `llvm.readonly` or `llvm.readnone`.
inline bool hasLLVMReadOnly(AnyFunction function, unsigned index) {
  return function.getArgAttr(index, "llvm.readonly") ||
         function.getArgAttr(index, "llvm.readnone");
}

/// Removes `name`, which is `const.immutable` or `const.exclusive`.
/// `const.inferred` goes with the last of the two.
void dropClaim(NamedAttrList &attrs, StringRef name);
void dropClaim(FunctionOpInterface function, unsigned index, StringRef name);

/// Returns whether `bufferization.access` on an argument lets the function
/// write it, or nothing if the argument has no such attribute.
std::optional<bool> isAccessWritable(AnyFunction function, unsigned index);

/// Checks our attributes in the signature of `op` if it is unregistered, which
/// the IR verifier does not.
LogicalResult verifyForeignSignature(Operation *op);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_CONSTATTRIBUTES_H
