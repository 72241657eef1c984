//===- Manageable.cpp - Which buffers the pass can free -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Deallocation/Manageable.h"

#include "Analysis/Flow/Queries.h"
#include "Bufferization/Workarounds/Workarounds.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns whether `use` may need the memory once no memref of it is alive.
static bool outlivesMemRefs(BufferUse use, const ExecutionOrder &order) {
  Value value = use.operand->get();
  bool isPlain = isa<BaseMemRefType>(value.getType());
  if (use.kinds & use::Return && !isPlain)
    return true;
  // An address, a pointer or a tensor keeps nothing alive.
  if (!isPlain && !isa<ConstMemRefType>(value.getType()) &&
      (isControlFlowOperand(*use.operand) || isInLaterBlock(*use.operand)))
    return true;
  Block *block = value.getParentRegion()->findAncestorBlockInRegion(
      *use.getOwner()->getBlock());
  return order.mayBeRunningAt(use.getOwner(), &block->back());
}

/// Returns whether the containers that `root` is stored in, and all that is
/// loaded from them, begin and end inside its block.
static bool staysInBlock(Value root, const ExecutionOrder &order,
                         FlowAnalysis &flow) {
  Block *block = root.getParentBlock();
  auto isInside = [&](Operation *op) {
    Operation *ancestor = block->findAncestorOpInBlock(*op);
    return ancestor && ancestor != &block->back() &&
           !order.mayBeRunningAt(op, &block->back());
  };
  DerivedValues derived = findDerivedValues(flow, root, Reach::Function);
  return llvm::all_of(derived.getAll(), [&](Value value) {
    return isInside(bufferization::getOwnerOfValue(value)) &&
           llvm::all_of(value.getUsers(), isInside);
  });
}

static void warnOfLeak(Value root, StringRef reason, Operation *cause) {
  InFlightDiagnostic warning = emitWarning(root.getLoc())
                               << "this buffer is not freed, because "
                               << reason;
  warning.attachNote(cause->getLoc()) << "the cause is here";
}

bool constmemref::canManage(Value root, const Aliases &aliases,
                            const BufferGraph &graph, FlowAnalysis &flow) {
  if (aliases.kinds & use::Free ||
      root.getDefiningOp()->hasAttr(
          bufferization::BufferizationDialect::kManualDeallocation))
    return false;

  if (root.getDefiningOp<memref::ReallocOp>() &&
      !(aliases.kinds & (use::Return | use::Keep)))
    warnOfLeak(root, "the program frees some reallocated buffers itself",
               root.getDefiningOp());

  if (Operation *store = aliases.findUser(use::Keep)) {
    if (mayGetAnotherOwner(flow, root))
      return false;
    if (flow.mayMeet(root, use::Escape | use::ConstEscape | use::Disclosed)) {
      warnOfLeak(root, "it goes where it cannot be followed", store);
      return false;
    }
    if (flow.mayMeet(root, use::Exit) ||
        !staysInBlock(root, graph.getOrder(), flow)) {
      warnOfLeak(root, "it is stored in memory that outlives its block", store);
      return false;
    }
  }
  for (BufferUse use : aliases.uses) {
    if (outlivesMemRefs(use, graph.getOrder())) {
      warnOfLeak(root,
                 "a view, a pointer or a task may use it after its "
                 "block has ended",
                 use.getOwner());
      return false;
    }
  }
  return true;
}

bool constmemref::canExpandReallocs(Operation *module) {
  if (!module->walk([](memref::ReallocOp) { return WalkResult::interrupt(); })
           .wasInterrupted())
    return false;
  FlowAnalysis flow(module);
  return !mayFreeReallocatedMemory(flow);
}
