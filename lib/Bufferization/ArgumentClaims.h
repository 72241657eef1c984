//===- ArgumentClaims.h - Keeping attributes true -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Bufferization first marks every tensor argument as immutable or exclusive,
// and deallocation adds frees. Both then take back the marks that a call
// refutes:
//
//   func.func private @f(%in {const.immutable}, %out)
//   func.call @f(%buffer, %buffer)                  %in loses the attribute
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_ARGUMENTCLAIMS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_ARGUMENTCLAIMS_H

#include "Analysis/Alias/Claims/Validity.h"

namespace mlir::constmemref {

struct Argument {
  FunctionOpInterface function;
  unsigned index;
};

/// Collects changes to the attributes of arguments. A context never frees an
/// attribute, so setting them one by one takes memory quadratic in their
/// number.
class ArgumentAttributes {
public:
  /// Returns the attributes that `argument` will have.
  NamedAttrList &operator[](Argument argument);

  void apply();

private:
  llvm::MapVector<Operation *, SmallVector<NamedAttrList, 0>> lists;
};

/// Returns the arguments with promises that nothing speaks against.
SmallVector<Argument> findKeptPromises(Operation *module);

/// Removes those promises of `arguments` for which a call has a conflict, or
/// passes as immutable memory whose validity lacks `evidence`.
void dropBrokenPromises(Operation *module, ArrayRef<Argument> arguments,
                        Evidence evidence);

/// Removes each inferred attribute that is no longer proved.
void dropStaleInferences(Operation *module);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_ARGUMENTCLAIMS_H
