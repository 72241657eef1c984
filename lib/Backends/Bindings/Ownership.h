//===- Ownership.h - Who frees a function's results -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BACKENDS_BINDINGS_OWNERSHIP_H
#define CONSTMEMREF_LIB_BACKENDS_BINDINGS_OWNERSHIP_H

#include "Analysis/Alias/FunctionSummaries.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <set>

namespace mlir::constmemref {

/// Tells the other side of a call who owns each result, and which arguments
/// the function may free.
class Ownership {
public:
  explicit Ownership(Operation *module);

  /// Returns lines for the comment on the declaration of `function`. They name
  /// parameters and results as the declaration does, and hold no user's text.
  std::vector<std::string> describe(func::FuncOp function, bool isBare);

private:
  struct Sources;

  Sources findSources(func::FuncOp function, unsigned index) const;
  std::set<unsigned> findFreedArguments(func::FuncOp function);

  FlowAnalysis flow;
  ExecutionOrder order;
  FunctionSummaries summaries;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BACKENDS_BINDINGS_OWNERSHIP_H
