//===- ShieldPasses.cpp - A host's passes, to test the shield -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// None of these knows of const, unless its option `declares` is set.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/ConstDialect.h"
#include "TestDialect.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace {
template <typename Derived>
struct HostPass : PassWrapper<Derived, OperationPass<>> {
  HostPass() = default;
  HostPass(const HostPass &other)
      : PassWrapper<Derived, OperationPass<>>(other) {}

  void getDependentDialects(DialectRegistry &registry) const override {
    if (declares)
      registry.insert<constmemref::ConstDialect>();
  }

  Pass::Option<bool> declares{*this, "declares"};
};

/// Gives an allocation the buffer of an earlier one that is no longer used. It
/// follows only plain memrefs, so a const view would look dead to it.
struct ReuseBuffersPass : HostPass<ReuseBuffersPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReuseBuffersPass)

  StringRef getArgument() const final { return "test-reuse-buffers"; }

  static bool isDeadBefore(Value buffer, Operation *point) {
    SmallVector<Value> views = {buffer};
    while (!views.empty()) {
      for (Operation *user : views.pop_back_val().getUsers()) {
        if (!point->getBlock()->findAncestorOpInBlock(*user)->isBeforeInBlock(
                point))
          return false;
        for (Value result : user->getResults())
          if (isa<BaseMemRefType>(result.getType()))
            views.push_back(result);
      }
    }
    return true;
  }

  void runOnOperation() final {
    getOperation()->walk([](Block *block) {
      SmallVector<Value> kept;
      for (auto alloc :
           llvm::make_early_inc_range(block->getOps<memref::AllocOp>())) {
        Value *dead = llvm::find_if(kept, [&](Value earlier) {
          return earlier.getType() == alloc.getType() &&
                 isDeadBefore(earlier, alloc);
        });
        if (dead == kept.end()) {
          kept.push_back(alloc);
          continue;
        }
        alloc.replaceAllUsesWith(*dead);
        alloc.erase();
      }
    });
  }
};

/// Runs `pipeline` as a dynamic pipeline, or with a pass manager of its own.
struct RunPipelinePass : HostPass<RunPipelinePass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RunPipelinePass)

  RunPipelinePass() = default;
  RunPipelinePass(const RunPipelinePass &other) : HostPass(other) {}

  StringRef getArgument() const final { return "test-run"; }
  void runOnOperation() final {
    PassManager pm(getOperation()->getName());
    if (failed(parsePassPipeline(pipeline, pm)) ||
        failed(ownManager ? pm.run(getOperation())
                          : runPipeline(pm, getOperation())))
      signalPassFailure();
  }

  Option<std::string> pipeline{*this, "pipeline"};
  Option<bool> ownManager{*this, "own-manager"};
};

struct ShowTypesPass : HostPass<ShowTypesPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ShowTypesPass)

  StringRef getArgument() const final { return "test-show-types"; }
  void runOnOperation() final {
    getOperation()->walk([&](func::FuncOp function) {
      if (!function.isExternal())
        emitRemark(function.getLoc())
            << (declares ? "a declaring" : "a blind") << " pass sees "
            << function.getFunctionType();
    });
  }
};

/// Replaces each store by a new one without attributes, as a lowering does.
struct RebuildStoresPass : HostPass<RebuildStoresPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RebuildStoresPass)

  StringRef getArgument() const final { return "test-rebuild-stores"; }
  void runOnOperation() final {
    getOperation()->walk([](memref::StoreOp store) {
      IRRewriter(store).replaceOpWithNewOp<memref::StoreOp>(
          store, store.getValue(), store.getMemRef(), store.getIndices());
    });
  }
};

/// Swaps the first two arguments of each `@swapped`, and of its calls.
struct SwapArgumentsPass : HostPass<SwapArgumentsPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SwapArgumentsPass)

  StringRef getArgument() const final { return "test-swap-arguments"; }
  void runOnOperation() final {
    getOperation()->walk([](Operation *op) {
      if (auto call = dyn_cast<func::CallOp>(op);
          call && call.getCallee() == "swapped") {
        Value first = call.getOperand(0);
        call.setOperand(0, call.getOperand(1));
        call.setOperand(1, first);
      } else if (auto function = dyn_cast<func::FuncOp>(op);
                 function && function.getName() == "swapped") {
        Block &entry = function.front();
        BlockArgument first = entry.getArgument(0);
        first.replaceAllUsesWith(
            entry.insertArgument(2, first.getType(), first.getLoc()));
        entry.eraseArgument(0);
      }
    });
  }
};

/// Calls stock deallocation as a utility, so that it meets the const types.
struct DeallocateTypedPass : HostPass<DeallocateTypedPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DeallocateTypedPass)

  StringRef getArgument() const final { return "test-deallocate-typed"; }
  void getDependentDialects(DialectRegistry &registry) const final {
    registry.insert<constmemref::ConstDialect>();
    bufferization::createOwnershipBasedBufferDeallocationPass()
        ->getDependentDialects(registry);
  }
  void runOnOperation() final {
    SymbolTableCollection symbols;
    getOperation()->walk([&](func::FuncOp function) {
      if (!function.isExternal() &&
          failed(bufferization::deallocateBuffersOwnershipBased(function, {},
                                                                symbols)))
        signalPassFailure();
    });
  }
};

/// Fails, or with `corrupts` succeeds and leaves a block without a terminator.
struct MisbehavePass : HostPass<MisbehavePass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MisbehavePass)

  MisbehavePass() = default;
  MisbehavePass(const MisbehavePass &other) : HostPass(other) {}

  StringRef getArgument() const final { return "test-misbehave"; }
  void runOnOperation() final {
    if (!corrupts)
      return signalPassFailure();
    getOperation()->walk([](func::ReturnOp op) { op.erase(); });
  }

  Option<bool> corrupts{*this, "corrupts"};
};
} // namespace

void acme::registerShieldPasses() {
  PassRegistration<DeallocateTypedPass>();
  PassRegistration<MisbehavePass>();
  PassRegistration<RebuildStoresPass>();
  PassRegistration<ReuseBuffersPass>();
  PassRegistration<RunPipelinePass>();
  PassRegistration<ShowTypesPass>();
  PassRegistration<SwapArgumentsPass>();
}
