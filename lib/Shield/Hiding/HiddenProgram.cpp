//===- HiddenProgram.cpp - The erased program, for a while ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shield/Hiding/HiddenProgram.h"

#include "IR/References.h"
#include "Shield/Hiding/Adapters.h"
#include "Transforms/Erase/Facts.h"
#include "Transforms/Erase/TypeErasure.h"
#include "Transforms/Legalize/Legalize.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::constmemref;

HiddenProgram::HiddenProgram(Operation *root, ConstResults results)
    : root(root), results(results) {
  ProgramAnalysis analysis(root);
  const CallGraph &callGraph = analysis.getCallGraph();
  std::vector<Finding> errors = findErrors(analysis);

  for (const Function &function : callGraph.getFunctions())
    if (function.isDefined)
      records.getOrCreate(function.op);
  for (const Finding &error : errors) {
    const Function *function = callGraph.getEnclosing(error.op);
    if (function && !isInDoubt(error, root))
      inputErrors.push_back({error, records.getUntaggedLoc(error.op),
                             &records.getOrCreate(error.op),
                             &records.getOrCreate(function->op)});
  }
  hideConst(analysis, errors, results, records);
}

/// An error vanishes if its function was lowered or inlined away, while its op
/// lives on in some form. An op that was removed as dead code does no harm.
LogicalResult HiddenProgram::reportVanishedErrors() {
  if (inputErrors.empty())
    return success();
  DenseSet<const OpRecord *> livingOps, keptFunctions;
  root->walk([&](Operation *op) {
    livingOps.insert_range(records.lookupAll(op));
    if (const OpRecord *record = records.lookup(op);
        record && record->name == op->getName())
      keptFunctions.insert(record);
  });
  bool hasVanished = false;
  for (const InputError &error : inputErrors) {
    if (keptFunctions.contains(error.function) ||
        !(livingOps.contains(error.op) || livingOps.contains(error.function)))
      continue;
    error.finding.emit(error.location);
    hasVanished = true;
  }
  return failure(hasVanished);
}

/// Returns whether each function has become an op of a back end, so that there
/// is nothing for const to return to.
bool HiddenProgram::isLoweredForGood() {
  bool isAnyLowered = false;
  WalkResult result =
      root->walk<WalkOrder::PreOrder>([&](FunctionOpInterface op) {
        if (!isLowered(op))
          return WalkResult::interrupt();
        const OpRecord *record = records.lookup(op);
        isAnyLowered |= record && record->name != op->getName();
        return WalkResult::skip();
      });
  return isAnyLowered && !result.wasInterrupted() && !anyOpUsesConstTypes(root);
}

LogicalResult HiddenProgram::restore() {
  if (results == ConstResults::Kept)
    borrowKeptResults(root);
  LogicalResult input = reportVanishedErrors();
  if (succeeded(input) && isLoweredForGood()) {
    TypeEraser eraser;
    WalkResult erased = root->walk(
        [&](Operation *op) { return WalkResult(eraser.eraseIn(op)); });
    return failure(erased.wasInterrupted());
  }

  ArgumentMarkers markers = restoreTypes(root, records);
  restoreOps(root, records);
  std::optional<ProgramAnalysis> analysis(std::in_place, root);
  bool holds =
      succeeded(input) && succeeded(recheck(analysis, markers, records,
                                            llvm::join(passNames, ",")));
  if (holds) {
    SmallVector<Operation *> views = findViews(analysis->getFlow(), records);
    retypeMerges(analysis->getFlow());
    analysis.reset();
    restoreViews(views);
    removeSpareCasts(root);
  }
  records.removeTags(root);
  return success(holds);
}

void HiddenProgram::restoreAfterFailure() {
  for (const InputError &error : inputErrors)
    error.finding.emit(error.location);
  QuietDiagnostics quiet(root->getContext());
  if (succeeded(verify(root)))
    (void)restore();
  else
    records.removeTags(root);
}
