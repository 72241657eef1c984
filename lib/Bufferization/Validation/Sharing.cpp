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
// Each side also remembers the last slice that it came out of. Two sides may
// meet in any way if constant offsets and sizes keep those slices apart.
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Validation/Sharing.h"

#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/SubsetOpInterface.h"
#include "llvm/Support/CheckedArithmetic.h"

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
} // namespace

class Sharing::PairWalk {
public:
  explicit PairWalk(Sharing &sharing, Slice insertion = nullptr)
      : graph(sharing.graph), answers(sharing.answers), insertion(insertion) {}

  /// Returns whether the walks from the two meet in a way that is not allowed.
  bool meet(TensorPart first, TensorPart second, Allowed allowed);

private:
  Allowed stepFirst(const TensorLink &link, Allowed allowed) const;
  Allowed stepSecond(const TensorLink &link, Allowed allowed) const;
  bool isSliceKnownAt(Value value) const;

  const TensorGraph &graph;
  DenseMap<State, bool> &answers;
  Slice insertion;
};

Allowed Sharing::PairWalk::stepFirst(const TensorLink &link,
                                     Allowed allowed) const {
  TensorOverlap loosest =
      allowed == SameOrder ? TensorOverlap::Reshaped : TensorOverlap::Same;
  return link.overlap <= loosest ? allowed : None;
}

/// Returns whether the position of the slice was fixed before `value` was
/// defined. If not, an extraction further back may be from another iteration.
bool Sharing::PairWalk::isSliceKnownAt(Value value) const {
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

Allowed Sharing::PairWalk::stepSecond(const TensorLink &link,
                                      Allowed allowed) const {
  if (allowed != WithinSlice && allowed != ExactlySlice)
    return stepFirst(link, allowed);
  if (isa<BlockArgument>(link.to))
    return isSliceKnownAt(link.to) ? allowed : None;
  // This compares only offsets, sizes and strides. The walk compares the
  // tensors. Upstream takes for granted that the ranks are equal.
  OffsetSizeAndStrideOpInterface extraction = getExtractionFrom(*link.from);
  bool extractsSlice =
      extraction &&
      extraction.getStaticSizes().size() ==
          Slice(insertion).getStaticSizes().size() &&
      cast<SubsetInsertionOpInterface>(&*insertion)
          .isEquivalentSubset(link.to, [](Value, Value) { return true; });
  if (extractsSlice)
    return SameIndices;
  return allowed == WithinSlice || keepsOrder(link) ? allowed : None;
}

/// Returns the part of the source of `link` that holds `part` of its target.
static TensorPart stepBack(const TensorLink &link, TensorPart part) {
  if (link.overlap == TensorOverlap::Same)
    return {link.from->get(), part.slice};
  return {link.from->get(), getExtractionFrom(*link.from)};
}

/// Returns the first and the last index that `slice` has in dimension `dim`, if
/// those are constants.
static std::optional<std::pair<int64_t, int64_t>>
getIndexRange(OffsetSizeAndStrideOpInterface slice, unsigned dim) {
  auto offset = getConstantIntValue(slice.getMixedOffsets()[dim]),
       size = getConstantIntValue(slice.getMixedSizes()[dim]),
       stride = getConstantIntValue(slice.getMixedStrides()[dim]);
  if (!offset || !size || !stride || *size < 1 || *stride < 1)
    return std::nullopt;
  std::optional<int64_t> last =
      llvm::checkedMulAdd(*size - 1, *stride, *offset);
  if (!last)
    return std::nullopt;
  return std::pair(*offset, *last);
}

/// Returns whether two slices of one tensor have no element in common.
static bool areDisjoint(OffsetSizeAndStrideOpInterface first,
                        OffsetSizeAndStrideOpInterface second) {
  if (!first || !second ||
      first.getStaticSizes().size() != second.getStaticSizes().size())
    return false;
  return llvm::any_of(
      llvm::seq<unsigned>(first.getStaticSizes().size()), [&](unsigned dim) {
        auto one = getIndexRange(first, dim),
             other = getIndexRange(second, dim);
        return one && other &&
               (one->second < other->first || other->second < one->first);
      });
}

/// Returns whether both links can be taken on one way into an op or a block.
static bool goTogether(const TensorLink &first, const TensorLink &second) {
  return !first.successor || !second.successor ||
         (first.from->getOwner() == second.from->getOwner() &&
          first.successor == second.successor);
}

bool Sharing::PairWalk::meet(TensorPart first, TensorPart second,
                             Allowed allowed) {
  SetVector<State> pairs;
  auto add = [&](TensorPart one, TensorPart other, Allowed kind) {
    pairs.insert(
        {one.tensor, one.slice, other.tensor, other.slice, kind,
         kind == WithinSlice || kind == ExactlySlice ? insertion : nullptr});
  };
  auto recordMeeting = [&] { return answers[pairs.front()] = true; };
  add(first, second, allowed);
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (auto known = answers.find(pairs[i]); known != answers.end()) {
      if (known->second)
        return recordMeeting();
      continue;
    }
    first = {std::get<0>(pairs[i]), std::get<1>(pairs[i])};
    second = {std::get<2>(pairs[i]), std::get<3>(pairs[i])};
    allowed = static_cast<Allowed>(std::get<4>(pairs[i]));
    uint32_t firstPosition = graph.getPosition(first.tensor),
             secondPosition = graph.getPosition(second.tensor);
    if (first.tensor == second.tensor) {
      if (allowed != SameOrder && allowed != SameIndices &&
          !areDisjoint(first.slice, second.slice))
        return recordMeeting();
    } else if (firstPosition > secondPosition) {
      for (const TensorLink *link : graph.getLinksInto(first.tensor))
        add(stepBack(*link, first), second, stepFirst(*link, allowed));
    } else if (firstPosition < secondPosition) {
      for (const TensorLink *link : graph.getLinksInto(second.tensor))
        add(first, stepBack(*link, second), stepSecond(*link, allowed));
    } else if (llvm::is_contained(graph.getSharingResults(first.tensor),
                                  second.tensor)) {
      return recordMeeting();
    } else {
      for (const TensorLink *one : graph.getLinksInto(first.tensor))
        for (const TensorLink *other : graph.getLinksInto(second.tensor))
          if (goTogether(*one, *other))
            add(stepBack(*one, first), stepBack(*other, second),
                stepSecond(*other, stepFirst(*one, allowed)));
    }
  }
  return answers[pairs.front()] = false;
}

bool Sharing::mayShare(TensorPart first, TensorPart second) {
  // This question does not name the slices, so all slices share its answer.
  if (areDisjoint(first.slice, second.slice) &&
      !PairWalk(*this).meet(first.tensor, second.tensor, SameIndices))
    return false;
  return PairWalk(*this).meet(first, second, None);
}

bool Sharing::mayShareExceptElementwise(Value first, Value second) {
  return PairWalk(*this).meet(first, second, SameOrder);
}

bool Sharing::mayShareOutsideSlice(TensorPart inserted, Value tensor) {
  return PairWalk(*this, inserted.slice)
      .meet(inserted.tensor, tensor, WithinSlice);
}

bool Sharing::mayShareUnlessItIsSlice(TensorPart inserted, Value source) {
  return PairWalk(*this, inserted.slice).meet(inserted, source, ExactlySlice);
}
