//===- SinkEmpty.cpp - A scratch tensor for each iteration ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   %e = tensor.empty()
//   scf.for ... {                            scf.for ... {
//                                     =>       %e = tensor.empty()
//     %t = linalg.fill outs(%e)                %t = linalg.fill outs(%e)
//     scf.yield %t                             scf.yield %t
//
// An empty tensor has no contents, so any other one will do as well.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Workarounds/Workarounds.h"

#include "IR/Views.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns the `tensor.empty` that `value` is a cast of, and then the casts.
static SmallVector<Operation *> findEmptyAndCasts(Value value) {
  SmallVector<Operation *> ops;
  Value source = skipViews(value, [&](Operation *op) {
    ops.push_back(op);
    return isa<tensor::CastOp>(op);
  });
  if (!source.getDefiningOp<tensor::EmptyOp>())
    return {};
  return llvm::to_vector(llvm::reverse(ops));
}

/// Returns whether the buffer of `start` may be yielded by a loop that is
/// around `start` but not around `empty`.
static bool isYielded(OpOperand &start, Operation *empty,
                      const bufferization::AnalysisState &state) {
  SetVector<OpOperand *> uses;
  uses.insert(&start);
  for (size_t i = 0; i < uses.size(); ++i) {
    Operation *user = uses[i]->getOwner(), *parent = user->getParentOp();
    if (user->hasTrait<OpTrait::IsTerminator>() &&
        isa<LoopLikeOpInterface>(parent) && !parent->isAncestor(empty) &&
        parent->isAncestor(start.getOwner()))
      return true;
    // What a callee returns is not known yet.
    if (isa<CallOpInterface>(user))
      continue;
    for (bufferization::AliasingValue alias : state.getAliasingValues(*uses[i]))
      uses.insert_range(llvm::make_pointer_range(alias.value.getUses()));
  }
  return false;
}

void constmemref::sinkEmptyTensors(
    ModuleOp module, const bufferization::BufferizationOptions &options) {
  bufferization::AnalysisState state(options);
  SetVector<Operation *> originals;
  module.walk([&](Operation *user) {
    for (OpOperand &use : user->getOpOperands()) {
      SmallVector<Operation *> ops = findEmptyAndCasts(use.get());
      if (ops.empty() || ops.front()->getBlock() == user->getBlock() ||
          isa<tensor::CastOp>(user) || !isYielded(use, ops.front(), state))
        continue;
      OpBuilder builder(user);
      IRMapping mapping;
      for (Operation *op : ops)
        builder.clone(*op, mapping);
      use.set(mapping.lookup(use.get()));
      originals.insert_range(ops);
    }
  });
  for (Operation *op : llvm::reverse(originals))
    if (op->use_empty())
      op->erase();
}
