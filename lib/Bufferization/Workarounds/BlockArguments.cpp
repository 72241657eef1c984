//===- BlockArguments.cpp - Tensors across branches -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   cf.br ^next(%t : tensor<4xf32>)          %m = to_buffer %t
//                                            cf.br ^next(%m : memref<4xf32>)
// ^next(%a: tensor<4xf32>):          =>    ^next(%b: memref<4xf32>):
//                                            %a = to_tensor %b
//
// An argument starts with the buffer type of the first tensor that reaches it,
// and gets dynamic strides once another one differs.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Workarounds/Workarounds.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::constmemref;
using bufferization::BufferizationOptions;
using bufferization::BufferizationState;

namespace {
struct Merge {
  BlockArgument argument;
  TensorType type;
  /// The first is from a block that comes before the argument's own.
  SmallVector<OpOperand *, 2> inputs;
};
} // namespace

/// Adds the tensor arguments of the blocks in `region`, and in the regions
/// there, so that each comes after those that its first input is made from.
static void findMerges(Region &region, const BufferizationOptions &options,
                       llvm::MapVector<Value, Merge> &merges) {
  for (Block *block : getBlocksSortedByDominance(region)) {
    for (Operation &op : *block)
      if (!op.hasTrait<OpTrait::SymbolTable>())
        for (Region &inner : op.getRegions())
          findMerges(inner, options, merges);
    if (!block->getNumSuccessors())
      continue;
    for (auto [index, successor] : llvm::enumerate(block->getSuccessors())) {
      if (!areBranchesBufferized(successor, options))
        continue;
      auto branch = cast<BranchOpInterface>(block->getTerminator());
      SuccessorOperands operands = branch.getSuccessorOperands(index);
      for (BlockArgument argument : successor->getArguments())
        if (auto type = dyn_cast<TensorType>(argument.getType()))
          merges.try_emplace(argument, Merge{argument, type, {}})
              .first->second.inputs.push_back(&branch->getOpOperand(
                  operands.getOperandIndex(argument.getArgNumber())));
    }
  }
}

bool constmemref::areBranchesBufferized(Block *block,
                                        const BufferizationOptions &options) {
  return llvm::all_of(block->getUses(), [&](BlockOperand &use) {
    auto branch = dyn_cast<BranchOpInterface>(use.getOwner());
    return branch && options.isOpAllowed(branch) &&
           !branch.getSuccessorOperands(use.getOperandNumber())
                .getProducedOperandCount();
  });
}

static LogicalResult chooseTypes(MutableArrayRef<Merge> merges,
                                 const BufferizationOptions &options,
                                 const BufferizationState &state) {
  for (Merge &merge : merges) {
    auto type = bufferization::getBufferType(merge.inputs.front()->get(),
                                             options, state);
    if (failed(type))
      return failure();
    merge.argument.setType(*type);
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (Merge &merge : merges) {
      auto current = cast<BaseMemRefType>(merge.argument.getType());
      Type loosest = bufferization::getMemRefTypeWithFullyDynamicLayout(
          merge.type, current.getMemorySpace());
      for (OpOperand *input : merge.inputs) {
        auto type = bufferization::getBufferType(input->get(), options, state);
        if (failed(type))
          return failure();
        if (cast<BaseMemRefType>(*type).getMemorySpace() !=
            current.getMemorySpace())
          return emitError(input->getOwner()->getLoc(),
                           "branches pass tensors in different memory spaces");
        if (*type == current || current == loosest)
          continue;
        merge.argument.setType(loosest);
        changed = true;
      }
    }
  }
  return success();
}

LogicalResult
constmemref::bufferizeBlockArguments(Operation *module,
                                     const BufferizationOptions &options,
                                     const BufferizationState &state) {
  llvm::MapVector<Value, Merge> found;
  for (Region &region : module->getRegions())
    findMerges(region, options, found);
  auto merges = llvm::to_vector(llvm::make_second_range(found));

  for (Merge &merge : merges) {
    BlockArgument argument = merge.argument;
    argument.setType(
        bufferization::getMemRefTypeWithFullyDynamicLayout(merge.type));
    auto builder = OpBuilder::atBlockBegin(argument.getOwner());
    auto tensor = bufferization::ToTensorOp::create(builder, argument.getLoc(),
                                                    merge.type, argument);
    argument.replaceAllUsesExcept(tensor.getResult(), tensor);
  }
  if (failed(chooseTypes(merges, options, state)))
    return failure();
  for (Merge &merge : merges) {
    for (OpOperand *input : merge.inputs) {
      OpBuilder builder(input->getOwner());
      input->set(bufferization::ToBufferOp::create(
          builder, input->getOwner()->getLoc(), merge.argument.getType(),
          input->get()));
    }
  }
  return success();
}
