//===- TestDialect.h - A dialect that uses our traits ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TEST_LIB_TESTDIALECT_H
#define CONSTMEMREF_TEST_LIB_TESTDIALECT_H

#include "ConstMemRef/IR/ConstDialect.h"
#include "ConstMemRef/IR/ConstTraits.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "TestDialect.h.inc"

#define GET_OP_CLASSES
#include "TestOps.h.inc"

namespace acme {

/// Describes some ops of the dialect by external models.
void registerHostModels(mlir::DialectRegistry &registry);

/// Registers passes that use the C++ API as a host's own would.
void registerHostPasses();
void registerShieldPasses();

} // namespace acme

#endif // CONSTMEMREF_TEST_LIB_TESTDIALECT_H
