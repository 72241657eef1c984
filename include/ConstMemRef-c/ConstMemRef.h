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
/// through it also adds its models of upstream interfaces, and lets a memref
/// have elements of an unregistered dialect.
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

/// Parses and verifies text or bytecode as our tools do: within their limits,
/// and with memory spaces of unregistered dialects if the context allows those.
/// `name` is for the locations. Returns the null module after a diagnostic.
MLIR_CAPI_EXPORTED MlirModule mlirConstMemRefParse(MlirContext context,
                                                   MlirStringRef input,
                                                   MlirStringRef name);

typedef struct {
  MlirLocation location;
  MlirStringRef message;
} MlirConstMemRefNote;

/// One place where a program breaks, or may break, a rule.
typedef struct {
  /// Such as 3 for C3.
  unsigned rule;
  /// Else it is a warning: a correct program could look the same.
  bool isError;
  MlirOperation op;
  MlirStringRef message;
  intptr_t numNotes;
  const MlirConstMemRefNote *notes;
} MlirConstMemRefFinding;

/// The finding, its strings and its notes last only until the callback returns.
typedef void (*MlirConstMemRefFindingCallback)(
    const MlirConstMemRefFinding *finding, void *userData);

/// Calls `callback` with each finding in `root`, in the order of the IR, and
/// emits none of them. Fails, after a diagnostic, only if the IR is invalid in
/// another way. No other thread may use the context meanwhile.
MLIR_CAPI_EXPORTED MlirLogicalResult mlirConstMemRefForEachFinding(
    MlirOperation root, MlirConstMemRefFindingCallback callback,
    void *userData);

/// Runs `pipeline`, such as "const-infer,const-legalize-casts", on `root`. It
/// may name our passes, and any others that are registered. A stock pass that
/// cannot see through const runs without types, as in `constmemref-opt`.
MLIR_CAPI_EXPORTED MlirLogicalResult
mlirConstMemRefRunPipeline(MlirOperation root, MlirStringRef pipeline);

#ifdef __cplusplus
}
#endif

#endif // CONSTMEMREF_C_CONSTMEMREF_H
