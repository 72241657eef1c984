//===- Registration.h - Adding ConstMemRef to a tool ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_REGISTRATION_H
#define CONSTMEMREF_REGISTRATION_H

namespace mlir {
class DialectRegistry;

namespace constmemref {

/// Adds the const dialect, and its models of upstream interfaces.
void registerConstDialect(DialectRegistry &registry);

/// Makes every const pass and pipeline known by its name.
void registerConstPasses();

} // namespace constmemref
} // namespace mlir

#endif // CONSTMEMREF_REGISTRATION_H
