//===- Pipelines.h - Ready pipelines --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_PIPELINES_PIPELINES_H
#define CONSTMEMREF_PIPELINES_PIPELINES_H

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassOptions.h"

namespace mlir::constmemref {

/// The options of `--const-to-llvm`.
struct ConstToLLVMOptions : PassPipelineOptions<ConstToLLVMOptions> {
  Option<bool> facts{*this, "facts",
                     llvm::cl::desc("Tell LLVM what const has proved"),
                     llvm::cl::init(true)};
  Option<bool> barePointers{
      *this, "use-bare-ptr-memref-call-conv",
      llvm::cl::desc("Pass each memref, which must be static, as one pointer"),
      llvm::cl::init(false)};
  Option<bool> alignedAlloc{
      *this, "use-aligned-alloc",
      llvm::cl::desc(
          "Take aligned buffers from aligned_alloc, not from malloc"),
      llvm::cl::init(true)};
};

/// Adds the passes that take a module from typed IR to the `llvm` dialect.
void buildConstToLLVMPipeline(OpPassManager &pm,
                              const ConstToLLVMOptions &options);

/// The options of `--const-to-spirv`.
struct ConstToSPIRVOptions : PassPipelineOptions<ConstToSPIRVOptions> {
  Option<bool> facts{*this, "facts",
                     llvm::cl::desc("Decorate const buffers as NonWritable"),
                     llvm::cl::init(true)};
};

/// Adds the passes that take the device code of a module from typed IR to the
/// `spirv` dialect.
void buildConstToSPIRVPipeline(OpPassManager &pm,
                               const ConstToSPIRVOptions &options);

/// Makes `--const-to-llvm` known by its name.
void registerConstToLLVMPipeline();

/// Makes `--const-to-spirv` known by its name.
void registerConstToSPIRVPipeline();

} // namespace mlir::constmemref

#endif // CONSTMEMREF_PIPELINES_PIPELINES_H
