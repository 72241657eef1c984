//===- StockDeallocation.cpp - Const under stock deallocation -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Stock deallocation frees a buffer at the end of its block unless a memref of
// it lives on, and it does not count const memrefs:
//
//   %view = scf.if %p {
//     %m = memref.alloc()
//     scf.yield (const.cast %m)       it would free %m before this yield
//   }
//
// Where that would happen, this model makes it refuse. That is for a host that
// calls it as a utility on typed IR. As a pass it sees plain memrefs.
//
//===----------------------------------------------------------------------===//

#include "Transforms/StockDeallocation.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "IR/Access/AccessModel.h"
#include "IR/Access/Views.h"
#include "IR/References.h"
#include "mlir/Dialect/Bufferization/IR/BufferDeallocationOpInterface.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::BufferDeallocationOpInterface;
using bufferization::DeallocationOptions;
using bufferization::DeallocationState;

static bool isHandled(Operation *op) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  return function && function->hasAttr(kViewsHandledAttrName);
}

/// Returns the first use, of `start` or of a value derived from it, that
/// `matches`. It looks into no callee, which another thread may be rewriting.
static OpOperand *
findUse(Value start,
        function_ref<bool(OpOperand &, const OperandAccess &)> matches) {
  AccessModel model;
  SetVector<Value> values;
  values.insert(start);
  for (size_t i = 0; i < values.size(); ++i) {
    for (OpOperand &use : values[i].getUses()) {
      OperandAccess access = isa<CallOpInterface>(use.getOwner())
                                 ? model.getForExternalCall(use, {}, 0)
                                 : model.get(use);
      if (matches(use, access))
        return &use;
      for (Value alias : access.aliases)
        if (findMemRef(alias.getType()))
          values.insert(alias);
    }
  }
  return nullptr;
}

static FailureOr<Operation *> refuse(Operation *op, OpOperand &use,
                                     StringRef problem) {
  InFlightDiagnostic error = emitError(op->getLoc())
                             << "stock deallocation " << problem;
  error.attachNote(use.getOwner()->getLoc())
      << "it goes on here; use '--const-deallocate' instead";
  return failure();
}

/// Returns whether no block of the function can own `memref`.
static bool isNeverOwned(Value memref) {
  memref = skipViewLikeOps(memref);
  if (auto argument = dyn_cast<BlockArgument>(memref))
    return argument.getOwner()->isEntryBlock() &&
           isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
  // What a borrow refers to is checked at the cast that made it const.
  return isa<memref::GetGlobalOp, memref::AllocaOp, BorrowOp>(
      memref.getDefiningOp());
}

namespace {
struct CastModel
    : BufferDeallocationOpInterface::ExternalModel<CastModel, CastOp> {
  FailureOr<Operation *> process(Operation *op, DeallocationState &,
                                 const DeallocationOptions &) const {
    Value source = op->getOperand(0);
    if (isHandled(op) || isa<ConstMemRefType>(source.getType()) ||
        isNeverOwned(source))
      return op;
    // The source keeps the memory alive to the end of each block that uses it.
    Region *region = source.getParentRegion();
    Block *block = region->findAncestorBlockInRegion(*op->getBlock());
    OpOperand *exit =
        findUse(op->getResult(0), [&](OpOperand &use, const auto &access) {
          Operation *user = use.getOwner();
          return isa<ConstMemRefType>(use.get().getType()) &&
                 (access.storedIn || !block->findAncestorOpInBlock(*user) ||
                  user == block->getTerminator());
        });
    if (exit)
      return refuse(op, *exit,
                    "may free this memory while a const view of it "
                    "is in use");
    return op;
  }
};
} // namespace

void constmemref::registerStockDeallocationCheck(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, ConstDialect *) {
    CastOp::attachInterface<CastModel>(*context);
  });
}
