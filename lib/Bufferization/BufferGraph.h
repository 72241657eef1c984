//===- BufferGraph.h - Who shares memory in one function ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// Removing a copy needs more than the checker's graph has: the order of the
// uses, tensors as One-Shot has placed them, and the sharing that earlier
// removals brought about. What each op does still comes from `AccessModel`.

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_BUFFERGRAPH_H
#define CONSTMEMREF_LIB_BUFFERIZATION_BUFFERGRAPH_H

#include "IR/AccessModel.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::bufferization {
class AnalysisState;
} // namespace mlir::bufferization

namespace mlir::constmemref {

/// A set of the flags in `use`: what may happen to memory through a value.
using UseKinds = unsigned;
namespace use {
enum : UseKinds {
  Read = 1 << 0,
  Write = 1 << 1,
  Free = 1 << 2,
  /// The reference is stored, or kept by an op or function that says so.
  Keep = 1 << 3,
  /// An op does what nothing describes, or does it at an unknown time.
  Unknown = 1 << 4,
  /// An external function has it as mutable, and may touch it in a later call.
  Lend = 1 << 5,
  Return = 1 << 6,

  Change = Write | Free | Unknown,
  Lose = Keep | Unknown,
};
} // namespace use

/// A set of the flags in `origin`: where the memory behind a value may be from.
using OriginKinds = unsigned;
namespace origin {
enum : OriginKinds {
  /// A heap allocation that this function owns, and that is new to everyone.
  Heap = 1 << 0,
  Stack = 1 << 1,
  /// An allocation that this function owns, but that others may know of.
  External = 1 << 2,
  Argument = 1 << 3,
  ImmutableArgument = 1 << 4,
  Constant = 1 << 5,
  /// Whatever buffer One-Shot gives to a tensor.
  Tensor = 1 << 6,
  /// A mutable global, or memory that cannot be traced.
  Unknown = 1 << 7,

  /// References that the function cannot see may change it.
  Shared = External | Argument | Unknown,
};
} // namespace origin

struct BufferUse {
  OpOperand *operand;
  UseKinds kinds;

  Operation *getOwner() const { return operand->getOwner(); }
};

/// Some values that may refer to the same memory, and their uses.
struct Aliases {
  SetVector<Value> values;
  SmallVector<BufferUse> uses;
  UseKinds kinds = 0;

  /// Returns an op that uses the memory in one of these ways, if any.
  Operation *findUser(UseKinds wanted) const;

  /// Returns a terminator of `region` that passes on one of the values, if any.
  Operation *findExit(Region &region) const;
};

/// The values at which some memory enters a function.
struct Origins {
  SmallVector<Value> roots;
  OriginKinds kinds = 0;
};

/// What a call does to memory, as far as its caller can tell.
struct CallSummary {
  struct Parameter {
    UseKinds kinds = 0;
    /// The results that may refer to the same memory.
    llvm::SmallSetVector<unsigned, 2> results;
  };

  SmallVector<Parameter> parameters;
  /// Where each result may be from, apart from the parameters.
  SmallVector<OriginKinds> results;
  /// The pairs of results that may refer to one new allocation.
  llvm::SmallSetVector<std::pair<unsigned, unsigned>, 2> overlappingResults;
  /// It may free the buffer of a tensor.
  bool freesTensors = false;
  /// It may change memory that no operand refers to.
  bool changesShared = false;
  /// It may run code that is not in the module.
  bool callsOut = false;
};

/// The summaries of all functions defined in an op, recursive ones too.
class CallSummaries {
public:
  explicit CallSummaries(Operation *root);

  /// Returns the function that `call` names, or null if it is indirect.
  FunctionOpInterface getCallee(CallOpInterface call);

  /// Returns the summaries of the definitions in the root that `call` may run.
  SmallVector<const CallSummary *> lookup(CallOpInterface call);

  /// Returns the summary of `function`, which must be defined in the root.
  const CallSummary &get(Operation *function) const {
    return summaries.find(function)->second;
  }

  SymbolTableCollection &getSymbolTables() { return symbolTables; }

private:
  SmallVector<Operation *> findDefinitions(CallOpInterface call);
  bool update(FunctionOpInterface function);

  SymbolTableCollection symbolTables;
  DenseMap<Operation *, CallSummary> summaries;
  DenseMap<Type, SmallVector<Operation *>> definitionsByType;
};

/// Links each buffer in `scope`, an isolated op, to the values derived from it.
/// With `tensors` it also links tensors, by One-Shot's in-place decisions.
class BufferGraph {
public:
  BufferGraph(Operation *scope, CallSummaries &calls,
              const bufferization::AnalysisState *tensors = nullptr);

  Operation *getScope() const { return scope; }

  /// Returns `roots` and all that may be derived from them. The result of a
  /// `bufferization.clone` is included if `intoClones`.
  Aliases follow(ArrayRef<Value> roots, bool intoClones = true) const;

  /// Returns what is derived from one use, which is included.
  Aliases follow(OpOperand &operand) const;

  /// Returns the values that `value` is directly derived from.
  ArrayRef<Value> getSources(Value value) const;

  Origins findOrigins(Value value) const;

  /// Returns whether `value` may be derived from one that is declared
  /// read-only.
  bool isBorrowed(Value value) const;

  /// Returns where `value` itself, rather than its sources, gets memory from.
  OriginKinds getOriginKinds(Value value) const;

  /// Records that `copy` now refers to the memory of `source`.
  void share(Value source, Value copy);

  /// Records that `user`, which frees a buffer, is to be erased.
  void dropFree(Operation *user);

  /// Returns the ops that may run code outside the module.
  ArrayRef<Operation *> getCallsOut() const { return callsOut; }

  /// Returns the ops that may change memory which no operand refers to.
  ArrayRef<Operation *> getBlindWrites() const { return blindWrites; }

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
    OriginKinds origin = 0;
  };
  class Builder;

  SetVector<Value> findSources(Value value) const;

  Operation *scope;
  llvm::MapVector<Value, Node> nodes;
  SmallVector<Operation *> callsOut, blindWrites;
  DenseSet<Operation *> tensorFrees;
};

/// Calls `visit` on the ops in `scope`, but not on those in isolated ops there.
void walkScope(Operation *scope, function_ref<void(Operation *)> visit);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_BUFFERGRAPH_H
