//===- CallSummaries.h - What a call does to its buffers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Bufferization and deallocation rewrite a module function by function, while
// a `FlowAnalysis` is invalid once the IR changes. So this class reads
// from it, before the first change, what each function does to its buffers:
//
//   func.func @grow(%old) -> memref      parameter #0: read, free
//                                        result #0: new memory on the heap
//
// The summaries stay true for as long as no caller could tell that a function
// has changed. The call graph, the order and `Changes::getHidden` may still be
// asked about a function whose calls and asynchronous ops are the original
// ones, whatever else was added or erased.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_COPIES_CALLSUMMARIES_H
#define CONSTMEMREF_LIB_BUFFERIZATION_COPIES_CALLSUMMARIES_H

#include "Analysis/Alias/FunctionSummaries.h"
#include "Analysis/ProgramAnalysis.h"
#include "Transforms/Erase/Premises.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::constmemref {

/// What a call does to memory, as far as its caller can tell.
struct CallSummary {
  struct Parameter : ParameterSummary {
    /// The only unseen code that the function runs is external calls, and each
    /// of those is passed this argument, or a buffer or tensor that is computed
    /// from it. See `CopyAnalysis::findUsesOfKeptReference`.
    bool goesToAllUnseenCode = true;
  };

  SmallVector<Parameter> parameters;
  /// Where each result may be from, apart from the parameters.
  SmallVector<OriginKinds> results;
  /// Two results may refer to one new allocation only if a chain of these
  /// pairs leads from one to the other.
  SmallVector<std::pair<unsigned, unsigned>, 0> overlappingResults;
  /// It, or a callee, has a `bufferization.dealloc_tensor`.
  bool freesTensors = false;
  /// It, or a callee, has a buffer that may be any exposed memory.
  bool hasUntracedBuffer = false;
};

/// Returns `values`, and each buffer or tensor that an op computes from them.
/// Those need not share their memory: a copy counts too.
SetVector<Value> findComputedFrom(SetVector<Value> values);

/// The summaries of all functions that are defined in an op.
class CallSummaries {
public:
  explicit CallSummaries(Operation *root);

  const CallGraph &getCallGraph() const { return analysis.getCallGraph(); }
  const ExecutionOrder &getOrder() const { return order; }
  /// Call this before the IR changes.
  const Validity &getValidity() {
    return analysis.getClaims().getValidity(Evidence::Promise);
  }
  /// Use this only before the IR changes.
  FlowAnalysis &getFlow() { return analysis.getFlow(); }
  const Changes &getChanges() const { return changes; }

  /// Returns the summaries of the definitions that `site` may run. An unknown
  /// function value may be any function of its type that has unknown callers.
  SmallVector<const CallSummary *> lookup(const CallSite &site) const;

  /// Returns the summary of `function`, which must be defined in the root.
  const CallSummary &get(Operation *function) const {
    return summaries[getCallGraph().lookup(function)->index];
  }

  /// Returns whether every call keeps the memory of `parameter`, which is
  /// read-only, apart from all that may change while it runs.
  bool hasNoOtherWriter(Value parameter) const {
    return withoutOtherWriter.contains(parameter);
  }

  /// Makes `hasNoOtherWriter` false of every parameter.
  void distrustCalls() { withoutOtherWriter.clear(); }

  /// `CopyAnalysis` adds to this. Whoever removes the copies records it.
  mutable ReliedPremises reliedPremises;

  /// Returns whether `op` is a call, and all unseen code that it runs gets one
  /// of `values` as an argument.
  bool handsToAllUnseenCode(Operation *op,
                            const SetVector<Value> &values) const;

private:
  void summarize(const Function &function, FunctionSummaries &core);
  void addEffectsOfUnknownCallees();
  void findEffectsBeyondParameters();
  void findUnchangedParameters();
  bool updateUnseenCode(const Function &function);

  ProgramAnalysis analysis;
  const ExecutionOrder &order;
  const Changes &changes;
  std::vector<CallSummary> summaries;
  DenseSet<Value> withoutOtherWriter;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_COPIES_CALLSUMMARIES_H
