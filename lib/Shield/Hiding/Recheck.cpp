//===- Recheck.cpp - What a pipeline has broken ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An error that the program did not have before has one of two causes:
//
//   - The pipeline added a write or a free. That is reported.
//   - It made a value unprovable, as a lowering to an external call does. The
//     program means what it meant, so this must not stop it:
//
//       @f(%c: !const.memref<4xf32>)             @f(%m: memref<4xf32>)
//         call @library(const.borrow %c)    =>     call @library(%m)
//
//     Where there is no such argument to give up const, the op is waived.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/ConstOps.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "Shield/Hiding/Steps.h"

using namespace mlir;
using namespace mlir::constmemref;

/// A pass may move an error to another op. So in a function that had one, all
/// are left to `--const-verify`, which will reject the function anyway.
static std::vector<Finding> findNewErrors(ProgramAnalysis &analysis,
                                          const Records &records) {
  auto hadError = [&](Operation *op) {
    return llvm::any_of(records.lookupAll(op), [](const OpRecord *record) {
      return record->hadError;
    });
  };
  std::vector<Finding> findings = findErrors(analysis);
  llvm::erase_if(findings, [&](const Finding &finding) {
    const Function *function = analysis.getCallGraph().getEnclosing(finding.op);
    return hadError(finding.op) || (function && hadError(function->op));
  });
  return findings;
}

/// Where the pipeline has removed what led from an unsafe cast to an op with an
/// error, puts the cast before that op. Returns whether there was such an op.
static bool restoreDistantUnsafeCasts(ArrayRef<Finding> errors,
                                      FlowAnalysis &flow,
                                      const Records &records) {
  llvm::MapVector<OpOperand *, const UnsafeCastRecord *> uses;
  for (const Finding &error : errors)
    for (const OpRecord *record : records.lookupAll(error.op))
      for (OpOperand &use : error.op->getOpOperands())
        if (record->distantUnsafeCast &&
            isa<BaseMemRefType>(use.get().getType()) &&
            mayChange(flow.getModel().get(use)) &&
            flow.mayBeReadOnly(use.get()))
          uses.try_emplace(&use, record->distantUnsafeCast);
  for (auto [use, cast] : uses)
    use->set(cast->rebuild(use->get()));
  return !uses.empty();
}

//===----------------------------------------------------------------------===//
// Arguments that lose const
//===----------------------------------------------------------------------===//

/// Makes an argument plain. The casts and borrows that `restoreTypes` has put
/// around it go, so that it is not read-only by way of those.
static void makePlain(const Function &function, unsigned index) {
  FunctionOpInterface op = function.op.getInterface();
  op.removeArgAttr(index, ConstDialect::kReadonlyAttrName);
  dropClaim(op, index, ConstDialect::kImmutableAttrName);
  BlockArgument argument = op.getArgument(index);
  if (!isa<ConstMemRefType>(argument.getType()))
    return;

  SmallVector<OpOperand *> uses(llvm::make_pointer_range(argument.getUses()));
  argument.setType(dropConst(argument.getType()));
  for (OpOperand *use : uses) {
    Operation *user = use->getOwner();
    if (isa<BorrowOp>(user)) {
      user->getResult(0).replaceAllUsesWith(argument);
      user->erase();
    } else {
      OpBuilder builder(user);
      use->set(CastOp::create(builder, user->getLoc(), argument));
    }
  }
  SmallVector<Type> inputs(op.getArgumentTypes());
  inputs[index] = argument.getType();
  op.setType(op.cloneTypeWith(inputs, op.getResultTypes()));

  for (const CallSite *site : function.callSites) {
    OpOperand &use = site->arguments[index];
    auto cast = use.get().getDefiningOp<CastOp>();
    OpBuilder builder(site->op);
    if (cast && cast.getSource().getType() == argument.getType())
      use.set(cast.getSource());
    else
      use.set(BorrowOp::create(builder, site->op->getLoc(), use.get()));
  }
}

