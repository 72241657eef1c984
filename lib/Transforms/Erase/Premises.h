//===- Premises.h - What a proof about calls rests on ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A `noalias` fact or a removed copy often holds only because of how a function
// is called. A later pass may change that, so the function and all its callers
// get a *premise*, which says what must stay as it is:
//
//   func.func private @kernel(%in, %out)
//       attributes {constmemref.premise = {no_outside_callers}}
//   func.func @step(%in) -> memref
//       attributes {constmemref.premise = {signature = (memref) -> memref}}
//     call @kernel(%in, memref.alloc())
//
// A C wrapper for @kernel breaks the first premise. A pass that makes the
// allocation a parameter of @step breaks the second. A private caller may
// change its signature, since its own callers are in sight and have premises
// too.
//
// A premise also has the key `copy_removed` if code relies on it already. The
// attribute appears in saved IR, so its keys must keep their meaning.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_ERASE_PREMISES_H
#define CONSTMEMREF_LIB_TRANSFORMS_ERASE_PREMISES_H

#include "Analysis/Calls/CallGraph.h"

namespace mlir::constmemref {

constexpr StringLiteral kPremiseAttrName = "constmemref.premise";

/// A function of which something was proved by a look at its calls.
struct ProvedByCalls {
  const Function *function;
  /// The proof is void if the function has any other caller. Otherwise it only
  /// confirms a promise, which other callers have to keep themselves.
  bool needsAllCalls;
};

/// Gives a premise to each function in `proofs`, and to its callers at any
/// distance. With `isReliedOn`, to break one of those will be an error.
void recordPremises(const CallGraph &callGraph, ArrayRef<ProvedByCalls> proofs,
                    bool isReliedOn);

/// The functions in which a copy was removed or loops were reordered, grouped
/// by the premise that made that safe.
struct ReliedPremises {
  /// The calls in sight keep what the function reads apart from what it writes.
  SetVector<Operation *> byCalls;
  /// The function uses a buffer that it returns. That is new memory only
  /// until a pass makes it an out-parameter.
  SetVector<Operation *> bySignature;

  /// Gives these functions their premises, so that a pass which breaks one
  /// meets an error, and C cannot link to a function that needs all its calls
  /// in sight. The `llvm` dialect must be loaded.
  void record(Operation *root) const;
};

/// Returns whether the premise of `function` is that it has no outside caller.
bool needsNoOutsideCallers(Operation *function);

/// Returns whether code relies on the premise of `function` already.
bool hasRemovedCopy(Operation *function);

/// Returns whether `root` has a tensor that is tied to a memref. Bufferization
/// may give the two one buffer, so what the calls prove before it is unsafe.
bool awaitsBufferization(Operation *root);

/// Says whether a function of a back end's dialect is what a function of the
/// given type lowers to.
using IsLoweredFrom = function_ref<bool(FunctionOpInterface, FunctionType)>;

/// Finds the premises in `root` that no longer hold. Drops the facts that rest
/// on them with a warning, and reports an error if a removed copy does. Without
/// `isLoweredFrom`, the signature of a lowered function is not checked.
LogicalResult enforcePremises(Operation *root,
                              IsLoweredFrom isLoweredFrom = {});

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_ERASE_PREMISES_H
