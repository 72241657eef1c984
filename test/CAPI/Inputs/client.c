// Uses every function of the C API.

#include "ConstMemRef-c/ConstMemRef.h"
#include "mlir-c/BuiltinTypes.h"
#include "mlir-c/Diagnostics.h"
#include "mlir-c/Dialect/Func.h"
#include "mlir-c/Pass.h"

#include <stdio.h>

static MlirStringRef str(const char *text) {
  return mlirStringRefCreateFromCString(text);
}

static void print(MlirStringRef text, void *unused) {
  fwrite(text.data, 1, text.length, stdout);
}

static MlirLogicalResult printDiagnostic(MlirDiagnostic diagnostic,
                                         void *unused) {
  mlirLocationPrint(mlirDiagnosticGetLocation(diagnostic), print, NULL);
  printf(mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError
             ? ": error\n"
             : ": warning\n");
  return mlirLogicalResultSuccess();
}

static void testType(void) {
  MlirContext context = mlirContextCreate();
  MlirType plain = mlirTypeParseGet(context, str("memref<4x?xf32, 3>"));
  MlirType type = mlirConstMemRefTypeGet(plain);
  mlirTypePrint(type, print, NULL);
  printf("\n");
  mlirTypePrint(
      mlirConstMemRefTypeGet(mlirTypeParseGet(context, str("memref<*xi8>"))),
      print, NULL);
  printf("\nis const: %d %d\n", mlirTypeIsAConstMemRef(type),
         mlirTypeIsAConstMemRef(plain));
  printf("inside: %d\n",
         mlirTypeEqual(mlirConstMemRefTypeGetMemRefType(type), plain));
  MlirTypeID id = mlirConstMemRefTypeGetTypeID();
  printf("type ID: %d %d\n", mlirTypeIDEqual(id, mlirTypeGetTypeID(type)),
         mlirTypeIDEqual(id, mlirTypeGetTypeID(plain)));
  printf("refused: %d %d %d\n", mlirTypeIsNull(mlirConstMemRefTypeGet(type)),
         mlirTypeIsNull(mlirConstMemRefTypeGet(mlirF32TypeGet(context))),
         mlirTypeIsNull(mlirConstMemRefTypeGetMemRefType(plain)));
  mlirContextDestroy(context);
}

static void testVerify(MlirContext context, const char *name,
                       const char *source) {
  MlirOperation module =
      mlirOperationCreateParse(context, str(source), str(name));
  bool lax = mlirLogicalResultIsSuccess(mlirConstMemRefVerify(module, false));
  bool strict = mlirLogicalResultIsSuccess(mlirConstMemRefVerify(module, true));
  printf("%s verifies: %d %d\n", name, lax, strict);
  mlirOperationDestroy(module);
}

static void testErase(MlirContext context) {
  MlirOperation module = mlirOperationCreateParse(
      context, str("module { func.func private @f(!const.memref<4xf32>) }"),
      str("erase"));
  mlirRegisterConstMemRefPasses();
  MlirPassManager passes = mlirPassManagerCreate(context);
  if (mlirLogicalResultIsSuccess(mlirOpPassManagerAddPipeline(
          mlirPassManagerGetAsOpPassManager(passes), str("const-erase"), print,
          NULL)) &&
      mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(passes, module)))
    mlirOperationPrint(module, print, NULL);
  mlirPassManagerDestroy(passes);
  mlirOperationDestroy(module);
}

int main(void) {
  testType();

  MlirDialectHandle handle = mlirGetDialectHandle__const__();
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirDialectHandleInsertDialect(handle, registry);
  mlirDialectHandleInsertDialect(mlirGetDialectHandle__func__(), registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);
  mlirContextAttachDiagnosticHandler(context, printDiagnostic, NULL, NULL);

  print(mlirDialectHandleGetNamespace(handle), NULL);
  printf(" is ");
  print(mlirDialectGetNamespace(mlirDialectHandleLoadDialect(handle, context)),
        NULL);
  printf("\n");

  testVerify(context, "reads",
             "module { func.func @f(%c: !const.memref<f32>) {\n"
             "  %x = const.load %c[] : !const.memref<f32>\n"
             "  return } }");
  testVerify(context, "drops",
             "module { func.func @f(%c: !const.memref<f32>) {\n"
             "  const.unsafe_cast %c : !const.memref<f32> to memref<f32>\n"
             "  return } }");
  testVerify(context, "loses",
             "module { memref.global constant @g : memref<f32> = dense<1.0>\n"
             "  func.func private @unknown(memref<f32>)\n"
             "  func.func @f() { %g = memref.get_global @g : memref<f32>\n"
             "    call @unknown(%g) : (memref<f32>) -> ()\n"
             "    return } }");
  testErase(context);
  mlirContextDestroy(context);
  return 0;
}
