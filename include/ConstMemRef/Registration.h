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

/// Adds the const dialect, with all that `ConstMemRef::Core` has. That suffices
/// to verify, infer, legalize and erase, but not to bufferize the two tensor
/// ops.
void registerConstCore(DialectRegistry &registry);

/// Makes the passes of `ConstMemRef::Core` known by their names.
void registerConstCorePasses();

/// Adds the const dialect, and all its models of upstream interfaces. This and
/// the next are in `ConstMemRef::Pipelines`.
void registerConstDialect(DialectRegistry &registry);

/// Makes every const pass and pipeline known by its name.
void registerConstPasses();

} // namespace constmemref
} // namespace mlir

#endif // CONSTMEMREF_REGISTRATION_H
