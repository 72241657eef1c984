//===- LoweringPasses.td - Passes towards the back ends -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TRANSFORMS_LOWERINGPASSES_TD
#define CONSTMEMREF_TRANSFORMS_LOWERINGPASSES_TD

include "mlir/Pass/PassBase.td"

def ConstErasePass : Pass<"const-erase"> {
  let summary = "Check the const rules, then remove the const dialect";
  let description = [{
    Replaces every const type by its memref, wherever it stands, replaces the
    const ops by stock ones or by nothing, and drops the const attributes. IR
    without const is left as it is. `const.from_tensor` and `const.to_tensor`
    must have been bufferized.

    With `keep-facts`, a function with a read-only or exclusive memref argument
    keeps the attribute `constmemref.facts`, for `--const-apply-facts`. It
    holds the signature, and only what was proved of a definition or promised by
    a declaration. Where a fact rests on the calls in the module, the function
    and its callers also get `constmemref.premise`.

    A function with a const result gets `constmemref.returns_view`, so that no
    deallocation takes that result for a new buffer.
  }];
  let options = [
    Option<"keepFacts", "keep-facts", "bool", "false",
           "Record what is known of each function's arguments">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::memref::MemRefDialect"
  ];
}

def ConstApplyFactsPass : Pass<"const-apply-facts"> {
  let summary = "Turn recorded facts into the back end's own attributes";
  let description = [{
    Runs after the stock lowering to the `llvm`, `spirv` or `emitc` dialect, and
    consumes what `--const-erase=keep-facts` recorded. If a pass has changed a
    signature since, or what the facts rest on, they are dropped with a warning.
    A private function whose facts need all its calls gets internal linkage. A
    function that is not lowered yet keeps its record for a later run.
  }];
  let options = [
    Option<"emitCRestrict", "emitc-restrict", "bool", "false",
           "Make EmitC's unaliased array parameters __restrict pointers">
  ];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

def ConstGuardPass : Pass<"const-guard", "::mlir::ModuleOp"> {
  let summary = "Catch external functions that change const memory";
  let description = [{
    A debug aid, to be run before erasure. Each call to an external function
    saves the function's const arguments, and compares them afterwards. If one
    has changed outside the call's mutable arguments, the program names the
    function, the argument and the call on standard error, and aborts.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect",
    "::mlir::arith::ArithDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::func::FuncDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def ConstCheckLoweredPass : Pass<"const-check-lowered", "::mlir::ModuleOp"> {
  let summary = "Fail if a lowering left an op behind";
  let description = [{
    Stock conversions skip what they cannot convert, and say nothing. The ready
    pipelines end with this pass, which reports the first such op of each
    function.
  }];
  let options = [
    Option<"dialect", "dialect", "std::string", "\"llvm\"",
           "The dialect that every op must be of">
  ];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

def ConstReorderLoopsPass : Pass<"const-reorder-loops", "::mlir::ModuleOp"> {
  let summary = "Move a parallel loop of unit stride innermost, where buffers are apart";
  let description = [{
    In an affine nest, splits a parallel loop and sinks it below the inner loops
    that walk columns. For a `linalg` op on buffers, permutes the iterators. Each
    element still gets its updates in the same order, so results keep their
    bytes. It acts only where no written buffer can have another name.
  }];
  let options = [
    Option<"explain", "explain", "bool", "false",
           "Emit a remark on each loop that would gain: that it was moved, or why not">
  ];
  let statistics = [
    Statistic<"numReordered", "reordered", "Loops and linalg ops reordered">
  ];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect",
    "::mlir::affine::AffineDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::linalg::LinalgDialect"
  ];
}

def ConstPrepareLLVMPass : Pass<"const-prepare-llvm"> {
  let summary = "Rewrite what the conversion to LLVM gets wrong";
  let description = [{
    A step of `--const-to-llvm`. It casts a buffer to the default memory space
    before it is freed, since `free` takes no other pointer. It expands scans,
    loads and stores of several rows, and the atomics that LLVM lacks. If the
    data layout narrows `index`, it converts the ops whose passes ignore that.
    Where functions take or return bare pointers, it makes one pointer serve both
    to access a buffer and to free it. It takes aligned buffers from
    `aligned_alloc`, whose result LLVM knows to have no other name.
  }];
  let options = [
    Option<"barePointers", "use-bare-ptr-memref-call-conv", "bool", "false",
           "All functions will be lowered with bare pointers">,
    Option<"alignedAlloc", "use-aligned-alloc", "bool", "true",
           "Take aligned buffers from aligned_alloc, and not from malloc">
  ];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

def ConstExpandAccessesPass : Pass<"const-expand-accesses"> {
  let summary = "Rewrite the views and vector accesses that stock MLIR mislowers";
  let description = [{
    A step of `--const-to-llvm`. It handles a `memref.expand_shape` of one
    dimension into several dynamic ones, a gather or scatter on a memref with
    strides, and vector accesses to elements that fill no whole bytes, such as `i1`.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::memref::MemRefDialect"
  ];
}

def ConstExpandCopiesPass : Pass<"const-expand-copies"> {
  let summary = "Lower strided copies without a run-time library";
  let description = [{
    A step of `--const-to-llvm`. Stock MLIR lowers a `memref.copy` with strides to a
    call of `memrefCopy`, which copies one element at a time. This emits loops, with
    a `memcpy` for each contiguous run. A copy of which no side has a rank stays.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect",
    "::mlir::arith::ArithDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
}

def ConstDeviceConstantsPass : Pass<"const-device-constants", "::mlir::ModuleOp"> {
  let summary = "Give each kernel its own constants, or refuse its launch";
  let description = [{
    A step of `--const-to-nvvm`. It gets each constant global anew inside the
    `gpu.launch` that uses it, so that outlining copies the global to the device.
    Any other launch that is handed such host memory is an error, unless the
    program registers that memory or waives the finding.
  }];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

def ConstExpandAllocaScopesPass : Pass<"const-expand-alloca-scopes"> {
  let summary = "Inline each memref.alloca_scope";
  let description = [{
    A step of `--const-to-llvm`. The scope must have one block, so the loops in
    it could not become branches. The stack is saved and restored around
    its ops. A `memref.alloca` of fixed size that no iteration passes on moves
    out of its loops, where it would take more stack in each iteration.
  }];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

def ConstConvertOpenMPPass : Pass<"const-convert-openmp"> {
  let summary = "Give the ops of OpenMP the types of the llvm dialect";
  let description = [{
    A step of `--const-to-llvm`. Unlike `--convert-openmp-to-llvm`, it touches no
    other op.
  }];
  let dependentDialects = ["::mlir::constmemref::ConstDialect"];
}

def ConstPrepareSPIRVPass : Pass<"const-prepare-spirv", "::mlir::ModuleOp"> {
  let summary = "Supply what the conversion to SPIR-V needs";
  let description = [{
    A step of `--const-to-spirv`. A module without a `gpu.module` is taken to be
    device code, and moved into one. The target defaults to Vulkan 1.1, and the
    workgroup size of a kernel to its `known_block_size`. Copies, which SPIR-V
    lacks, become `linalg.copy`.
  }];
  let dependentDialects = [
    "::mlir::constmemref::ConstDialect",
    "::mlir::gpu::GPUDialect",
    "::mlir::linalg::LinalgDialect",
    "::mlir::spirv::SPIRVDialect"
  ];
}

def ConstConvertSPIRVPass : Pass<"const-convert-spirv", "::mlir::ModuleOp"> {
  let summary = "Convert each gpu.module to a spirv.module";
  let description = [{
    A step of `--const-to-spirv`. Unlike `--convert-gpu-to-spirv`, it also takes
    `math`, `index`, `cf` and functions that are no kernels. It first inlines
    calls, structures branches, and expands the loops, vector accesses and
    constant globals that a shader cannot have. A `gpu.module` stays only if
    host code launches it.
  }];
  let dependentDialects = [
    "::mlir::constmemref::ConstDialect",
    "::mlir::spirv::SPIRVDialect"
  ];
}

#endif // CONSTMEMREF_TRANSFORMS_LOWERINGPASSES_TD
