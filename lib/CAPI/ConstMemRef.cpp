//===- ConstMemRef.cpp - The C API ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef-c/ConstMemRef.h"

#include "ConstMemRef/Analysis/Checker.h"
#include "ConstMemRef/Analysis/ConstAnalysis.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "ConstMemRef/Registration.h"
#include "ConstMemRef/Transforms/WithoutTypes.h"
#include "Support/ForeignIR.h"
#include "Support/Limits.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/SourceMgr.h"

#include <mutex>

using namespace mlir;
using namespace mlir::constmemref;

static void addTo(DialectRegistry &registry) {
  registerConstDialect(registry);
  allowOpaqueElements(registry);
}

static Dialect *loadDialect(MLIRContext *context) {
  DialectRegistry registry;
  addTo(registry);
  context->appendDialectRegistry(registry);
  return context->getOrLoadDialect<ConstDialect>();
}

// MLIR_DEFINE_CAPI_DIALECT_REGISTRATION would leave out the interface models.
MlirDialectHandle mlirGetDialectHandle__const__() {
  static MlirDialectRegistrationHooks hooks = {
      [](MlirDialectRegistry registry) { addTo(*unwrap(registry)); },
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

void mlirRegisterConstMemRefPasses() {
  static std::once_flag once;
  std::call_once(once, registerConstPasses);
}

MlirLogicalResult mlirConstMemRefVerify(MlirOperation root, bool strict) {
  if (failed(verify(unwrap(root))))
    return mlirLogicalResultFailure();
  return wrap(verifyConstRules(unwrap(root), strict));
}

MlirModule mlirConstMemRefParse(MlirContext context, MlirStringRef input,
                                MlirStringRef name) {
  MLIRContext *unwrapped = unwrap(context);
  loadDialect(unwrapped);
  // The copy ends in a null, and is aligned as the resources in bytecode must
  // be.
  std::unique_ptr<llvm::MemoryBuffer> buffer =
      llvm::MemoryBuffer::getMemBufferCopy(dropByteOrderMark(unwrap(input)),
                                           unwrap(name));
  if (unwrapped->allowsUnregisteredDialects())
    allowOpaqueMemorySpaces(*unwrapped, buffer->getBuffer());
  if (std::optional<ExceededLimit> limit =
          checkNesting(*buffer, unwrapped->getDialectRegistry())) {
    emitError(FileLineColLoc::get(unwrapped, unwrap(name), limit->line,
                                  limit->column),
              limit->message);
    return {nullptr};
  }
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(buffer), SMLoc());
  // A write to a borrow is a finding, for the other functions to report.
  llvm::SaveAndRestore lenient(
      unwrapped->getOrLoadDialect<ConstDialect>()->verifiesBorrows, false);
  return wrap(parseSourceFile<ModuleOp>(sources, unwrapped).release());
}

MlirLogicalResult
mlirConstMemRefForEachFinding(MlirOperation root,
                              MlirConstMemRefFindingCallback callback,
                              void *userData) {
  Operation *op = unwrap(root);
  {
    llvm::SaveAndRestore lenient(
        cast<ConstDialect>(loadDialect(op->getContext()))->verifiesBorrows,
        false);
    if (failed(verify(op)))
      return mlirLogicalResultFailure();
  }
  ConstAnalysis analysis(op);
  for (const Finding &finding : analysis.getFindings()) {
    SmallVector<MlirConstMemRefNote> notes;
    for (const Finding::Note &note : finding.notes)
      notes.push_back({wrap(note.location), wrap(StringRef(note.message))});
    MlirConstMemRefFinding wrapped = {
        finding.rule,           finding.isError(),
        wrap(finding.op),       wrap(StringRef(finding.message)),
        intptr_t(notes.size()), notes.data()};
    callback(&wrapped, userData);
  }
  return mlirLogicalResultSuccess();
}

MlirLogicalResult mlirConstMemRefRunPipeline(MlirOperation root,
                                             MlirStringRef pipeline) {
  Operation *op = unwrap(root);
  loadDialect(op->getContext());
  mlirRegisterConstMemRefPasses();
  PassManager pm(op->getName(), PassManager::Nesting::Implicit);
  std::string error;
  llvm::raw_string_ostream os(error);
  if (failed(parsePassPipeline(unwrap(pipeline), pm, os)))
    return wrap(
        LogicalResult(emitError(op->getLoc(), StringRef(error).rtrim())));
  return wrap(success(succeeded(verify(op)) && succeeded(wrapStockPasses(pm)) &&
                      succeeded(pm.run(op))));
}
