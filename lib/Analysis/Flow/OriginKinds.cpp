//===- OriginKinds.cpp - The kinds of memory ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/OriginKinds.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns the kind of memory that an op allocates for `result`, if any.
static OriginKinds findAllocation(OpResult result) {
  if (isa<memref::AllocOp, memref::ReallocOp, CloneOp>(result.getOwner()))
    return origin::Heap;
  auto op = dyn_cast<MemoryEffectOpInterface>(result.getOwner());
  auto effect =
      op ? op.getEffectOnValue<MemoryEffects::Allocate>(result) : std::nullopt;
  if (!effect)
    return origin::None;
  return isa<SideEffects::AutomaticAllocationScopeResource>(
             effect->getResource())
             ? origin::Stack
             : origin::OtherAllocator;
}

/// Returns whether `value` is computed from one value and constants.
static bool hasOneInput(Value value) {
  Operation *op = value.getDefiningOp();
  return op && !op->getNumRegions() && isMemoryEffectFree(op) &&
         llvm::count_if(op->getOperands(), [](Value operand) {
           return !matchPattern(operand, m_Constant());
         }) == 1;
}

OriginKinds constmemref::findOwnOrigin(Value value, bool hasSources,
                                       const CallGraph &callGraph,
                                       AccessModel &model) {
  // Integers, tensors and handles are followed only once a known reference has
  // reached them. Any other input that they have was not followed.
  if (!isBuffer(value.getType()))
    return hasSources && hasOneInput(value) ? origin::None : origin::Unknown;

  if (auto argument = dyn_cast<BlockArgument>(value)) {
    if (const Function *function = callGraph.getOwnerOfArgument(value))
      return isPromisedImmutable(function->op, argument.getArgNumber())
                 ? origin::ImmutableArgument
                 : origin::Argument;
    Block *block = argument.getOwner();
    if (block->isEntryBlock() &&
        model.hasRole(block->getParentOp(), role::DeviceCode))
      return origin::Stack;
  } else {
    Operation *op = value.getDefiningOp();
    if (Operation *global = callGraph.getGlobal(op))
      return cast<memref::GlobalOp>(global).getConstant() ? origin::Constant
                                                          : origin::Global;
    if (isa<FromTensorOp>(op))
      return origin::Tensor;
    if (const CallSite *site = callGraph.lookupCall(op)) {
      if (!site->mayRunUnseenBody())
        return origin::None;
      bool mayBeNew = isa<BaseMemRefType>(value.getType()) &&
                      !callGraph.mayReturnReadOnly(
                          *site, cast<OpResult>(value).getResultNumber());
      return mayBeNew ? origin::External : origin::Unknown;
    }
    if (OriginKinds kind = findAllocation(cast<OpResult>(value)))
      return kind;
  }
  return hasSources && model.knowsAllInputs(value) ? origin::None
                                                   : origin::Unknown;
}
