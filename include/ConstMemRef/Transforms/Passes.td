//===- Passes.td - Passes of the const dialect ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TRANSFORMS_PASSES_TD
#define CONSTMEMREF_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"
include "ConstMemRef/Transforms/BufferizationPasses.td"
include "ConstMemRef/Transforms/LoweringPasses.td"

def ConstVerifyPass : Pass<"const-verify"> {
  let summary = "Check the const rules on the whole program";
  let description = [{
    Follows every read-only value through views, control flow, calls and memory,
    and reports each violation of the rules C1 to C8. It changes nothing, and it
    fails if it reported an error. Run it on the outermost module.

    With `each`, the rules are also checked after every later pass of the run, and
    the first pass that breaks one is named.
  }];
  let options = [
    Option<"strict", "strict", "bool", "false", "Make every finding an error">,
    Option<"each", "each", "bool", "false",
           "Check again after every later pass">
  ];
  let statistics = [
    Statistic<"numErrors", "errors", "Errors found">,
    Statistic<"numWarnings", "warnings", "Warnings found">
  ];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

def ConstPrintAnalysisPass : Pass<"const-print-analysis"> {
  let summary = "Print what the analysis knows, for debugging";
  let description = [{
    Prints the flow graph to standard error: for each reference, where its memory
    may come from, why it is read-only, what uses it, and what derives from it.
    It changes nothing. The format may change in any release.
  }];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

def ConstLoadEffectsPass : Pass<"const-load-effects", "::mlir::ModuleOp"> {
  let summary = "Merge a file of op effects into the module";
  let description = [{
    The file holds one dictionary in the form of `const.effects`, with or without
    `const.effects =` before it, or the same in JSON. Where the module already has
    a different entry, the module's stays and the pass warns.
  }];
  let options = [
    Option<"file", "file", "std::string", "", "The file to read">
  ];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

def ConstInferPass : Pass<"const-infer"> {
  let summary = "Mark the arguments that are provably read-only, immutable or exclusive";
  let description = [{
    Adds `const.readonly` to each memref argument of a defined function that is
    never written, freed, returned or lost. Adds `const.immutable` to a read-only
    argument of a private function if every call proves that the memory is valid
    and unchanged, and `const.exclusive` to any argument for which every call
    proves that. A waived write counts as a write. Signatures stay as they are,
    and so do declarations and functions that the linker may replace.
  }];
  let options = [
    Option<"explain", "explain", "bool", "false",
           "Emit a remark with the reason for each attribute that is left off">
  ];
  let statistics = [
    Statistic<"numReadOnly", "readonly", "Arguments proved read-only">,
    Statistic<"numImmutable", "immutable", "Arguments proved immutable">,
    Statistic<"numExclusive", "exclusive", "Arguments proved exclusive">
  ];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

def ConstSpecializePass : Pass<"const-specialize", "::mlir::ModuleOp"> {
  let summary = "Give public functions a fast copy for buffers that do not overlap";
  let description = [{
    A function with outside callers compares the extents of its arguments, and of
    the globals that it uses. If no written one overlaps another, it calls a copy
    of its body whose arguments are `const.exclusive`, and else the original. A
    function is left alone if it may reach any other memory, or would gain nothing.
  }];
  let options = [
    Option<"explain", "explain", "bool", "false",
           "Emit a remark on each function: that it was specialized, or why not">
  ];
  let statistics = [
    Statistic<"numSpecialized", "specialized", "Functions given a fast copy">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def ConstLegalizeCastsPass : Pass<"const-legalize-casts"> {
  let summary = "Turn annotations and loose casts into const types and casts";
  let description = [{
    Gives each `const.readonly` memref argument a const type and adapts every use
    of its function. Replaces unrealized casts to or from const,
    `bufferization.to_buffer`, and `bufferization.to_tensor` without `restrict`.
    Then it removes every cast that is not needed. The pass is idempotent, and
    never makes a `const.unsafe_cast`.
  }];
  let options = [
    Option<"onWrite", "on-write", "::mlir::constmemref::OnWrite",
           "::mlir::constmemref::OnWrite::Error",
           "What to do where const is dropped and the result is written, freed "
           "or lost", [{::llvm::cl::values(
             clEnumValN(::mlir::constmemref::OnWrite::Error, "error",
                        "Report it"),
             clEnumValN(::mlir::constmemref::OnWrite::Copy, "copy",
                        "Put a const.clone there, and say so in a remark"))}]>
  ];
  let statistics = [
    Statistic<"numClones", "clones", "Clones made for writes">
  ];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

def ConstWithoutTypesPass : Pass<"const-without-types"> {
  let summary = "Run a pipeline on the erased program, then restore const";
  let description = [{
    Checks the const rules, turns const into attributes, runs the pipeline,
    restores the types and checks again. The shield does the same around each
    pass that does not declare the const dialect, so this pass is needed only to
    hide const from one that does, or once for a whole pipeline.

    A write or a free that the pipeline has added is an error. An argument that
    it has only made unprovable loses const, with a warning.
  }];
  let options = [
    Option<"pipeline", "pipeline", "std::string", "",
           "The passes to run, which are nested as they need">,
    Option<"tolerateFindings", "tolerate-findings", "bool", "false",
           "Leave the input's own errors to --const-verify, and check nothing if "
           "it has no const in it">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::memref::MemRefDialect"
  ];
}

#endif // CONSTMEMREF_TRANSFORMS_PASSES_TD
