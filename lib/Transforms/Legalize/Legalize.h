//===- Legalize.h - The steps of --const-legalize-casts -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_TRANSFORMS_LEGALIZE_LEGALIZE_H
#define CONSTMEMREF_LIB_TRANSFORMS_LEGALIZE_LEGALIZE_H

#include "Analysis/Flow/FlowAnalysis.h"
#include "ConstMemRef/IR/ConstOps.h"

namespace mlir::constmemref {

/// What must not become const, since the program would then be rejected.
struct LegalizeExemptions {
  DenseSet<Value> parameters;
  /// Each is a `bufferization.to_buffer`.
  DenseSet<Operation *> ops;
};

/// With `copiesOnWrite`, what a clone would mend is not exempt.
LegalizeExemptions findLegalizeExemptions(Operation *root, bool copiesOnWrite);

using ArgumentFilter = function_ref<bool(const Function &, unsigned)>;

/// Gives a const type to the `const.readonly` results, and to the
/// `const.readonly` arguments that `filter` accepts, wherever all uses of the
/// function can be adapted.
void retypeSignatures(Operation *root, ArgumentFilter filter);

/// Puts a clone wherever const is dropped and the result is written, freed or
/// lost. Returns how many, or fails if one cannot have the type that is needed.
FailureOr<unsigned> cloneForbiddenDrops(FlowAnalysis &flow);

/// Makes const the selects, block arguments and region results that only carry
/// borrows to casts.
void retypeMerges(FlowAnalysis &flow);

/// Folds each `const.cast` with the casts and borrows before it. Bufferization
/// uses this.
void foldCasts(Operation *root);

/// Folds casts and borrows, and erases the repeated and the unused ones. The
/// shield uses this.
void removeSpareCasts(Operation *root);

/// Does what `removeSpareCasts` does, and redirects the reads of a local const
/// view to the memref itself. The ops in `usesAfterFree` keep the view, since
/// C8 reports only a use of a const view.
void minimizeCasts(Operation *root, const DenseSet<Operation *> &usesAfterFree);

/// If the source of `borrow` is a cast of a plain memref, makes each use of
/// `borrow` that only reads a use of that memref.
void redirectReads(BorrowOp borrow, const DenseSet<Operation *> &usesAfterFree);

/// Replaces each `const.load` from `cast` with a load from its plain source.
void redirectLoads(CastOp cast, const DenseSet<Operation *> &usesAfterFree);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_TRANSFORMS_LEGALIZE_LEGALIZE_H
