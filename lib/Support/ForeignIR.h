//===- ForeignIR.h - Parsing the IR of other compilers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR takes the types and attributes of an unregistered dialect as opaque, and
// then refuses them inside a memref:
//
//   memref<4x!quantum.bit>
//   memref<4xf32, #hal.descriptor_type<storage_buffer>>
//
// These functions let such a memref parse. They change what the context
// accepts, so they are for our tools and the C API, and not for a context
// that belongs to another compiler.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SUPPORT_FOREIGNIR_H
#define CONSTMEMREF_LIB_SUPPORT_FOREIGNIR_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::constmemref {

/// Lets a type of an unregistered dialect be a memref's element.
void allowOpaqueElements(DialectRegistry &registry);

/// Registers a stand-in for each dialect that `registry` lacks, and whose
/// attribute may be a memory space in `input`, which is text or bytecode. A
/// stand-in accepts any op, type and attribute, and prints it back unchanged.
void allowOpaqueMemorySpaces(DialectRegistry &registry, StringRef input);
void allowOpaqueMemorySpaces(MLIRContext &context, StringRef input);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SUPPORT_FOREIGNIR_H
