//===- DeviceConstants.cpp - --const-device-constants ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A global lies in the host's memory, which a kernel cannot read. But outlining
// copies each global that a kernel names into its `gpu.module`:
//
//   %t = memref.get_global @table           gpu.launch {
//   gpu.launch {                      =>      %t = memref.get_global @table
//     memref.load %t[%i]                      memref.load %t[%i]
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Queries.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "IR/Access/Views.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTDEVICECONSTANTSPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

/// Returns the constant global that `op` gets, or null.
static memref::GlobalOp getConstant(Operation *op,
                                    SymbolTableCollection &symbols) {
  FlatSymbolRefAttr name = op ? getGlobalName(op) : nullptr;
  auto global =
      name ? symbols.lookupNearestSymbolFrom<memref::GlobalOp>(op, name)
           : nullptr;
  return global && global.getConstant() ? global : nullptr;
}

/// Builds each view of a constant that `launch` captures anew inside it.
static void sinkConstants(gpu::LaunchOp launch,
                          SymbolTableCollection &symbols) {
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(launch.getBody(), captured);
  for (Value value : captured) {
    Operation *get = skipViews(value, staysWithinSource).getDefiningOp();
    memref::GlobalOp global = getConstant(get, symbols);
    if (!global || !global.getConstantInitValue())
      continue;
    SmallVector<Operation *> views = {value.getDefiningOp()};
    while (views.back() != get)
      views.push_back(views.back()->getOperand(0).getDefiningOp());
    auto builder = OpBuilder::atBlockBegin(&launch.getBody().front());
    IRMapping mapping;
    for (Operation *view : llvm::reverse(views))
      builder.clone(*view, mapping);
    replaceAllUsesInRegionWith(value, mapping.lookup(value), launch.getBody());
  }
}

/// Returns the values that may be a constant of the host which the program has
/// not registered with the device.
static SetVector<Value> findHostConstants(ModuleOp module, FlowAnalysis &flow,
                                          SymbolTableCollection &symbols) {
  llvm::MapVector<Operation *, SmallVector<Value>> valuesByGlobal;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<gpu::LaunchOp, gpu::GPUModuleOp>(op))
      return WalkResult::skip();
    if (memref::GlobalOp global = getConstant(op, symbols))
      valuesByGlobal[global].push_back(op->getResult(0));
    return WalkResult::advance();
  });
  module.walk([&](gpu::HostRegisterOp op) {
    Value buffer = skipViews(op.getValue(), showsWholeSource);
    if (memref::GlobalOp global = getConstant(buffer.getDefiningOp(), symbols))
      valuesByGlobal[global].clear();
  });
  SmallVector<Value> constants;
  for (ArrayRef<Value> values : llvm::make_second_range(valuesByGlobal))
    llvm::append_range(constants, values);
  DerivedValues derived = findDerivedValues(flow, constants, Reach::Program);
  return {llvm::from_range, derived.getAll()};
}

namespace {
struct DeviceConstantsPass
    : constmemref::impl::ConstDeviceConstantsPassBase<DeviceConstantsPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTableCollection symbols;
    module.walk([&](gpu::LaunchOp op) { sinkConstants(op, symbols); });

    FlowAnalysis flow(module);
    SetVector<Value> constants = findHostConstants(module, flow, symbols);
    module.walk([&](Operation *op) {
      SetVector<Value> given;
      if (auto launch = dyn_cast<gpu::LaunchOp>(op))
        getUsedValuesDefinedAbove(launch.getBody(), given);
      else if (auto call = dyn_cast<gpu::LaunchFuncOp>(op))
        given.insert_range(call.getKernelOperands());
      const auto *constant = llvm::find_if(
          given, [&](Value value) { return constants.contains(value); });
      if (constant == given.end() || flow.getModel().isWaived(op))
        return;
      (emitError(op->getLoc()) << "this launch may give the kernel the host's "
                                  "address of a constant global")
              .attachNote(constant->getLoc())
          << "copy this into a 'gpu.alloc', or get the global in the kernel";
      signalPassFailure();
    });
  }
};
} // namespace
