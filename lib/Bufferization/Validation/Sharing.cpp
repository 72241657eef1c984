//===- Sharing.cpp - Do two tensors share a buffer now? -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The walk carries the kind of sharing that is still allowed. For the fill in
//
//   %s = tensor.extract_slice %t[%i]
//   %f = linalg.fill outs(%s)
//   tensor.insert_slice %f into %t[%i]
//
// it starts at (%t, %s) with `WithinSlice`. The step from %s goes through the
// extraction of that very slice, to (%t, %t) with `SameIndices`. So the two
// meet in a way that is allowed.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Validation/Sharing.h"

#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// The kind of sharing that is still harmless, after the steps taken so far.
enum Allowed : uint8_t {
  None,
  /// The two have the same elements in the same order.
  SameOrder,
  /// The second lies in the inserted slice of the first. That needs a step
  /// through the extraction of this slice, and then `SameIndices`.
  WithinSlice,
  /// The same, and it has all elements of that slice in their order.
  ExactlySlice,
  /// Each index names the same element in both.
  SameIndices,
};

class PairWalk {
public:
  explicit PairWalk(const TensorGraph &graph,
                    OffsetSizeAndStrideOpInterface insertion = nullptr)
      : graph(graph), insertion(insertion) {}

  /// Returns whether the walks from the two meet in a way that is not allowed.
  bool meet(Value first, Value second, Allowed allowed);

private:
  Allowed stepFirst(const TensorLink &link, Allowed allowed) const;
  Allowed stepSecond(const TensorLink &link, Allowed allowed) const;
  bool isSliceKnownAt(Value value) const;
  bool areSharingResults(Value first, Value second) const;

  const TensorGraph &graph;
  OffsetSizeAndStrideOpInterface insertion;
};
} // namespace

Allowed PairWalk::stepFirst(const TensorLink &link, Allowed allowed) const {
  TensorOverlap loosest =
      allowed == SameOrder ? TensorOverlap::Reshaped : TensorOverlap::Same;
  return link.overlap <= loosest ? allowed : None;
}

/// Returns whether the position of the slice was fixed before `value` was
/// defined. If not, an extraction further back may be from another iteration.
bool PairWalk::isSliceKnownAt(Value value) const {
  return llvm::all_of(insertion->getOperands(), [&](Value index) {
    return isTensor(index) || matchPattern(index, m_Constant()) ||
           graph.getPosition(index) < graph.getPosition(value);
  });
}

/// Returns whether the elements of `link.to` are in the order of its source. A
/// part of a slice that has the slice's size is then all of it.
static bool keepsOrder(const TensorLink &link) {
  auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(link.from->getOwner());
  return link.overlap != TensorOverlap::Partial ||
         (slice && llvm::all_of(slice.getStaticStrides(),
                                [](int64_t stride) { return stride > 0; }));
}

Allowed PairWalk::stepSecond(const TensorLink &link, Allowed allowed) const {
  if (allowed != WithinSlice && allowed != ExactlySlice)
    return stepFirst(link, allowed);
  if (isa<BlockArgument>(link.to))
    return isSliceKnownAt(link.to) ? allowed : None;
  Operation *op = link.from->getOwner();
  // This compares only offsets, sizes and strides. The walk compares the
  // tensors.
  bool extractsSlice =
      isa<OffsetSizeAndStrideOpInterface>(op) &&
      isa<SubsetExtractionOpInterface>(op) &&
      cast<SubsetInsertionOpInterface>(&*insertion)
          .isEquivalentSubset(link.to, [](Value, Value) { return true; });
  if (extractsSlice)
    return SameIndices;
  return allowed == WithinSlice || keepsOrder(link) ? allowed : None;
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

bool PairWalk::meet(Value first, Value second, Allowed allowed) {
  SetVector<std::tuple<Value, Value, unsigned>> pairs;
  pairs.insert({first, second, allowed});
  for (size_t i = 0; i < pairs.size(); ++i) {
    first = std::get<0>(pairs[i]);
    second = std::get<1>(pairs[i]);
    allowed = static_cast<Allowed>(std::get<2>(pairs[i]));
    if (first == second) {
      if (allowed != SameOrder && allowed != SameIndices)
        return true;
    } else if (graph.getPosition(first) > graph.getPosition(second)) {
      for (const TensorLink *link : graph.getLinksInto(first))
        pairs.insert({link->from->get(), second, stepFirst(*link, allowed)});
    } else if (graph.getPosition(first) < graph.getPosition(second)) {
      for (const TensorLink *link : graph.getLinksInto(second))
        pairs.insert({first, link->from->get(), stepSecond(*link, allowed)});
    } else if (areSharingResults(first, second)) {
      return true;
    } else {
      for (const TensorLink *one : graph.getLinksInto(first))
        for (const TensorLink *other : graph.getLinksInto(second))
          if (goTogether(*one, *other))
            pairs.insert({one->from->get(), other->from->get(),
                          stepSecond(*other, stepFirst(*one, allowed))});
    }
  }
  return false;
}

bool constmemref::mayShare(const TensorGraph &graph, Value first,
                           Value second) {
  return PairWalk(graph).meet(first, second, None);
}

bool constmemref::mayShareExceptElementwise(const TensorGraph &graph,
                                            Value first, Value second) {
  return PairWalk(graph).meet(first, second, SameOrder);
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
      .meet(getDestination(insertion), tensor, WithinSlice);
}

bool constmemref::mayShareUnlessItIsSlice(
    const TensorGraph &graph, OffsetSizeAndStrideOpInterface insertion,
    Value source) {
  return PairWalk(graph, insertion)
      .meet(getDestination(insertion), source, ExactlySlice);
}
