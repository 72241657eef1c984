//===- Steps.h - The steps of --const-bufferize ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Bufferize.cpp shows their order. A `module` is any op with a symbol table.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_STEPS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_STEPS_H

#include "Bufferization/ArgumentClaims.h"
#include "Bufferization/Validation/Placement.h"

namespace mlir::constmemref {

/// Is told why an op is, or will turn into, a copy.
using OnCopy = function_ref<void(Operation *, Obstacle)>;

/// Reports an op that cannot be bufferized, and the pass that would help. An op
/// that is not `isAnalyzed` copies before each write, and so needs less.
LogicalResult
checkBufferizable(Operation *module,
                  const bufferization::BufferizationOptions &options,
                  function_ref<bool(Operation *)> isAnalyzed);

/// Turns each `ml_program.global` of a tensor into a `memref.global`.
LogicalResult
lowerMLProgramGlobals(Operation *module,
                      const bufferization::BufferizationOptions &options);

/// In each private function that returns tensors, turns the snapshots of
/// constant globals into read-only tensors, which can be returned uncopied. A
/// public function keeps the copy, since its callers may write what they get.
void returnConstantsInPlace(Operation *module,
                            const bufferization::BufferizationOptions &options);

/// Copies each snapshot that cannot stay in the memory space of its source.
void moveSnapshotsIntoDefaultSpace(
    Operation *module, const bufferization::BufferizationOptions &options,
    OnCopy onCopy);

/// Turns each `const.clone` of a tensor's view into a write to that tensor, so
/// that it takes a copy only where any other write would.
void exposeUpdates(Operation *module,
                   const bufferization::BufferizationOptions &options);

/// Lets each elementwise op that would get a new buffer write over an input
/// which the function has made, and does not read again.
void reuseDeadInputs(Operation *module,
                     const bufferization::BufferizationOptions &options);

/// Turns each `memref.copy` of a constant whose elements are all equal into a
/// fill.
void fillInsteadOfCopying(Operation *module);

/// Makes an op of each copy that `placement` has, or that a view or a snapshot
/// needs with it.
LogicalResult insertCopies(Operation *module, Placement &placement,
                           const bufferization::BufferizationOptions &options,
                           const bufferization::BufferizationState &state,
                           OnCopy onCopy);

/// Marks the program's own `memref.cast` ops, which are taken at their word.
void markExistingCasts(Operation *module);

/// Puts a run-time check of the strides before every unmarked cast, unless the
/// types prove it, and removes the marks.
LogicalResult
validateLayoutCasts(Operation *module,
                    const bufferization::BufferizationOptions &options,
                    OnCopy onCopy);

/// The tensor arguments of a module, remembered across bufferization.
class TensorArguments {
public:
  explicit TensorArguments(Operation *module);

  /// Copies each that is marked `const.readonly` where it is returned, since
  /// the caller may write the result. Reports each copy to `onCopy`.
  LogicalResult copyReturned(const bufferization::BufferizationOptions &options,
                             OnCopy onCopy);

  /// Marks those that are now only read `const.readonly` and `const.immutable`,
  /// and the others `const.exclusive`, wherever that holds.
  void mark();

  /// Gives the marked ones a const type, where all callers can be adapted.
  void makeConst();

private:
  Operation *module;
  SmallVector<Argument> arguments;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_STEPS_H
