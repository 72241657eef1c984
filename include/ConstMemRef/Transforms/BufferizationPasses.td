//===- BufferizationPasses.td - Passes at the tensor boundary -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TRANSFORMS_BUFFERIZATIONPASSES_TD
#define CONSTMEMREF_TRANSFORMS_BUFFERIZATIONPASSES_TD

include "mlir/Pass/PassBase.td"

def ConstElideClonesPass : Pass<"const-elide-clones"> {
  let summary = "Reuse the source of a clone where nobody can tell";
  let description = [{
    A `const.clone` takes over its source if the function owns that memory and
    nothing uses it afterwards. A clone that is never written becomes a borrow
    if the source cannot change while the clone is in use. A clone stays if the
    address of either is used, or if any use is of an unknown kind. A constant or
    a caller's buffer is never written, and each allocation that was freed is
    still freed once. Run it on the module, so that it sees into calls.
  }];
  let statistics = [
    Statistic<"numRemoved", "removed", "Clones removed">
  ];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::memref::MemRefDialect"
  ];
}

def ConstElideCopiesPass : Pass<"const-elide-copies"> {
  let summary = "Remove an allocation and a copy that nobody can tell from the source";
  let description = [{
    Treats a `memref.alloc` whose first use is as the target of a `memref.copy`
    in its block as a `const.clone`, and removes the two where
    `--const-elide-clones` would remove that. A copy into another layout or
    memory space stays, and so does one whose alignment may be needed.
  }];
  let statistics = [
    Statistic<"numRemoved", "removed", "Copies removed">
  ];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::memref::MemRefDialect"
  ];
}

def ConstBufferizePass : Pass<"const-bufferize", "::mlir::ModuleOp"> {
  let summary = "One-Shot Bufferize, with what const adds";
  let description = [{
    Decides which tensors share a buffer, proves that each write in place keeps
    value semantics, and lets One-Shot Bufferize do the rewrite. It also updates
    a tensor in place through `const.clone` of its view, elides clones, and
    makes the tensor arguments that are only read const and immutable.

    The options other than `explain` are those of `--one-shot-bufferize`. Only
    `bufferize-function-boundaries` and `allow-return-allocs-from-loops` have
    another default. One-Shot's own analysis, which is slow, runs only with
    `test-analysis-only` or `allow-return-allocs-from-loops=false`. The pass
    frees nothing; see `--const-deallocate`.
  }];
  let options = [
    Option<"explain", "explain", "bool", "false",
           "Say in a remark why each copy that remains is needed">,
    Option<"allowReturnAllocsFromLoops", "allow-return-allocs-from-loops",
           "bool", "true", "Let a loop yield a new allocation">,
    Option<"allowUnknownOps", "allow-unknown-ops", "bool", "false",
           "Leave tensor ops that cannot be bufferized">,
    Option<"analysisFuzzerSeed", "analysis-fuzzer-seed", "unsigned", "0",
           "For tests: the seed of the heuristic 'fuzzer'">,
    Option<"analysisHeuristic", "analysis-heuristic", "std::string",
           "\"bottom-up\"", "The order in which One-Shot's own analysis takes ops">,
    Option<"bufferizeFunctionBoundaries", "bufferize-function-boundaries",
           "bool", "true", "Bufferize signatures, calls and returns">,
    Option<"checkParallelRegions", "check-parallel-regions", "bool", "true",
           "Keep buffers that a parallel region writes private to it">,
    Option<"copyBeforeWrite", "copy-before-write", "bool", "false",
           "Do no analysis, and copy before each write">,
    ListOption<"dialectFilter", "dialect-filter", "std::string",
               "Bufferize only the ops of these dialects">,
    Option<"dumpAliasSets", "dump-alias-sets", "bool", "false",
           "For tests: annotate ops with their alias sets">,
    ListOption<"noAnalysisFuncFilter", "no-analysis-func-filter", "std::string",
               "Copy before each write in these functions">,
    Option<"functionBoundaryTypeConversion",
           "function-boundary-type-conversion", "std::string",
           "\"infer-layout-map\"",
           "The layouts in signatures: infer-layout-map, identity-layout-map "
           "or fully-dynamic-layout-map">,
    Option<"mustInferMemorySpace", "must-infer-memory-space", "bool", "false",
           "Fail rather than assume the default memory space">,
    Option<"useEncodingForMemorySpace", "use-encoding-for-memory-space", "bool",
           "false", "Take a tensor's encoding as its memory space">,
    Option<"testAnalysisOnly", "test-analysis-only", "bool", "false",
           "For tests: only annotate ops with One-Shot's decisions">,
    Option<"printConflicts", "print-conflicts", "bool", "false",
           "For tests: annotate conflicts too; needs test-analysis-only">,
    Option<"unknownTypeConversion", "unknown-type-conversion", "std::string",
           "\"fully-dynamic-layout-map\"",
           "The layout where none can be inferred: identity-layout-map or "
           "fully-dynamic-layout-map">,
    Option<"bufferAlignment", "buffer-alignment", "uint64_t", "64",
           "The alignment of new buffers, in bytes">
  ];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect",
    "::mlir::affine::AffineDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::linalg::LinalgDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def ConstDeallocatePass : Pass<"const-deallocate", "::mlir::ModuleOp"> {
  let summary = "Ownership-based deallocation that knows const";
  let description = [{
    Frees each heap buffer after its last use, counting the uses of its const
    views. It leaves alone a buffer that the program frees or hands on in memory,
    warns of each that may leak, and never frees a const result. If the program
    frees a buffer only on some paths, the pass replaces those frees by its own.

    A function hands a new buffer to its caller. Unlike with stock deallocation,
    it returns an argument as it is, so a caller owns a result exactly if that
    is not part of an argument. Only a constant is still copied on its way out,
    where the caller could not tell it from a new buffer.
  }];
  let options = [
    Option<"externalMayOwn", "external-may-own", "bool", "false",
           "Leave alone what external code returns, and what the program "
           "allocates and gives to it as mutable">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::cf::ControlFlowDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def ConstLowerTensorsPass : Pass<"const-lower-tensors", "::mlir::ModuleOp"> {
  let summary = "Verify, bufferize and deallocate";
  let description = [{
    The first step of `--const-to-llvm`. It refuses a sparse encoding, which
    One-Shot would silently make dense.
  }];
  let options = [
    Option<"bufferizeOptions", "bufferize-options", "std::string", "",
           "The options of --const-bufferize, in braces">,
    Option<"deallocate", "deallocate", "std::string", "\"auto\"",
           "Whether to deallocate: true, false, or auto for all but what "
           "external code may own">
  ];
}

#endif // CONSTMEMREF_TRANSFORMS_BUFFERIZATIONPASSES_TD
