//===- ConstMemRef.cpp - The C API ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef-c/ConstMemRef.h"

#include "ConstMemRef/Analysis/Checker.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "ConstMemRef/Registration.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::constmemref;

static Dialect *loadDialect(MLIRContext *context) {
  DialectRegistry registry;
  registerConstDialect(registry);
  context->appendDialectRegistry(registry);
  return context->getOrLoadDialect<ConstDialect>();
}

// MLIR_DEFINE_CAPI_DIALECT_REGISTRATION would leave out the interface models.
MlirDialectHandle mlirGetDialectHandle__const__() {
  static MlirDialectRegistrationHooks hooks = {
      [](MlirDialectRegistry registry) {
        registerConstDialect(*unwrap(registry));
      },
      [](MlirContext context) { return wrap(loadDialect(unwrap(context))); },
      [] { return wrap(ConstDialect::getDialectNamespace()); }};
  return {&hooks};
}

bool mlirTypeIsAConstMemRef(MlirType type) {
  return isa_and_present<ConstMemRefType>(unwrap(type));
}

MlirType mlirConstMemRefTypeGet(MlirType memRefType) {
  auto memref = dyn_cast_if_present<BaseMemRefType>(unwrap(memRefType));
  if (!memref)
    return wrap(Type());
  if (!memref.getContext()->getLoadedDialect<ConstDialect>())
    loadDialect(memref.getContext());
  return wrap(ConstMemRefType::get(memref));
}

MlirType mlirConstMemRefTypeGetMemRefType(MlirType type) {
  auto constType = dyn_cast_if_present<ConstMemRefType>(unwrap(type));
  return wrap(constType ? constType.getMemRefType() : Type());
}

MlirTypeID mlirConstMemRefTypeGetTypeID() {
  return wrap(ConstMemRefType::getTypeID());
}

void mlirRegisterConstMemRefPasses() { registerConstPasses(); }

MlirLogicalResult mlirConstMemRefVerify(MlirOperation root, bool strict) {
  if (failed(verify(unwrap(root))))
    return mlirLogicalResultFailure();
  return wrap(verifyConstRules(unwrap(root), strict));
}