/// Takes const from each argument that was proved read-only, and that may now
/// escape or be freed under a condition. Returns whether there was one.
static bool demoteUnprovable(FlowAnalysis &flow, const ArgumentMarkers &markers,
                             StringRef pipeline) {
  SmallVector<std::pair<const Function *, unsigned>> demoted;
  for (const Function &function : flow.getCallGraph().getFunctions()) {
    if (!function.isDefined || !function.op.getInterface())
      continue;
    for (BlockArgument argument : function.op.getArguments()) {
      bool isTypeFixed = function.isAddressTaken || function.hasOpaqueUses ||
                         holdsInnerConst(argument.getType());
      if (!markers.lookup(argument).wasProvedReadOnly ||
          (isTypeFixed && isa<ConstMemRefType>(argument.getType())))
        continue;
      std::optional<FoundUse> misuse = flow.findReasonToBeMutable(argument);
      if (!misuse || (misuse->kind & (use::Write | use::Free)))
        continue;
      demoted.emplace_back(&function, argument.getArgNumber());
      InFlightDiagnostic warning = emitWarning(argument.getLoc());
      warning << "argument #" << argument.getArgNumber() << " of "
              << symbolName(function) << " loses const, which cannot be proved "
              << "after '" << pipeline << "'";
      warning.attachNote(misuse->op->getLoc())
          << quoteName(misuse->op) << " "
          << describeUse(*misuse, flow.getCallGraph(), "it");
    }
  }
  for (auto [function, index] : demoted)
    makePlain(*function, index);
  return !demoted.empty();
}

//===----------------------------------------------------------------------===//
// The errors that remain
//===----------------------------------------------------------------------===//

/// A pass may replace a waived write by one with another location, as
/// `--affine-data-copy-generate` does. Returns the waiver under which the
/// read-only argument that `op` takes was written before, if there is one.
static StringAttr findEarlierWaiver(Operation *op, FlowAnalysis &flow,
                                    const ArgumentMarkers &markers) {
  StringAttr waiver;
  for (Value operand : op->getOperands()) {
    Value argument = flow.findReadOnlySource(operand, ReadOnlyKind::Argument);
    if (!argument || !flow.mayMeet(operand, use::Change))
      continue;
    waiver = markers.lookup(argument).waiver;
    if (!waiver)
      return {};
  }
  return waiver;
}

/// Returns whether `finding` says no more than that the checker has lost track:
/// of const in a type (C2), of a reference (C5), of the condition under
/// which deallocation frees a buffer (C4), or of why an op never runs.
static bool isOnlyUnprovable(const Finding &finding, FlowAnalysis &flow,
                             const Records &records) {
  if (const OpRecord *record = records.lookup(finding.op);
      record && record->neverRuns)
    return true;
  if (finding.rule == 4)
    return llvm::none_of(finding.op->getOperands(), [&](Value operand) {
      return flow.mayBeReadOnly(operand) && flow.mayMeet(operand, use::Free);
    });
  return finding.rule == 2 || finding.rule == 5;
}

LogicalResult constmemref::recheck(std::optional<ProgramAnalysis> &analysis,
                                   const ArgumentMarkers &markers,
                                   const Records &records, StringRef pipeline) {
  Operation *root = analysis->getCallGraph().getRoot();
  std::vector<Finding> errors = findNewErrors(*analysis, records);
  if (restoreDistantUnsafeCasts(errors, analysis->getFlow(), records))
    errors = findNewErrors(analysis.emplace(root), records);
  if (!errors.empty() &&
      demoteUnprovable(analysis->getFlow(), markers, pipeline))
    errors = findNewErrors(analysis.emplace(root), records);
  if (errors.empty())
    return success();

  bool isBroken = false;
  FlowAnalysis &flow = analysis->getFlow();
  for (Finding &error : errors) {
    StringAttr waiver;
    if (error.rule == 3)
      waiver = findEarlierWaiver(error.op, flow, markers);
    if (!waiver && isOnlyUnprovable(error, flow, records)) {
      waiver = StringAttr::get(root->getContext(),
                               "cannot be proved after '" + pipeline + "'");
      InFlightDiagnostic warning = emitWarning(error.op->getLoc());
      warning << quoteName(error.op) << " gets a waiver, since const "
              << waiver.getValue();
      warning.attachNote() << error.message;
    }
    if (waiver) {
      error.op->setDiscardableAttr(ConstDialect::kAllowAttrName, waiver);
      continue;
    }
    error.emit();
    isBroken = true;
  }
  if (isBroken)
    return emitError(root->getLoc())
           << "the pipeline '" << pipeline << "' broke the const rules";
  analysis.emplace(root);
  return success();
}
