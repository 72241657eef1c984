//===- FunctionSummaries.cpp - What a call does to its buffers ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/FunctionSummaries.h"

using namespace mlir;
using namespace mlir::constmemref;

ParameterSummary FunctionSummaries::describeParameter(Value parameter) {
  ParameterSummary summary;
  summary.kinds = use::Read;
  // The graph follows an unsafe cast, and the caller sees its own results.
  for (uint32_t bit = use::Write; bit <= use::Last; bit <<= 1) {
    auto kind = UseKinds(bit);
    if (!(kind & (use::UnsafeCast | use::Exit)) &&
        flow.mayMeet(parameter, kind,
                     kind & use::Retained ? Copies::AreDistinct
                                          : Copies::MayAlias))
      summary.kinds |= kind;
  }

  const FlowGraph &graph = flow.getGraph();
  for (NodeId id :
       graph.findDerived(graph.lookup(parameter), [](const Edge &edge) {
         return edge.staysInFunction() && !edge.mayCopy();
       }))
    if (!graph.getNode(id).value && !graph.getNode(id).level)
      summary.results.push_back(graph.getBoundary(id).index);
  return summary;
}

bool constmemref::mayShareAllocation(ArrayRef<const Origin *> lhs,
                                     ArrayRef<const Origin *> rhs) {
  for (const Origin *one : lhs)
    for (const Origin *other : rhs)
      if ((one->kind & origin::Owned) && (other->kind & origin::Owned) &&
          one->mayHaveSameIdentity(*other))
        return true;
  return false;
}
