//===- rust-signatures.cpp - An emitter that asks -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints a Rust signature for each public function of an MLIR file:
//
//   fn weigh(arg0: &[f32], arg1: &[f32], arg2: &mut [f32]);
//
// An emitter has to know which parameters are written. `ConstAnalysis` tells
// it, through views, branches and callees, whether or not the types say const.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Analysis/ConstAnalysis.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "ConstMemRef/Registration.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

static void printParameter(raw_ostream &os, BlockArgument argument,
                           const constmemref::ConstAnalysis &analysis) {
  os << "arg" << argument.getArgNumber() << ": ";
  auto memref =
      dyn_cast<BaseMemRefType>(constmemref::dropConst(argument.getType()));
  if (!memref)
    os << argument.getType();
  else
    os << (analysis.mayBeWritten(argument) ? "&mut [" : "&[")
       << memref.getElementType() << "]";
}

int main(int argc, char **argv) {
  if (argc != 2) {
    llvm::errs() << "usage: rust-signatures FILE\n";
    return 2;
  }
  DialectRegistry registry;
  constmemref::registerConstCore(registry);
  registry.insert<affine::AffineDialect, func::FuncDialect,
                  memref::MemRefDialect, scf::SCFDialect>();
  MLIRContext context(registry);
  context.loadAllAvailableDialects();
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(argv[1], &context);
  if (!module)
    return 1;

  // Findings are data. This emitter stops at any error, as it should not give a
  // `&` to a parameter that is written against the rules.
  constmemref::ConstAnalysis analysis(*module);
  for (const constmemref::Finding &finding : analysis.getFindings()) {
    if (finding.isError()) {
      finding.emit();
      return 1;
    }
  }

  for (auto function : module->getOps<func::FuncOp>()) {
    if (!function.isPublic())
      continue;
    llvm::outs() << "fn " << function.getName() << "(";
    llvm::interleaveComma(function.getArguments(), llvm::outs(),
                          [&](BlockArgument argument) {
                            printParameter(llvm::outs(), argument, analysis);
                          });
    llvm::outs() << ");\n";
  }
  return 0;
}
