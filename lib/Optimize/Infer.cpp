//===- Infer.cpp - The --const-infer pass ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Marks the arguments for which the analysis proves a contract:
//
//   func.func private @sum(%m: memref<4xf32>)
//     =>
//   func.func private @sum(%m: memref<4xf32>
//       {const.exclusive, const.immutable, const.inferred, const.readonly})
//
// An argument is read-only if no use of it may change the memory, or hand it
// back as mutable. It is also immutable if all calls are in sight, none has a
// conflict, and each passes memory that is proved valid. Exclusivity.h says
// when it is exclusive. What an earlier run has inferred, and is no longer
// proved, is dropped.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Explain.h"
#include "Analysis/ProgramAnalysis.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "IR/ConstAttributes.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTINFERPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

namespace {
struct InferPass : constmemref::impl::ConstInferPassBase<InferPass> {
  using Base::Base;

  void runOnOperation() override;
};
} // namespace

/// Emits a remark for each attribute that memref argument `index` of a
/// definition does not get, with the reason.
static void explainInference(ProgramAnalysis &analysis,
                             const Function &function, unsigned index) {
  Value argument = function.op.getArgument(index);
  auto remark = [&](StringRef verdict, std::optional<Refutation> refutation) {
    if (!refutation)
      return;
    InFlightDiagnostic result = emitRemark(refutation->op->getLoc());
    result << "argument #" << index << " of " << symbolName(function) << " "
           << verdict << ": " << refutation->reason;
    result.attachNote(argument.getLoc()) << "the argument is declared here";
    for (const Finding::Note &note : refutation->notes)
      result.attachNote(note.location) << note.message;
  };

  FlowAnalysis &flow = analysis.getFlow();
  std::optional<FoundUse> change = flow.findReasonToBeMutable(argument);
  if (change && !isDeclaredReadOnly(function.op, index))
    remark("stays mutable", describeRefutation(flow, *change));
  if (hasPromise(function.op, index))
    return;
  Claims &claims = analysis.getClaims();
  if (!change)
    remark("is not immutable",
           claims.findRefutation(function, index, Claim::Immutable));
  remark("is not exclusive",
         claims.findRefutation(function, index, Claim::Exclusive));
}

void InferPass::runOnOperation() {
  MLIRContext *context = &getContext();
  auto readonly = StringAttr::get(context, ConstDialect::kReadonlyAttrName);
  auto immutable = StringAttr::get(context, ConstDialect::kImmutableAttrName);
  auto exclusive = StringAttr::get(context, ConstDialect::kExclusiveAttrName);
  auto inferred = StringAttr::get(context, ConstDialect::kInferredAttrName);
  auto unit = UnitAttr::get(context);

  // The analysis reads these attributes, so they are set once it has answered.
  ProgramAnalysis analysis(getOperation());
  FlowAnalysis &flow = analysis.getFlow();
  Claims &claims = analysis.getClaims();
  SmallVector<std::pair<AnyFunction, SmallVector<DictionaryAttr>>, 0> updates;
  for (const Function &function : analysis.getCallGraph().getFunctions()) {
    // An attribute would also be a promise about any body that replaces this
    // one.
    if (function.mayRunUnseenBody)
      continue;
    SmallVector<DictionaryAttr> attrs;
    for (unsigned index : llvm::seq(function.op.getNumArguments()))
      attrs.push_back(NamedAttrList(function.op.getArgAttrDict(index))
                          .getDictionary(context));
    bool changed = false;
    for (auto [argument, dictionary] :
         llvm::zip(function.op.getArguments(), attrs)) {
      if (!isa<BaseMemRefType, ConstMemRefType>(argument.getType()))
        continue;
      unsigned index = argument.getArgNumber();
      bool isDeclared = isDeclaredReadOnly(function.op, index);
      bool isReadOnly = !flow.findReasonToBeMutable(argument);
      if (explain)
        explainInference(analysis, function, index);

      numReadOnly += isReadOnly;
      NamedAttrList list(dictionary);
      if (isReadOnly && !isDeclared)
        list.set(readonly, unit);
      // `const.inferred` applies to both attributes, so adding it beside a
      // promise would demote the promise.
      auto infer = [&](StringAttr claim, bool isProved) {
        if (!isProved)
          return dropClaim(list, claim);
        list.set(claim, unit);
        list.set(inferred, unit);
      };
      if (!hasPromise(function.op, index)) {
        bool isImmutable =
            isReadOnly && claims.holds(function, index, Claim::Immutable);
        bool isExclusive = claims.holds(function, index, Claim::Exclusive);
        infer(immutable, isImmutable);
        infer(exclusive, isExclusive);
        numImmutable += isImmutable;
        numExclusive += isExclusive;
      }
      DictionaryAttr updated = list.getDictionary(context);
      changed |= std::exchange(dictionary, updated) != updated;
    }
    if (changed)
      updates.emplace_back(function.op, std::move(attrs));
  }
  for (auto &[function, attrs] : updates)
    function.setAllArgAttrs(attrs);
}
