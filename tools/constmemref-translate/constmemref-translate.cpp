//===- constmemref-translate.cpp - Emit C and Rust declarations -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// `mlirTranslateMain` would open the input itself, without our limits.
//
//===----------------------------------------------------------------------===//

#include "Backends/Bindings/Interface.h"
#include "ConstMemRef/Analysis/Checker.h"
#include "ConstMemRef/Registration.h"
#include "Support/ForeignIR.h"
#include "Support/Limits.h"
#include "Support/Version.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Support/ToolUtilities.h"
#include "mlir/Target/SPIRV/Serialization.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/ToolOutputFile.h"

using namespace mlir;
using namespace mlir::constmemref;
namespace cl = llvm::cl;

namespace {
enum class Output : uint8_t { CHeader, RustBindings, SPIRV };
} // namespace

static cl::OptionCategory category("Translation options");
static cl::opt<std::string> inputName(cl::Positional, cl::desc("<input file>"),
                                      cl::init("-"), cl::cat(category));
static cl::opt<std::string> outputName("o", cl::desc("Output file"),
                                       cl::value_desc("filename"),
                                       cl::init("-"), cl::cat(category));
static cl::opt<Output> outputKind(
    cl::desc("What to emit:"), cl::cat(category),
    cl::values(clEnumValN(Output::CHeader, "emit-c-header",
                          "The public and external functions, in C"),
               clEnumValN(Output::RustBindings, "emit-rust-bindings",
                          "The public and external functions, in Rust"),
               clEnumValN(Output::SPIRV, "emit-spirv",
                          "The binary of the input's one spirv.module")));
static cl::opt<bool>
    barePointers("use-bare-ptr-memref-call-conv",
                 cl::desc("Declare each memref as one pointer"),
                 cl::cat(category));
static cl::opt<bool>
    allowUnregistered("allow-unregistered-dialect",
                      cl::desc("Allow ops of unknown dialects"),
                      cl::cat(category));
static cl::opt<bool>
    splitInput("split-input-file",
               cl::desc("Translate each part between '// -----' on its own"),
               cl::cat(category));
static cl::opt<bool>
    verifyDiagnostics("verify-diagnostics",
                      cl::desc("Compare diagnostics with expected-* comments"),
                      cl::cat(category));

/// For a target of SPIR-V 1.4 or later, an entry point lists its buffers, which
/// earlier versions forbid. `--spirv-update-vce` overlooks that when it lowers
/// the version to the least that the ops need.
static void raiseVersionForInterfaces(spirv::ModuleOp module) {
  spirv::VerCapExtAttr needs = module.getVceTripleAttr();
  if (!needs || needs.getVersion() >= spirv::Version::V_1_4)
    return;
  SymbolTable symbols(module);
  auto isBuffer = [&](Attribute name) {
    auto variable = symbols.lookup<spirv::GlobalVariableOp>(
        cast<SymbolRefAttr>(name).getRootReference());
    return variable && variable.storageClass() != spirv::StorageClass::Input &&
           variable.storageClass() != spirv::StorageClass::Output;
  };
  if (llvm::any_of(module.getOps<spirv::EntryPointOp>(),
                   [&](spirv::EntryPointOp entry) {
                     return llvm::any_of(entry.getInterface(), isBuffer);
                   }))
    module.setVceTripleAttr(spirv::VerCapExtAttr::get(
        spirv::Version::V_1_4, llvm::to_vector(needs.getCapabilities()),
        llvm::to_vector(needs.getExtensions()), module.getContext()));
}

/// Only a library may have no entry point.
static LogicalResult checkEntryPoints(spirv::ModuleOp module) {
  spirv::VerCapExtAttr needs = module.getVceTripleAttr();
  if (!module.getOps<spirv::EntryPointOp>().empty() ||
      (needs &&
       llvm::is_contained(needs.getCapabilities(), spirv::Capability::Linkage)))
    return success();
  InFlightDiagnostic error = emitError(module.getLoc());
  error << "a 'spirv.module' needs an entry point";
  error.attachNote() << "mark a kernel with 'spirv.entry_point_abi'";
  return error;
}

/// The stock serializer wants the `spirv.module` to be the whole input, which
/// no pass can arrange.
static LogicalResult emitSPIRV(ModuleOp module, raw_ostream &os) {
  SmallVector<spirv::ModuleOp> found;
  module.walk([&](spirv::ModuleOp op) { found.push_back(op); });
  if (found.size() != 1)
    return emitError(module.getLoc())
           << "expected one 'spirv.module', but found " << found.size();
  if (failed(checkEntryPoints(found.front())))
    return failure();
  raiseVersionForInterfaces(found.front());
  SmallVector<uint32_t> words;
  if (failed(spirv::serialize(found.front(), words)))
    return failure();
  os << StringRef(reinterpret_cast<const char *>(words.data()),
                  words.size_in_bytes());
  return success();
}

static LogicalResult translate(const llvm::SourceMgr &sources,
                               MLIRContext &context, raw_ostream &os) {
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, &context);
  if (!module)
    return failure();
  if (outputKind == Output::SPIRV)
    return emitSPIRV(*module, os);
  // A declaration must not promise what its definition breaks.
  if (failed(verifyConstRules(*module)))
    return failure();
  return outputKind == Output::CHeader
             ? emitCHeader(*module, barePointers, os)
             : emitRustBindings(*module, barePointers, os);
}

static LogicalResult processPart(std::unique_ptr<llvm::MemoryBuffer> part,
                                 const DialectRegistry &registry,
                                 raw_ostream &os) {
  MLIRContext context(registry);
  context.allowUnregisteredDialects(allowUnregistered);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(part), SMLoc());
  if (!verifyDiagnostics) {
    SourceMgrDiagnosticHandler printer(sources, &context);
    return translate(sources, context, os);
  }
  context.printOpOnDiagnostic(false);
  SourceMgrDiagnosticVerifierHandler verifier(sources, &context);
  (void)translate(sources, context, os);
  return verifier.verify();
}

static LogicalResult run(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  setVersionPrinter();
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "ConstMemRef translator\n");
  if (outputKind.getNumOccurrences() != 1) {
    llvm::errs() << "error: give one of --emit-c-header, --emit-rust-bindings "
                    "and --emit-spirv\n";
    return failure();
  }
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerConstDialect(registry);
  allowOpaqueElements(registry);
  std::unique_ptr<llvm::MemoryBuffer> input =
      openInputWithinLimits(inputName, registry);
  if (!input)
    return failure();
  if (allowUnregistered)
    allowOpaqueMemorySpaces(registry, input->getBuffer());

  // Nothing is written until all has gone well.
  std::string text;
  llvm::raw_string_ostream os(text);
  if (failed(splitAndProcessBuffer(
          std::move(input),
          [&](std::unique_ptr<llvm::MemoryBuffer> part, raw_ostream &partOS) {
            return processPart(std::move(part), registry, partOS);
          },
          os, splitInput ? kDefaultSplitMarker : "")))
    return failure();

  std::string error;
  std::unique_ptr<llvm::ToolOutputFile> output =
      openOutputFile(outputName, &error);
  if (!output) {
    llvm::errs() << error << "\n";
    return failure();
  }
  output->os() << text;
  output->keep();
  return success();
}

int main(int argc, char **argv) {
  return runOnLargeStack([&] { return failed(run(argc, argv)) ? 1 : 0; });
}
