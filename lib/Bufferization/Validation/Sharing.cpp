//===- Sharing.cpp - Do two tensors share a buffer now? -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Validation/Sharing.h"

#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// The kind of sharing that is still harmless, after the steps taken so far.
enum Excuse : uint8_t {
  None,
  /// The two have the same elements in the same order.
  InStep,
  /// The second lies in the inserted slice of the first. That needs a step
  /// through the extraction of this slice, and then `SameIndices`.
  InSlice,
  /// The same, and it has all elements of that slice in their order.
  IsSlice,
  /// Each index names the same element in both.
  SameIndices,
};

class PairWalk {
public:
  explicit PairWalk(const TensorGraph &graph,
                    OffsetSizeAndStrideOpInterface insertion = nullptr)
      : graph(graph), insertion(insertion) {}

  /// Returns whether the walks from the two meet in a way that has no excuse.
  bool meet(Value first, Value second, Excuse excuse);

private:
  Excuse stepFirst(const TensorLink &link, Excuse excuse) const;
  Excuse stepSecond(const TensorLink &link, Excuse excuse) const;
  bool isSliceKnownAt(Value value) const;
  bool areSharingResults(Value first, Value second) const;

  const TensorGraph &graph;
  OffsetSizeAndStrideOpInterface insertion;
};
} // namespace

Excuse PairWalk::stepFirst(const TensorLink &link, Excuse excuse) const {
  Overlap loosest = excuse == InStep ? Overlap::Reshaped : Overlap::Same;
  return link.overlap <= loosest ? excuse : None;
}

/// Returns whether the position of the slice was fixed before `value` was
/// defined. If not, an extraction further back may be from another iteration.
bool PairWalk::isSliceKnownAt(Value value) const {
  return llvm::all_of(insertion->getOperands(), [&](Value index) {
    return isTensor(index) || matchPattern(index, m_Constant()) ||
           graph.getPosition(index) < graph.getPosition(value);
  });
}

Excuse PairWalk::stepSecond(const TensorLink &link, Excuse excuse) const {
  if (excuse != InSlice && excuse != IsSlice)
    return stepFirst(link, excuse);
  if (isa<BlockArgument>(link.to))
    return isSliceKnownAt(link.to) ? excuse : None;
  Operation *op = link.from->getOwner();
  bool extractsSlice =
      isa<OffsetSizeAndStrideOpInterface>(op) &&
      isa<SubsetExtractionOpInterface>(op) &&
      cast<SubsetInsertionOpInterface>(&*insertion)
          .isEquivalentSubset(link.to, [](Value, Value) { return true; });
  if (extractsSlice)
    return SameIndices;
  return excuse == IsSlice && link.overlap == Overlap::Partial ? None : excuse;
}

bool PairWalk::areSharingResults(Value first, Value second) const {
  Operation *op = first.getDefiningOp();
  const TensorSummary *callee = op ? graph.getCallee(op) : nullptr;
  if (!callee)
    return false;
  unsigned one = cast<OpResult>(first).getResultNumber();
  unsigned other = cast<OpResult>(second).getResultNumber();
  return callee->sharingResults.count(std::minmax(one, other));
}

/// Returns whether both links can be taken on one way into an op or a block.
static bool goTogether(const TensorLink &first, const TensorLink &second) {
  return !first.successor || !second.successor ||
         (first.from->getOwner() == second.from->getOwner() &&
          first.successor == second.successor);
}

bool PairWalk::meet(Value first, Value second, Excuse excuse) {
  SetVector<std::tuple<Value, Value, unsigned>> pairs;
  pairs.insert({first, second, excuse});
  for (size_t i = 0; i < pairs.size(); ++i) {
    first = std::get<0>(pairs[i]);
    second = std::get<1>(pairs[i]);
    excuse = static_cast<Excuse>(std::get<2>(pairs[i]));
    if (first == second) {
      if (excuse != InStep && excuse != SameIndices)
        return true;
    } else if (graph.getPosition(first) > graph.getPosition(second)) {
      for (const TensorLink *link : graph.getLinksInto(first))
        pairs.insert({link->from->get(), second, stepFirst(*link, excuse)});
    } else if (graph.getPosition(first) < graph.getPosition(second)) {
      for (const TensorLink *link : graph.getLinksInto(second))
        pairs.insert({first, link->from->get(), stepSecond(*link, excuse)});
    } else if (areSharingResults(first, second)) {
      return true;
    } else {
      for (const TensorLink *one : graph.getLinksInto(first))
        for (const TensorLink *other : graph.getLinksInto(second))
          if (goTogether(*one, *other))
            pairs.insert({one->from->get(), other->from->get(),
                          stepSecond(*other, stepFirst(*one, excuse))});
    }
  }
  return false;
}

bool constmemref::mayShare(const TensorGraph &graph, Value first,
                           Value second) {
  return PairWalk(graph).meet(first, second, None);
}

bool constmemref::mayShareOutOfStep(const TensorGraph &graph, Value first,
                                    Value second) {
  return PairWalk(graph).meet(first, second, InStep);
}

static Value getDestination(Operation *insertion) {
  return cast<SubsetInsertionOpInterface>(insertion)
      .getDestinationOperand()
      .get();
}

bool constmemref::mayShareOutsideSlice(const TensorGraph &graph,
                                       OffsetSizeAndStrideOpInterface insertion,
                                       Value tensor) {
  return PairWalk(graph, insertion)
      .meet(getDestination(insertion), tensor, InSlice);
}

bool constmemref::mayShareUnlessItIsSlice(
    const TensorGraph &graph, OffsetSizeAndStrideOpInterface insertion,
    Value source) {
  return PairWalk(graph, insertion)
      .meet(getDestination(insertion), source, IsSlice);
}
