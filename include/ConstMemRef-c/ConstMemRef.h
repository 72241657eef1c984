//===- ConstMemRef.h - The C API ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_C_CONSTMEMREF_H
#define CONSTMEMREF_C_CONSTMEMREF_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Declares mlirGetDialectHandle__const__(). Inserting or loading the dialect
/// through it also adds its models of upstream interfaces.
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Const, const);

/// Returns whether `type` is a `!const.memref`.
MLIR_CAPI_EXPORTED bool mlirTypeIsAConstMemRef(MlirType type);

/// Returns the const form of a ranked or unranked memref type, and the null
/// type for any other. Loads the dialect if need be.
MLIR_CAPI_EXPORTED MlirType mlirConstMemRefTypeGet(MlirType memRefType);

/// Returns the memref type inside a const memref, and the null type for any
/// other. The builtin accessors give its shape, layout and memory space.
MLIR_CAPI_EXPORTED MlirType mlirConstMemRefTypeGetMemRefType(MlirType type);

/// Returns the type ID of `!const.memref`.
MLIR_CAPI_EXPORTED MlirTypeID mlirConstMemRefTypeGetTypeID(void);

/// Makes every const pass and pipeline known to mlirParsePassPipeline.
MLIR_CAPI_EXPORTED void mlirRegisterConstMemRefPasses(void);

/// Runs the IR verifier on `root` and then checks the const rules on all that
/// it holds. Findings go to the context's diagnostic handlers. Fails if one is
/// an error; with `strict` all are.
MLIR_CAPI_EXPORTED MlirLogicalResult mlirConstMemRefVerify(MlirOperation root,
                                                           bool strict);

#ifdef __cplusplus
}
#endif

#endif // CONSTMEMREF_C_CONSTMEMREF_H
