//===- CopyRemarks.cpp - Saying why each copy is there --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/CopyRemarks.h"

#include "Bufferization/OneShot/Models.h"
#include "Bufferization/Scaffold.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::OneShotAnalysisState;

template <typename Tag>
static Location withoutTag(Location loc) {
  return OpaqueLoc::getUnderlyingLocationOrNull<const Tag *>(loc)
             ? cast<OpaqueLoc>(loc).getFallbackLocation()
             : loc;
}

void CopyRemarks::attach(Operation *op, Reason reason) {
  if (reason.where)
    reason.where = withoutTag<Reason>(*reason.where);
  reasons.push_back(reason);
  op->setLoc(OpaqueLoc::get<const Reason *>(&reasons.back(),
                                            withoutTag<Reason>(op->getLoc())));
}

void CopyRemarks::add(Operation *copy, Obstacle obstacle) {
  attach(copy, {obstacle.reason, obstacle.location});
}

/// Returns what kept One-Shot from using the buffer of `operand` in place.
static Obstacle explainConflict(OpOperand &operand, const BufferGraph &graph,
                                const OneShotAnalysisState &state) {
  Operation *op = operand.getOwner();
  SmallVector<Value> roots = graph.findOrigins(operand.get()).roots;
  for (Value root : roots)
    if (isa<TensorType>(root.getType()) && !state.isWritable(root))
      return {"the tensor is not writable", root.getLoc()};

  SmallVector<BufferUse> uses = graph.follow(roots).uses;
  llvm::erase_if(uses, [&](BufferUse use) {
    return use.getOwner() == op
               ? use.operand == &operand
               : !graph.getOrder().mayRunAfter(op, use.getOwner());
  });
  for (BufferUse use : uses)
    if (use.kinds & use::Write && !state.bufferizesToMemoryWrite(operand))
      return {"the buffer is overwritten while this value is needed",
              use.getOwner()->getLoc()};
  for (BufferUse use : uses)
    if (use.kinds & use::Read)
      return {"the old value is read again", use.getOwner()->getLoc()};
  for (BufferUse use : uses)
    if (use.kinds & use::Write)
      return {"the old value is used as a destination",
              use.getOwner()->getLoc()};
  if (graph.getOrder().mayRunAfter(op, op, operand.get()))
    return {"each iteration needs the old value", operand.get().getLoc()};
  return {"the tensor conflicts with another that would share its buffer",
          operand.get().getLoc()};
}

void CopyRemarks::addConflicts(const TensorGraphs &graphs,
                               const OneShotAnalysisState &state) {
  for (const auto &entry : graphs) {
    walkScope(entry.first, [&](Operation *op) {
      if (isa<FromTensorOp, ToTensorOp>(op))
        if (auto obstacle = findReasonToCopy(op, state))
          return add(op, *obstacle);
      for (OpOperand &operand : op->getOpOperands())
        if (isa<TensorType>(operand.get().getType()) &&
            !state.isInPlace(operand) && !state.canOmitTensorCopy(operand))
          return add(op, explainConflict(operand, *entry.second, state));
      if (isa<scf::YieldOp, scf::ConditionOp>(op) && op->getNumOperands())
        attach(op, {"the loop yields a buffer that is not its own", {}});
      else if (isa<bufferization::AllocTensorOp, bufferization::CloneOp,
                   memref::CopyOp>(op))
        attach(op, {"the program asks for it", {}});
    });
  }
}

void CopyRemarks::addOthers(ModuleOp module) {
  module.walk([&](Operation *op) {
    if (isa<bufferization::AllocTensorOp, memref::CopyOp>(op) &&
        op->getLoc() == withoutTag<Reason>(op->getLoc()))
      return attach(op, {"its function was not analyzed", {}});
    if (isa<bufferization::AllocTensorOp, CloneOp>(op) ||
        !bufferization::hasTensorSemantics(op))
      return;
    StringRef text = "the op moves data from one buffer to another";
    if (isa<scaffold::UpdateOp>(op))
      text = "a clone has the identity layout, and the tensor's buffer may "
             "have another layout or memory space";
    else if (isa<FromTensorOp, bufferization::ToBufferOp>(op))
      text = "the tensor's buffer may have another layout or memory space "
             "than the view";
    else if (isa<tensor::CollapseShapeOp, tensor::ReshapeOp>(op))
      text = "the layout of the source does not allow this reshape";
    attach(op, {text, {}});
  });
}

/// Where One-Shot changes a layout, the copy has the location of its source.
/// Returns the op that wants the other layout.
static Operation *findUserOfLayout(memref::CopyOp copy, bool hasReason) {
  if ((hasReason && copy.getLoc() != copy.getSource().getLoc()) ||
      !copy.getTarget().getDefiningOp<memref::AllocOp>())
    return nullptr;
  for (Operation *user : copy.getTarget().getUsers())
    if (user != copy)
      return user;
  return nullptr;
}

void CopyRemarks::finish(ModuleOp module, bool quiet) {
  DenseMap<Operation *, Operation *> usersOfLayouts;
  module.walk([&](memref::CopyOp copy) {
    usersOfLayouts[copy] = findUserOfLayout(
        copy, copy.getLoc() != withoutTag<Reason>(copy.getLoc()));
  });
  module.walk([&](Operation *op) {
    const auto *reason =
        OpaqueLoc::getUnderlyingLocationOrNull<const Reason *>(op->getLoc());
    op->setLoc(withoutTag<Reason>(op->getLoc()));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(withoutTag<Reason>(argument.getLoc()));
    if (quiet || !isa<memref::CopyOp, bufferization::CloneOp, CloneOp>(op))
      return;
    if (Operation *user = usersOfLayouts.lookup(op)) {
      // A call may get the buffer through a `const.cast`.
      if (isa<CastOp>(user) && user->hasOneUse())
        user = *user->user_begin();
      emitRemark(withoutTag<Reason>(user->getLoc()), "copy needed: ")
          << "'" << user->getName() << "' takes another layout";
      return;
    }
    InFlightDiagnostic remark =
        emitRemark(op->getLoc(), "copy needed: ")
        << (reason ? reason->text : "One-Shot gives no reason");
    if (reason && reason->where)
      remark.attachNote(reason->where) << "the cause is here";
  });
}
