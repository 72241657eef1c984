//===- PrepareLLVM.cpp - Before the conversion to LLVM --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTPREPARELLVMPASS
#include "ConstMemRef/Transforms/Passes.h.inc"

namespace {
struct PrepareLLVMPass : impl::ConstPrepareLLVMPassBase<PrepareLLVMPass> {
  void runOnOperation() override {
    // The lowering of `memref.alloc` casts what `malloc` returns, but that of
    // `memref.dealloc` does not cast it back.
    getOperation()->walk([](memref::DeallocOp op) {
      auto type = dyn_cast<MemRefType>(op.getMemref().getType());
      if (!type || !type.getMemorySpace())
        return;
      OpBuilder builder(op);
      MemRefType generic = MemRefType::Builder(type).setMemorySpace({});
      op.getMemrefMutable().assign(memref::MemorySpaceCastOp::create(
          builder, op.getLoc(), generic, op.getMemref()));
    });
  }
};
} // namespace
} // namespace mlir::constmemref
