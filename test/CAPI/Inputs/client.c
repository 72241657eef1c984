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

static void printFinding(const MlirConstMemRefFinding *finding, void *count) {
  printf("%d: C%u %d ", ++*(int *)count, finding->rule, finding->isError);
  print(finding->message, NULL);
  printf("; ");
  mlirLocationPrint(finding->notes[finding->numNotes - 1].location, print,
                    NULL);
  printf("\n");
}

static void testForeignIR(MlirContext context) {
  mlirContextSetAllowUnregisteredDialects(context, true);
  MlirModule module = mlirConstMemRefParse(
      context,
      str("!M = memref<!acme.bit, #acme.space<far>>\n"
          "func.func @f(%c: !const.memref<!acme.bit, #acme.space<far>>) {\n"
          "  %m = const.borrow %c : !const.memref<!acme.bit, "
          "#acme.space<far>>\n"
          "  memref.dealloc %m : !M\n"
          "  \"acme.flip\"(%m) : (!M) -> ()\n"
          "  return }"),
      str("foreign"));
  int count = 0;
  mlirConstMemRefForEachFinding(mlirModuleGetOperation(module), printFinding,
                                &count);
  mlirModuleDestroy(module);
  printf("cut is null: %d\n", mlirModuleIsNull(mlirConstMemRefParse(
                                  context, str("module {"), str("cut"))));
}

static void testPipeline(MlirContext context) {
  MlirModule module = mlirModuleCreateParse(
      context, str("func.func @f(%m: memref<!acme.bit>) { return }"));
  MlirOperation root = mlirModuleGetOperation(module);
  printf("unknown pass fails: %d\n",
         mlirLogicalResultIsFailure(
             mlirConstMemRefRunPipeline(root, str("no-such-pass"))));
  if (mlirLogicalResultIsSuccess(mlirConstMemRefRunPipeline(
          root, str("const-infer,const-legalize-casts"))))
    mlirOperationPrint(root, print, NULL);
  mlirModuleDestroy(module);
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
  testForeignIR(context);
  testPipeline(context);
  mlirContextDestroy(context);
  return 0;
}
