//===- LegalizeExemptions.cpp - What the legalizer leaves as it is --------===//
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

#include "Transforms/Legalize.h"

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
  auto isCandidate = [](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (!function)
      return isa<bufferization::ToBufferOp, memref::DeallocOp,
                 memref::ReallocOp>(op);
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

/// Adds each parameter that may come back from a call as a plain reference,
/// which the caller goes on to change.
static void exemptReturnedParameters(FlowAnalysis &flow,
                                     LegalizeExemptions &exemptions) {
  const FlowGraph &graph = flow.getGraph();
  for (const Edge &edge : graph.getEdges()) {
    // Whoever gets a copy may free it.
    UseKinds forbidden = (use::Change | kHandedToCaller) &
                         ~(edge.mayCopy() ? use::AnyFree : UseKinds());
    if (edge.kind != Edge::Summary || edge.operand == kNone ||
        graph.getNode(edge.to).isConst || !flow.mayMeet(edge.to, forbidden))
      continue;
    const CallSite &site = *flow.getCallGraph().lookupCall(edge.op);
    unsigned index =
        *site.getArgumentIndex(edge.op->getOpOperand(edge.operand));
    for (const Function *callee : site.callees) {
      if (!callee->isDefined || index >= callee->op.getNumArguments())
        continue;
      // If the callee breaks its promise, that is an error in either form.
      Value parameter = callee->op.getArgument(index);
      const Reachability *uses = flow.findReasonToBeMutable(parameter);
      if (!uses || flow.getSink(*uses, graph.lookup(parameter)).isWaived)
        exemptions.parameters.insert({callee->op, index});
    }
  }
}

/// Adds each parameter that a call gives memory which was freed before. That is
/// harmless if the callee does not touch it, but C8 forbids it for a const
/// view.
static void exemptDanglingParameters(FlowAnalysis &flow,
                                     LegalizeExemptions &exemptions) {
  const FlowGraph &graph = flow.getGraph();
  std::vector<NodeId> bases = graph.findBases();
  DenseMap<NodeId, SmallVector<Operation *, 1>> frees;
  for (const Sink &sink : graph.getSinks())
    if (sink.kind & use::AnyFree)
      frees[bases[graph.getOriginal(sink.node)]].push_back(sink.op);
  DominanceInfo dominance;
  for (const Edge &edge : graph.getEdges()) {
    auto it = frees.find(bases[graph.getOriginal(edge.from)]);
    if (edge.kind != Edge::Pass || graph.getNode(edge.from).level ||
        it == frees.end() || llvm::none_of(it->second, [&](Operation *free) {
          return dominance.properlyDominates(free, edge.op);
        }))
      continue;
    const Boundary &parameter = graph.getBoundary(edge.to);
    exemptions.parameters.insert({parameter.function->op, parameter.index});
  }
}

LegalizeExemptions constmemref::findLegalizeExemptions(Operation *root,
                                                       bool copiesOnWrite) {
  LegalizeExemptions exemptions;
  if (!mayHaveExemptions(root))
    return exemptions;
  FlowAnalysis flow(root);
  exemptReturnedParameters(flow, exemptions);
  exemptDanglingParameters(flow, exemptions);
  // A view of a tensor may not be freed, returned, stored or lost, and a buffer
  // of one may. A write is a fault in both, which only a copy mends.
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
