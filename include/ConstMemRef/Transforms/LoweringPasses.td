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
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::constmemref::ConstDialect",
    "::mlir::memref::MemRefDialect"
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
}

def ConstPrepareSPIRVPass : Pass<"const-prepare-spirv", "::mlir::ModuleOp"> {
  let summary = "Supply what the conversion to SPIR-V needs";
  let description = [{
    A step of `--const-to-spirv`. A module without a `gpu.module` is taken to be
    device code, and moved into one. The target defaults to Vulkan 1.1, and the
    workgroup size of a kernel to its `known_block_size`.
  }];
  let dependentDialects = [
    "::mlir::gpu::GPUDialect",
    "::mlir::spirv::SPIRVDialect"
  ];
}

def ConstFinishSPIRVPass : Pass<"const-finish-spirv", "::mlir::ModuleOp"> {
  let summary = "Check the conversion to SPIR-V and drop its input";
  let description = [{
    A step of `--const-to-spirv`. It fails if an op is left unconverted in a
    `spirv.module`, and removes each `gpu.module` that no host code launches.
  }];
}

#endif // CONSTMEMREF_TRANSFORMS_LOWERINGPASSES_TD
