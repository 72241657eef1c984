//===- CopyRemarks.cpp - Saying why each copy is there --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/CopyRemarks.h"

#include "Bufferization/Scaffold.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::constmemref;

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
  // No op is the cause of that.
  if (obstacle.reason == kNotAnalyzed)
    return attach(copy, {obstacle.reason, {}});
  attach(copy, {obstacle.reason, obstacle.location, obstacle.remedy});
}

void CopyRemarks::addOriginals(Operation *module) {
  walkModule(module, [&](Operation *op) {
    if (isa<bufferization::AllocTensorOp, bufferization::CloneOp,
            memref::CopyOp>(op))
      attach(op, {"the program asks for it", {}});
  });
}

void CopyRemarks::addOthers(Operation *module) {
  walkModule(module, [&](Operation *op) {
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

void CopyRemarks::finish(Operation *module, bool quiet) {
  DenseMap<Operation *, Operation *> usersOfLayouts;
  module->walk([&](memref::CopyOp copy) {
    usersOfLayouts[copy] = findUserOfLayout(
        copy, copy.getLoc() != withoutTag<Reason>(copy.getLoc()));
  });
  walkModule(module, [&](Operation *op) {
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
    if (reason && !reason->remedy.empty())
      remark.attachNote() << reason->remedy;
  });
}
