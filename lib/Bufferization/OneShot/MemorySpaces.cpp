//===- MemorySpaces.cpp - Snapshots from another space --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A snapshot has the memory space of its source, but a tensor's type does not
// say so. Where it meets a tensor in another space, or a signature, it moves:
//
//   %t = const.to_tensor %in_space_1         %t = const.to_tensor %in_space_1
//                                     =>     %u = alloc_tensor() copy(%t)
//   return %t                                return %u
//
//===----------------------------------------------------------------------===//

#include "Bufferization/OneShot/Steps.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::AllocTensorOp;
using bufferization::BufferizationOptions;

static Attribute getSpace(ToTensorOp snapshot) {
  return snapshot.getSource().getType().getMemRefType().getMemorySpace();
}

/// Returns whether the result of the op is a new buffer in the space of `use`.
static bool passesSpaceOn(OpOperand &use) {
  auto copy = dyn_cast<AllocTensorOp>(use.getOwner());
  return copy ? !copy.getMemorySpace() : isa<tensor::PadOp>(use.getOwner());
}

/// Returns those of `snapshots` that must be in one space with another tensor
/// or with a signature, unless that is a snapshot of the same space.
static SmallVector<ToTensorOp> findMixed(Operation *scope,
                                         ArrayRef<ToTensorOp> snapshots,
                                         const BufferizationOptions &options) {
  bufferization::AnalysisState models(options);
  DenseSet<OpOperand *> noCopies;
  TensorSummary noLinks;
  TensorGraph graph(
      scope, models,
      [&](Operation *op) { return isa<func::CallOp>(op) ? &noLinks : nullptr; },
      noCopies);

  llvm::EquivalenceClasses<Value> sameSpace;
  DenseSet<Value> derived, inSignature;
  for (OpOperand *use : graph.getOperands()) {
    Operation *op = use->getOwner();
    SmallVector<Value> targets;
    for (const TensorLink &link : graph.getUse(*use).links)
      targets.push_back(link.to);
    if (passesSpaceOn(*use))
      targets.push_back(op->getResult(0));
    sameSpace.insert(use->get());
    for (Value target : targets)
      sameSpace.unionSets(use->get(), target);
    derived.insert_range(targets);
    if (isa<func::CallOp, func::ReturnOp>(op) && options.isOpAllowed(op))
      inSignature.insert(use->get());
  }

  return llvm::filter_to_vector(snapshots, [&](ToTensorOp snapshot) {
    return llvm::any_of(sameSpace.members(snapshot.getResult()),
                        [&](Value other) {
                          auto peer = other.getDefiningOp<ToTensorOp>();
                          return inSignature.contains(other) ||
                                 (peer ? getSpace(peer) != getSpace(snapshot)
                                       : !derived.contains(other));
                        });
  });
}

void constmemref::moveSnapshotsIntoDefaultSpace(
    Operation *module, const BufferizationOptions &options, OnCopy onCopy) {
  llvm::MapVector<Operation *, SmallVector<ToTensorOp>> elsewhere;
  walkModule(module, [&](Operation *op) {
    auto snapshot = dyn_cast<ToTensorOp>(op);
    if (!snapshot || !snapshot.getType().hasRank() || snapshot.use_empty() ||
        !options.isOpAllowed(op))
      return;
    std::optional<Attribute> space =
        options.defaultMemorySpaceFn(snapshot.getType());
    if (space && *space != getSpace(snapshot))
      elsewhere[op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>()]
          .push_back(snapshot);
  });

  for (auto &[scope, snapshots] : elsewhere) {
    for (ToTensorOp snapshot : findMixed(scope, snapshots, options)) {
      OpBuilder builder(snapshot);
      builder.setInsertionPointAfter(snapshot);
      Attribute space = *options.defaultMemorySpaceFn(snapshot.getType());
      auto copy =
          AllocTensorOp::create(builder, snapshot.getLoc(),
                                cast<RankedTensorType>(snapshot.getType()),
                                ValueRange(), snapshot.getResult());
      // An absent attribute would mean "the space of the source".
      copy.setMemorySpaceAttr(space ? space : builder.getI64IntegerAttr(0));
      snapshot.getResult().replaceAllUsesExcept(copy.getResult(), copy);
      onCopy(copy, {"the snapshot is needed in another memory space",
                    snapshot.getSource().getLoc()});
    }
  }
}
