//===- Origins.h - Where may this reference come from? --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An *origin* is a piece of memory as one function sees it. Each node of the
// flow graph gets the set of origins that it may refer to:
//
//   func.func @f(%arg, %p) {                  %arg   {argument #0}
//     %a = memref.alloc()                     %a     {the alloc}
//     %x = "acme.find"()                      %x     {unknown}
//     %m = arith.select %p, %a, %x            %m     {the alloc, unknown}
//
// An input that is not modelled adds *unknown*. Each origin also says who else
// can name it. An allocation whose reference never leaves our sight is not
// *exposed*, and so is different from any unknown memory.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_ORIGINS_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_ORIGINS_H

#include "Analysis/Flow/FlowAnalysis.h"
#include "Analysis/Order/ExecutionOrder.h"

namespace mlir::constmemref {

/// Who else can name some memory, in rising order. A const reference counts.
enum class Exposure : uint8_t {
  /// Only the references that the flow graph shows.
  None,
  /// Code that we cannot see has had a reference; see `use::Disclosed`.
  Disclosed,
  /// A reference stays in some memory; see `use::Retained`.
  Retained,
};

/// Returns who else can name memory that meets uses of these kinds. The memory
/// of a tensor is disclosed: it may come back as the buffer of any other
/// tensor.
inline Exposure getExposure(UseKinds kinds) {
  if (kinds & use::Retained)
    return Exposure::Retained;
  return kinds & (use::Disclosed | use::ShowAsTensor) ? Exposure::Disclosed
                                                      : Exposure::None;
}

/// What other names may do with the memory of a parameter during the call, from
/// the most to the least.
enum class OtherAccess : uint8_t {
  Unknown,
  /// They may read it.
  NoOtherWriter,
  /// They may read it only if nobody writes it. This is `const.exclusive`.
  Exclusive,
};

struct Origin {
  /// One flag of `origin`.
  OriginKinds kind;
  /// The function of an argument, the global, or the op or call that allocates.
  /// Null for a *wildcard*, which stands for all memory of its kind and
  /// exposure.
  Operation *op = nullptr;
  /// The argument, or the result of the allocating op, which for a call is in a
  /// callee. Null stands for all that belong to `op`.
  Value value = {};
  Exposure exposure = Exposure::None;
  /// For a global: some code may write it.
  bool isChanged = true;

  bool isExposed() const { return exposure != Exposure::None; }

  /// Returns whether the two may be the very same argument, global or
  /// allocation, judging by their `op` and `value` alone.
  bool mayHaveSameIdentity(const Origin &other) const;

  /// Returns whether a reference to each may refer to the same memory.
  bool mayAlias(const Origin &other) const;

  /// Returns whether each thread of `parallel` has an allocation of its own,
  /// which the others cannot name.
  bool isPrivateToThreadOf(Operation *parallel) const;

  /// Returns the kind of memory that a caller gets if this is returned. That is
  /// `None` for an argument, which the call's summary edge stands for.
  OriginKinds getKindForCaller() const;
};

class Origins {
public:
  /// Names a set of origins.
  using Set = uint32_t;
  static constexpr Set kEmpty = 0;

  /// Says what is known of a parameter.
  using GetOtherAccess = function_ref<OtherAccess(Value)>;

  Origins(FlowAnalysis &flow, const ExecutionOrder &order,
          Copies copies = Copies::MayAlias);

  /// A value that has no node is unknown.
  Set of(NodeId node) const { return node == kNone ? unknown : nodeSets[node]; }
  Set of(Value value) const { return of(graph.lookup(value)); }

  Set getUnknown() const { return unknown; }

  /// Returns all that code out of sight may change: exposed memory, and by
  /// calling back any global that the program changes.
  Set getReachableByUnseenCode() const { return reachableByUnseenCode; }

  Set unite(Set lhs, Set rhs);

  /// Returns the origins of `set` that mean the same in the function's callers:
  /// not its arguments, nor what it allocates.
  Set withoutLocals(Set set);

  /// Returns the origins in `set`. Equal origins have equal addresses.
  auto members(Set set) const {
    return llvm::map_range(sets[set],
                           [this](uint32_t id) { return &origins[id]; });
  }

  OriginKinds getKinds(Set set) const;

  /// Returns whether `set` had too many arguments or allocations to list.
  bool hitBound(Set set) const {
    return llvm::any_of(members(set), [](const Origin *origin) {
      return !origin->op &&
             (origin->kind & (origin::Fresh | origin::AnyArgument));
    });
  }

  /// Returns the buffers that may be any exposed memory.
  SmallVector<Value> findUntracedBuffers() const;

  /// Returns the origins of a result of a definition.
  Set ofResult(const Function &function, unsigned index) const {
    return of(graph.results.lookup_or({&function, index}, kNone));
  }

  /// Returns whether a change of memory in `changed` may be one of `read`.
  bool mayBeChanged(const Origin &read, Set changed,
                    GetOtherAccess getOtherAccess) const;
  bool mayBeChanged(Set read, Set changed, GetOtherAccess getOtherAccess) const;

private:
  Set addSet(ArrayRef<uint32_t> members);
  Set getSingleton(Origin origin);
  Set getWildcard(OriginKinds kind, Exposure exposure = Exposure::Retained);
  Exposure findExposure(NodeId node);
  Exposure findExposureOfResults(Operation *call);
  Set getGlobal(NodeId node);
  Set getOwnOrigins(NodeId node);
  Set returnThrough(const Edge &edge);

  FlowAnalysis &flow;
  const FlowGraph &graph;
  Copies copies;
  /// The nodes whose memory may be reached, after their function has returned,
  /// by a name that the caller cannot tie to a returned memref.
  Reachability hiddenFromCaller;
  std::deque<Origin> origins;
  /// Each is a sorted list of indices into `origins`.
  std::deque<SmallVector<uint32_t, 2>> sets;
  std::vector<Set> nodeSets;
  DenseMap<std::tuple<unsigned, Operation *, Value>, Set> singletons;
  DenseMap<Operation *, Exposure> exposureOfResults;
  Set unknown, reachableByUnseenCode;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_ORIGINS_H
