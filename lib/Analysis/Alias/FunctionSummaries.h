//===- FunctionSummaries.h - What a call does to its buffers --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   func.func @grow(%old) -> memref      parameter #0: read, free
//                                        result #0: new memory on the heap
//
// Bufferization and the bindings for C and Rust both ask here who owns what. So
// a `bufferization.clone` counts as new memory.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_FUNCTIONSUMMARIES_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_FUNCTIONSUMMARIES_H

#include "Analysis/Alias/Origins.h"

namespace mlir::constmemref {

struct ParameterSummary {
  /// What the function may do to the memory, apart from returning it.
  UseKinds kinds = use::None;
  /// The results that may refer to the same memory.
  SmallVector<unsigned, 2> results;
};

class FunctionSummaries {
public:
  FunctionSummaries(FlowAnalysis &flow, const ExecutionOrder &order)
      : flow(flow), origins(flow, order, Copies::AreDistinct) {}

  /// `parameter` is a buffer, and an argument of a definition.
  ParameterSummary describeParameter(Value parameter);

  /// Returns the memory that a result may refer to, as the function sees it.
  SmallVector<const Origin *> findReturned(const Function &function,
                                           unsigned index) const {
    return llvm::to_vector(origins.members(origins.ofResult(function, index)));
  }

private:
  FlowAnalysis &flow;
  Origins origins;
};

/// Returns whether two results, each as `findReturned` gives it, may be one
/// allocation that the function hands over.
bool mayShareAllocation(ArrayRef<const Origin *> lhs,
                        ArrayRef<const Origin *> rhs);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_FUNCTIONSUMMARIES_H
