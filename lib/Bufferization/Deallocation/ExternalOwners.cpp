//===- ExternalOwners.cpp - Buffers that external code may own ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Deallocation/ExternalOwners.h"

#include "Analysis/Flow/Queries.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

static constexpr StringLiteral kBufferizedAttrName =
    "constmemref.from_bufferization";
static constexpr StringLiteral kProgramAllocationAttrName =
    "const_scaffold.program_allocation";
static constexpr StringLiteral kReturnedTensorsAttrName =
    "const_scaffold.returned_tensors";

bool constmemref::isFromBufferization(Operation *op) {
  return op->hasAttr(kBufferizedAttrName);
}

static bool isHeapAllocation(Operation *op) {
  return isa<memref::AllocOp, memref::ReallocOp, bufferization::CloneOp,
             CloneOp>(op);
}

/// Returns the allocations that have neither `from_bufferization` nor the
/// temporary mark of the program's own. Removes that temporary mark.
static SmallVector<Value> takeUnmarkedAllocations(Operation *module) {
  SmallVector<Value> buffers;
  walkModule(module, [&](Operation *op) {
    if (isHeapAllocation(op) && !isFromBufferization(op) &&
        !op->removeAttr(kProgramAllocationAttrName))
      buffers.push_back(op->getResult(0));
  });
  return buffers;
}

/// Such a clone may turn into the tensor's own buffer.
static bool isCloneOfTensor(Value buffer) {
  auto clone = buffer.getDefiningOp<CloneOp>();
  return clone && isa_and_nonnull<FromTensorOp, bufferization::ToBufferOp>(
                      skipViews(clone.getSource(), isCast).getDefiningOp());
}

void constmemref::markBeforeBufferization(Operation *module) {
  auto unit = UnitAttr::get(module->getContext());
  SymbolTable symbols(module);
  walkModule(module, [&](Operation *op) {
    auto call = dyn_cast<func::CallOp>(op);
    auto callee =
        call ? symbols.lookup<func::FuncOp>(call.getCallee()) : nullptr;
    if (callee && callee.isExternal() &&
        llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>) &&
        llvm::none_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>))
      op->setAttr(kBufferizedAttrName, unit);
    if (auto function = dyn_cast<func::FuncOp>(op);
        function &&
        llvm::any_of(function.getResultTypes(), llvm::IsaPred<TensorType>))
      op->setAttr(kReturnedTensorsAttrName, unit);
  });

  SmallVector<Value> buffers = takeUnmarkedAllocations(module);
  llvm::erase_if(buffers, isCloneOfTensor);
  if (buffers.empty())
    return;
  FlowAnalysis flow(module);
  SmallVector<Value> disclosed = findDisclosed(flow, buffers);
  // If a clone that external code gets is elided, that code gets the source of
  // the clone instead. So all of the program's allocations are marked then.
  bool hasClone = llvm::any_of(disclosed, [](Value buffer) {
    return !!buffer.getDefiningOp<CloneOp>();
  });
  for (Value buffer : hasClone ? buffers : disclosed)
    buffer.getDefiningOp()->setAttr(kProgramAllocationAttrName, unit);
}

void constmemref::markAfterBufferization(Operation *module) {
  auto unit = UnitAttr::get(module->getContext());
  FlowAnalysis flow(module);
  for (Value buffer : findDisclosed(flow, takeUnmarkedAllocations(module)))
    buffer.getDefiningOp()->setAttr(kBufferizedAttrName, unit);

  auto mayBeConstant = [&](Value result) {
    return !!flow.findReadOnlySource(result, ReadOnlyKind::Stock);
  };
  for (auto function : module->getRegion(0).getOps<func::FuncOp>())
    if (function->removeAttr(kReturnedTensorsAttrName))
      for (auto exit : function.getOps<func::ReturnOp>())
        if (llvm::any_of(exit.getOperands(), mayBeConstant))
          function->setAttr(kBufferizedAttrName, unit);
}

void constmemref::dropBufferizationMarks(Operation *module) {
  module->walk([](Operation *op) {
    if (op->getDiscardableAttr(kBufferizedAttrName))
      op->removeDiscardableAttr(kBufferizedAttrName);
  });
}

ExternalOwners::ExternalOwners(FlowAnalysis &flow) : flow(flow) {
  const CallGraph &callGraph = flow.getCallGraph();
  SmallVector<Value> allocations, unmarked, others;
  callGraph.getRoot()->walk([&](Operation *op) {
    for (Value result : op->getResults()) {
      if (!isa<BaseMemRefType>(result.getType()) || isFromBufferization(op))
        continue;
      OriginKinds kinds = findOwnOrigin(result, /*hasSources=*/false, callGraph,
                                        flow.getModel());
      if (isHeapAllocation(op))
        allocations.push_back(result);
      else if (kinds == origin::External)
        unmarked.push_back(result);
      else if (kinds == origin::OtherAllocator)
        others.push_back(result);
    }
  });
  // Bufferization marks only what external code may get. Nobody else can own
  // the other allocations, whoever made them.
  llvm::append_range(unmarked, findDisclosed(flow, allocations));
  notFromBufferization =
      findDerivedValues(flow, unmarked, Reach::Program).references;
  otherAllocators = findDerivedValues(flow, others, Reach::Program).references;
}

std::optional<Obstacle> ExternalOwners::find(Value root,
                                             OriginKinds kinds) const {
  Operation *op = root.getDefiningOp();
  if (isFromBufferization(op))
    return std::nullopt;
  if (!isHeapAllocation(op) && otherAllocators.contains(root))
    return Obstacle{"it may be from another allocator", root.getLoc()};
  const CallSite *site = flow.getCallGraph().lookupCall(op);
  if (kinds & origin::Constant &&
      (site->mayCallUnknown ||
       !llvm::all_of(site->callees, [](const Function *callee) {
         return isFromBufferization(callee->op);
       })))
    return Obstacle{"the callee may also return a constant; use "
                    "'deallocate=true' to have that copied",
                    root.getLoc()};
  if (!notFromBufferization.contains(root))
    return std::nullopt;
  if (kinds & origin::External)
    return Obstacle{"it may belong to external code; use 'deallocate=true' if "
                    "such a result is always a new buffer",
                    root.getLoc()};
  if (auto use = flow.findUse(
          root, use::UnknownOp | use::ExternalCall | use::UnknownCall,
          Copies::AreDistinct))
    return Obstacle{"external code may free it; describe that code in "
                    "'const.effects', or use 'deallocate=true'",
                    use->op->getLoc()};
  return std::nullopt;
}
