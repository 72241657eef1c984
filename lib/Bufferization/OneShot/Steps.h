//===- Steps.h - The steps of --const-bufferize ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_STEPS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_STEPS_H

#include "Bufferization/CopyAnalysis.h"
#include "Bufferization/ImmutableArguments.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::constmemref {

/// Returns whether One-Shot knows how often `region` runs.
bool isKnownToOneShot(Region &region,
                      const bufferization::BufferizationOptions &options);

/// Turns each `const.clone` of a tensor's view into a write to that tensor, so
/// that One-Shot decides whether it takes a copy.
void exposeUpdates(ModuleOp module,
                   const bufferization::BufferizationOptions &options);

/// The graph of one function's tensors, as One-Shot has placed them.
using TensorGraphs = llvm::MapVector<Operation *, std::unique_ptr<BufferGraph>>;

/// A copy that value semantics needs and One-Shot does not make.
struct MissedCopy {
  /// All uses of a call's result, or else one use.
  OpResult result;
  OpOperand *use;
  bool keepsContents;
  Obstacle obstacle;
};

SmallVector<MissedCopy>
findMissedCopies(const TensorGraphs &graphs, const CallSummaries &calls,
                 const bufferization::OneShotAnalysisState &state);

/// The tensor arguments of a module, remembered across bufferization.
class TensorArguments {
public:
  /// Also tells One-Shot of each that is marked `const.readonly`.
  explicit TensorArguments(ModuleOp module);

  /// Copies each that is marked `const.readonly` where it is returned, since
  /// the caller may write the result. Reports each copy to `onCopy`.
  LogicalResult copyReturned(const bufferization::BufferizationOptions &options,
                             function_ref<void(Operation *, Obstacle)> onCopy);

  /// Marks those that are now only read `const.readonly` and `const.immutable`.
  void mark();

  /// Gives the marked ones a const type, where all callers can be adapted.
  void makeConst();

  /// Takes back what One-Shot was told.
  void restoreAttributes();

private:
  struct Replaced {
    Argument argument;
    StringAttr name;
    Attribute original;
  };

  ModuleOp module;
  SmallVector<Argument> arguments;
  SmallVector<Replaced> replaced;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_STEPS_H
