//===- AliasScopes.h - Facts that survive outlining -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The body of an `omp.parallel` becomes a function of its own, which loads its
// pointers from a struct. The `noalias` of the parameters does not get there,
// but what the accesses themselves say does:
//
//   llvm.func @f(%x: ptr {llvm.noalias}, %y: ptr) {
//     omp.parallel {
//       llvm.load %x[...]   {alias_scopes = [#x]}
//       llvm.store %y[...]  {noalias_scopes = [#x]}
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BACKENDS_LLVM_ALIASSCOPES_H
#define CONSTMEMREF_LIB_BACKENDS_LLVM_ALIASSCOPES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::constmemref {

/// The two pointers of a memref parameter. With bare pointers they are one.
struct DataPointers {
  Value allocated, aligned;
};

/// Gives each of `noAlias`, and each allocation before a parallel region, a
/// scope on the accesses in that region.
void addAliasScopes(LLVM::LLVMFuncOp function, ArrayRef<DataPointers> noAlias);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BACKENDS_LLVM_ALIASSCOPES_H
