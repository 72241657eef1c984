//===- Unerased.h - Keep const out of the stock lowering ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BACKENDS_UNERASED_H
#define CONSTMEMREF_LIB_BACKENDS_UNERASED_H

namespace mlir {
class DialectRegistry;

namespace constmemref {

/// Makes `--convert-to-llvm` and `--convert-to-emitc` fail on const, which it
/// would silently skip.
void registerUnerasedCheck(DialectRegistry &registry);

} // namespace constmemref
} // namespace mlir

#endif // CONSTMEMREF_LIB_BACKENDS_UNERASED_H
