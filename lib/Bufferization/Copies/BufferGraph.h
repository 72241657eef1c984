//===- BufferGraph.h - Who shares memory in one function ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Removing a copy needs two things that the core's flow graph does not have:
// tensors in the buffers that were chosen for them, and the sharing that
// earlier removals have brought about. So this is a graph of one function that
// can be changed:
//
//   %t = tensor.insert %x into %u[%i]     %u ─► %t, if that is done in place
//   %own = const.clone %view              %view ─► %own, after `share`
//
// The kinds of use, the origins, the order of ops and the summaries of calls
// are the core's. One convention is added: an external function may keep a
// buffer, but never takes it over.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_COPIES_BUFFERGRAPH_H
#define CONSTMEMREF_LIB_BUFFERIZATION_COPIES_BUFFERGRAPH_H

#include "Bufferization/Copies/CallSummaries.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace mlir::constmemref {

/// The uses after which the graph cannot say when the memory is accessed.
constexpr UseKinds kUntracked = use::Keep | use::UnknownOp;

/// The kinds of memory that may be changed through a reference which the
/// function cannot see.
constexpr OriginKinds kShared = origin::OtherAllocator | origin::Argument |
                                origin::Global | origin::Untraced;

/// Only some kinds occur here, and each also stands for its relatives:
///
///   Free            a conditional free too
///   Keep            any way to stay in memory; it comes with `Write`
///   ExternalCall    an unknown callee too; it comes with `Write`
///   TrustedCall     an unknown callee too
///   UnknownOp       also a use at an unknown time, or by an unfollowed tensor
struct BufferUse {
  OpOperand *operand;
  UseKinds kinds;

  Operation *getOwner() const { return operand->getOwner(); }
};

/// Some values that may refer to the same memory, and their uses.
struct Aliases {
  SetVector<Value> values;
  SmallVector<BufferUse> uses;
  UseKinds kinds = use::None;

  /// Returns whether others can name the memory.
  bool isExposed() const { return getExposure(kinds) != Exposure::None; }

  /// Returns an op that uses the memory in one of these ways, if any.
  Operation *findUser(UseKinds wanted) const;

  /// Returns a terminator of `region` that passes on one of the values, if any.
  Operation *findExit(Region &region) const;
};

/// The values at which some memory enters a function.
struct BufferOrigins {
  SmallVector<Value> roots;
  OriginKinds kinds = origin::None;
};

/// What an op does to the buffer of a tensor operand.
struct TensorAccess {
  UseKinds kinds = use::None;
  /// If not, the op gets a copy.
  bool isInPlace = true;
  /// The tensors that may then have the buffer.
  SmallVector<Value, 1> derived;
};
using DescribeTensor = function_ref<TensorAccess(OpOperand &)>;

/// Links each buffer in `scope`, an isolated op, to the values derived from it.
/// With `tensors` it also links tensors, as they have been placed.
class BufferGraph {
public:
  BufferGraph(Operation *scope, const CallSummaries &calls,
              DescribeTensor tensors = nullptr);

  Operation *getScope() const { return scope; }
  const CallSummaries &getCalls() const { return calls; }
  const ExecutionOrder &getOrder() const { return calls.getOrder(); }

  /// Returns `roots` and all that may be derived from them.
  Aliases follow(ArrayRef<Value> roots) const;

  /// Returns what is derived from one use, which is included.
  Aliases follow(OpOperand &operand) const;

  /// Returns the values that `value` is directly derived from.
  ArrayRef<Value> getDirectSources(Value value) const;

  /// Returns the values that are directly derived from `value`.
  SmallVector<Value> getDirectlyDerived(Value value) const;

  /// Returns those of them that get the memory through `operand`.
  SmallVector<Value> getDirectlyDerived(OpOperand &operand) const;

  /// Returns the uses of `value` itself.
  ArrayRef<BufferUse> getUses(Value value) const;

  /// Returns the values in classes, such that none is derived from a value of
  /// another class. If there is a filter, only the sources that it accepts
  /// count.
  llvm::EquivalenceClasses<Value>
  findClasses(function_ref<bool(Value)> isFollowed = {}) const;

  /// Returns `values`, and all that they may be derived from.
  SetVector<Value> findAllSources(ArrayRef<Value> values) const;

  BufferOrigins findOrigins(Value value) const;

  /// Returns, for each value that has one, a use that `matches`: of the value
  /// itself or of one that is derived from it. The search does not go through a
  /// `bufferization.clone`.
  DenseMap<Value, BufferUse>
  findLaterUses(function_ref<bool(BufferUse)> matches) const;

  /// Returns, for each value that has one, a source that `matches`. A value
  /// counts as its own source.
  DenseMap<Value, Value>
  findSourcesAmong(function_ref<bool(Value)> matches) const;

  /// Returns whether `value` is const, or a read-only argument.
  bool isDeclaredReadOnly(Value value) const;

  /// Returns whether `value` may be derived from such a value.
  bool isBorrowed(Value value) const;

  /// Returns where `value` itself, rather than its sources, gets memory from.
  OriginKinds getOriginKinds(Value value) const;

  /// Records that `copy` now refers to the memory of `source`.
  void share(Value source, Value copy);

  /// Records that `copy` has taken over the memory of `source`, which is dead
  /// by then. The copy still counts as an allocation of its own, so that a
  /// query about it need not look back along a chain of such copies.
  void takeOver(Value source, Value copy);

  /// Records that `user`, which frees a buffer, is to be erased.
  void dropFree(Operation *user);

  /// Returns a counter that `share`, `takeOver` and `dropFree` increment.
  unsigned getVersion() const { return version; }

  /// Returns the ops that may run code that we cannot see, or let another
  /// thread run it.
  ArrayRef<Operation *> getUnseenCode() const { return unseenCode; }

  /// Returns the ops that use a buffer which may be any exposed memory, and the
  /// calls whose callees do.
  ArrayRef<Operation *> getUntracedUsers() const { return untracedUsers; }

  /// Returns the ops that may change memory which no operand refers to.
  ArrayRef<Operation *> getHiddenChanges() const { return hiddenChanges; }

  /// Returns whether an op, or a callee, may free the buffer of a tensor.
  bool freesTensors() const { return !tensorFrees.empty(); }

  /// Returns all values, in a fixed order.
  auto getValues() const { return llvm::make_first_range(nodes); }

private:
  struct Node {
    SmallVector<BufferUse, 2> uses;
    /// Each derived value, with the use that leads to it, if there is one.
    SmallVector<std::pair<Value, OpOperand *>, 1> derived;
    SmallVector<Value, 1> sources;
    OriginKinds origin = origin::None;
  };
  class Builder;

  Operation *scope;
  const CallSummaries &calls;
  llvm::MapVector<Value, Node> nodes;
  SmallVector<Operation *> unseenCode, hiddenChanges, untracedUsers;
  DenseSet<Operation *> tensorFrees;
  unsigned version = 0;
};

/// Returns whether `use` is the memref that a tensor is materialized into, with
/// `restrict`. `--eliminate-empty-tensors` may then compute the tensor right
/// there, so the write may happen at any earlier update of a tensor.
bool mayBeWrittenEarlier(OpOperand &use);

/// Calls `visit` on the ops in `scope`, but not on those in isolated ops there.
void walkScope(Operation *scope, function_ref<void(Operation *)> visit);

/// Calls `visit` on the ops in `module`, but not on those in modules there. Any
/// op with a symbol table counts as a module.
void walkModule(Operation *module, function_ref<void(Operation *)> visit);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_COPIES_BUFFERGRAPH_H
