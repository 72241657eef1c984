//===- Exemptions.cpp - What the legalizer leaves as it is ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A const type is checked more strictly than the attribute that it replaces:
//
//   func.func @dup(%m {const.readonly}) {
//     %copy = bufferization.clone %m
//     return %copy
//   }
//
//   %own = memref.alloc()
//   %result = func.call @dup(%own)
//   memref.store %x, %result[%i]
//
// `bufferization.clone` may return its operand. If %m became const, the store
// could write through a const view, which C3 rejects. So %m keeps the
// attribute, and the program stays accepted.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Legalize/Legalize.h"

#include "Analysis/Alias/Frees.h"
#include "Analysis/Alias/MemoryAnalysis.h"
#include "Analysis/Flow/Queries.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/References.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace mlir::constmemref;

constexpr UseKinds kHandedToCaller = use::Return | use::StoreForCaller;

/// Returns whether `root` has an op that could be exempt. That saves most
/// programs an analysis.
static bool mayHaveExemptions(Operation *root) {
  AccessModel model;
  auto frees = [&](OpOperand &use) {
    return isa<BaseMemRefType>(use.get().getType()) && model.get(use).frees;
  };
  auto isCandidate = [&](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (!function)
      return isa<bufferization::ToBufferOp>(op) ||
             llvm::any_of(op->getOpOperands(), frees);
    // A container, or any result but a float, may carry a reference back.
    return !function.isExternal() && function.getArgAttrsAttr() &&
           (!llvm::all_of(function.getResultTypes(),
                          llvm::IsaPred<FloatType>) ||
            llvm::any_of(function.getArgumentTypes(), isContainer));
  };
  return root
      ->walk<WalkOrder::PreOrder>([&](Operation *op) {
        return isCandidate(op) ? WalkResult::interrupt()
                               : WalkResult::advance();
      })
      .wasInterrupted();
}

LegalizeExemptions constmemref::findLegalizeExemptions(Operation *root,
                                                       bool copiesOnWrite) {
  LegalizeExemptions exemptions;
  if (!mayHaveExemptions(root))
    return exemptions;
  MemoryAnalysis analysis(root);
  FlowAnalysis &flow = analysis.getFlow();
  for (Value parameter : findParametersChangedAfterReturn(flow)) {
    // If the callee itself breaks its promise, that is an error in either form.
    std::optional<FoundUse> misuse = flow.findReasonToBeMutable(parameter);
    if (!misuse || misuse->isWaived)
      exemptions.parameters.insert(parameter);
  }
  // Passing freed memory is harmless if the callee does not touch it, but C8
  // forbids it for a const view.
  exemptions.parameters.insert_range(
      findParametersPassedAfterFree(flow, analysis.getOrder()));

  // A `to_buffer` would become a `const.from_tensor`, whose result may not be
  // freed, returned, stored or lost. So keep the `to_buffer` if its result has
  // such a use. Convert it anyway if it is written, which is a fault in either
  // form, or if `on-write=copy` will clone it.
  root->walk([&](bufferization::ToBufferOp op) {
    UseKinds forbidden = use::Store | use::ConstEscape | use::ReadOnlyReturn;
    if (!copiesOnWrite)
      forbidden |= use::Change | kHandedToCaller;
    if (flow.mayMeet(op.getResult(), forbidden) &&
        !flow.mayMeet(op.getResult(), copiesOnWrite
                                          ? use::Change | kHandedToCaller
                                          : use::Write))
      exemptions.ops.insert(op);
  });
  return exemptions;
}
