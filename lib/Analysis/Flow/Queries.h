//===- Queries.h - Searches that only one pass needs ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No pass sees the nodes of the flow graph. Where one needs a search of its
// own, the search has a name here, and speaks of values and ops.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_QUERIES_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_QUERIES_H

#include "Analysis/Flow/FlowAnalysis.h"

namespace mlir::constmemref {

/// How far a search follows a reference.
enum class Reach : uint8_t {
  /// Within its function. The search goes on at the result of a call that
  /// returns the reference.
  Function,
  /// Also into the functions that it is passed to.
  Callees,
  /// Also out to all callers, and through globals.
  Program,
};

/// The values that may refer to the same memory as some others.
struct DerivedValues {
  SetVector<Value> references;
  /// The memrefs of memrefs that may hold one of the references.
  SetVector<Value> containers;

  auto getAll() const {
    return llvm::concat<const Value>(references, containers);
  }
};

/// Returns `sources` and all that may be derived from them.
DerivedValues findDerivedValues(FlowAnalysis &flow, ArrayRef<Value> sources,
                                Reach reach);

//===----------------------------------------------------------------------===//
// For the legalizer
//===----------------------------------------------------------------------===//

/// Returns each borrow, and each argument with `const.readonly`, that may be
/// written, freed, lost or returned, together with one such use.
SmallVector<std::pair<Value, ReferenceUse>>
findMisusedReadOnlyValues(FlowAnalysis &flow);

/// Returns each parameter that may come back from a call as a plain reference,
/// which the caller goes on to change or to hand on.
SmallVector<Value> findParametersChangedAfterReturn(FlowAnalysis &flow);

/// Selects, block arguments and region results that control flow ties to one
/// type.
struct MergeGroup {
  SmallVector<Value> values;
  /// The operands by which a borrow flows into one of the values.
  SmallVector<OpOperand *> borrows;
};

/// Returns the groups that only borrows flow into, and only `const.cast` ops
/// use.
SmallVector<MergeGroup> findMergesOfBorrows(FlowAnalysis &flow);

//===----------------------------------------------------------------------===//
// For the shield
//===----------------------------------------------------------------------===//

/// Calls `visit` with each op that may change, return or pass to a callee what
/// is derived from one of `sources`, and with the index of that source.
void forEachChangingUser(FlowAnalysis &flow, ArrayRef<Value> sources,
                         function_ref<void(Operation *, size_t)> visit);

//===----------------------------------------------------------------------===//
// For deallocation
//===----------------------------------------------------------------------===//

/// Returns whether the program frees `buffer` somewhere, or lets it reach a
/// private global or an outside caller, which then owns it.
bool mayGetAnotherOwner(FlowAnalysis &flow, Value buffer);

/// Returns those of `buffers` that code out of sight may be given, also by a
/// caller that they are returned to.
SmallVector<Value> findDisclosed(FlowAnalysis &flow, ArrayRef<Value> buffers);

/// Returns whether any other op may free memory that a `memref.realloc` takes
/// or gives.
bool mayFreeReallocatedMemory(FlowAnalysis &flow);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_QUERIES_H
