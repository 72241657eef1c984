//===- DataFlow.cpp - Memory behind integers and tensors ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/DataFlow.h"

#include "IR/Access/Effects.h"
#include "IR/References.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

bool constmemref::isSubscript(OpOperand &operand) {
  Operation *op = operand.getOwner();
  auto memrefs = llvm::make_filter_range(op->getOperandTypes(),
                                         llvm::IsaPred<BaseMemRefType>);
  return operand.get().getType().isIndex() && !memrefs.empty() &&
         !op->getNumRegions() &&
         !isa<memref::ReinterpretCastOp, memref::ViewOp>(op) &&
         (isa<ViewLikeOpInterface, memref::LoadOp>(op) ||
          llvm::none_of(memrefs, [](Type type) {
            return getElementTypeOrSelf(type).isIndex();
          }));
}

OperandAccess constmemref::getAccessThroughAddress(OpOperand &operand,
                                                   bool isPure, bool mayWrite) {
  Operation *op = operand.getOwner();
  OperandAccess access;
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op)) {
    if (auto inductionVars = loop.getLoopInductionVars()) {
      llvm::append_range(access.aliases, *inductionVars);
      return access;
    }
  }
  // What a branch does not forward only decides which way it goes.
  if (isa<RegionBranchOpInterface, BranchOpInterface>(op))
    return access;
  if (mayWrite || op->getNumResults() == 0 || op->getNumRegions() ||
      llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
    return expandEffects(operand, effect::Unknown);

  // A load may give the operand back, as the value of its masked lanes.
  Type scalar = getElementTypeOrSelf(operand.get());
  for (Value result : op->getResults())
    if (isPure ||
        (isData(result.getType()) && getElementTypeOrSelf(result) == scalar))
      access.aliases.push_back(result);
  return access;
}

bool constmemref::isSparseTensor(Type type) {
  auto ranked = dyn_cast<RankedTensorType>(type);
  return ranked && ranked.getEncoding() &&
         ranked.getEncoding().getDialect().getNamespace() == "sparse_tensor";
}

OperandAccess constmemref::getAccessThroughTensor(OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (auto destinations = dyn_cast<DestinationStyleOpInterface>(op)) {
    // One-Shot copies a destination that is not writable, so the results are
    // other memory. The sparsifier makes no such copy.
    bool isInPlace = destinations.isDpsInit(&operand) &&
                     isSparseTensor(operand.get().getType());
    return expandEffects(operand, isInPlace ? effect::Update | effect::View
                                            : effect::Read);
  }

  // Any other op may be a slice, a reshape or a cast, unless it computes each
  // element anew.
  OperandAccess access = expandEffects(operand, effect::Read);
  if (op->hasTrait<OpTrait::Elementwise>())
    return access;
  auto addIfView = [&](Value value) {
    if (isa<TensorType>(value.getType()) || !isData(value.getType()))
      access.aliases.push_back(value);
  };
  llvm::for_each(op->getResults(), addIfView);
  for (Region &region : op->getRegions())
    llvm::for_each(region.getArguments(), addIfView);
  return access;
}
