//===- Facts.cpp - What is known of a function's arguments ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Facts.h"

#include "Analysis/Explain.h"
#include "Analysis/ProgramAnalysis.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::constmemref;

/// In the order of `Fact`.
static constexpr std::array<StringRef, 6> kFactNames = {
    "none", "readonly", "unchanged", "immutable", "exclusive", "overlapped"};

DictionaryAttr FunctionFacts::toAttribute() const {
  Builder builder(signature.getContext());
  SmallVector<StringRef> names;
  for (Fact fact : args)
    names.push_back(kFactNames[static_cast<size_t>(fact)]);
  return builder.getDictionaryAttr(
      {builder.getNamedAttr("args", builder.getStrArrayAttr(names)),
       builder.getNamedAttr("signature", TypeAttr::get(signature))});
}

std::optional<FunctionFacts> FunctionFacts::fromAttribute(Attribute attr) {
  auto record = dyn_cast<DictionaryAttr>(attr);
  if (!record)
    return std::nullopt;
  auto names = record.getAs<ArrayAttr>("args");
  auto type = record.getAs<TypeAttr>("signature");
  FunctionFacts facts;
  if (type)
    facts.signature = dyn_cast<FunctionType>(type.getValue());
  if (!names || !facts.signature ||
      names.size() != facts.signature.getNumInputs())
    return std::nullopt;
  for (auto [entry, input] : llvm::zip(names, facts.signature.getInputs())) {
    auto name = dyn_cast<StringAttr>(entry);
    const auto *found = llvm::find(kFactNames, name ? name.getValue() : "");
    auto fact = static_cast<Fact>(found - kFactNames.begin());
    if (found == kFactNames.end() ||
        (fact != Fact::None && !isa<BaseMemRefType>(input)))
      return std::nullopt;
    facts.args.push_back(fact);
  }
  return facts;
}

/// Outlining gives a kernel a plain parameter for a borrowed or read-only
/// value. Returns whether a launch passes such a value as argument `index`.
static bool isLaunchedReadOnly(ProgramAnalysis &analysis,
                               const Function &kernel, unsigned index) {
  return llvm::any_of(kernel.callSites, [&](const CallSite *site) {
    if (!analysis.getModel().hasRole(site->op, role::Launch) ||
        index >= site->arguments.size())
      return false;
    NodeId node = analysis.getGraph().lookup(site->arguments[index].get());
    return analysis.getFlow()
               .findReadOnly(ReadOnlyKind::Argument)
               .reaches(node) ||
           analysis.getFlow()
               .findReadOnly(ReadOnlyKind::Declared)
               .reaches(node);
  });
}

static bool mayBeLaunchedOverlapping(ProgramAnalysis &analysis,
                                     const Function &kernel, unsigned index) {
  return llvm::any_of(kernel.callSites, [&](const CallSite *site) {
    if (!analysis.getModel().hasRole(site->op, role::Launch) ||
        index >= site->arguments.size())
      return false;
    std::optional<Conflict> conflict =
        analysis.getImmutability().findConflict(*site, kernel, index);
    return conflict && conflict->kind == Conflict::OtherArgument;
  });
}

/// Returns the fact of an argument that is proved read-only, short of what
/// `const.exclusive` adds.
static Fact findReadOnlyFact(ProgramAnalysis &analysis,
                             const Function &function, unsigned index) {
  if (isInferred(function.op, index) &&
      isDeclaredImmutable(function.op, index) &&
      analysis.isProvedImmutable(function, index))
    return Fact::Immutable;
  // Inference leaves `const.immutable` off where it cannot prove the memory
  // valid. That it is unchanged may be provable all the same.
  if (!isPromisedImmutable(function.op, index))
    return function.isDefined && function.areAllCallsKnown() &&
                   analysis.getImmutability().hasNoOtherWriter(
                       function.op.getArgument(index))
               ? Fact::Unchanged
               : Fact::ReadOnly;
  if (!analysis.getImmutability().holdsAtEveryCall(function, index))
    return Fact::ReadOnly;
  return analysis.getValidity(Evidence::Promise)
                 .holdsAtEveryCall(function, index)
             ? Fact::Immutable
             : Fact::Unchanged;
}

static bool isBelievedExclusive(ProgramAnalysis &analysis,
                                const Function &function, unsigned index) {
  if (isPromisedExclusive(function.op, index))
    return analysis.getExclusivity().holdsAtEveryCall(function, index);
  return isDeclaredExclusive(function.op, index) && function.isDefined &&
         analysis.getExclusivity().isExclusive(function.op.getArgument(index));
}

//===----------------------------------------------------------------------===//
// The user's own attributes for LLVM
//===----------------------------------------------------------------------===//

// The stock lowering drops `llvm.readonly` and `llvm.noalias` from a memref
// argument. We record them as facts. Where the program surely breaks one, the
// check for it warns and returns false.

static bool warnUntrue(const Function &function, unsigned index, StringRef name,
                       Operation *op, const Twine &reason) {
  InFlightDiagnostic warning = emitWarning(function.op.getLoc());
  warning << "'" << name << "' on argument #" << index << " of "
          << symbolName(function) << " is not true";
  warning.attachNote(op->getLoc()) << reason;
  return false;
}

static bool checkLLVMReadOnly(FlowAnalysis &flow, const Function &function,
                              unsigned index) {
  constexpr StringLiteral kName = "llvm.readonly";
  if (!function.op.getArgAttr(index, kName))
    return false;
  if (!function.isDefined)
    return true;
  const Reachability &writes = flow.findUses(use::Write);
  NodeId node = flow.getGraph().lookup(function.op.getArgument(index));
  return !writes.reaches(node) ||
         warnUntrue(function, index, kName, flow.getSink(writes, node).op,
                    "it is written here");
}

static bool checkLLVMNoAlias(ProgramAnalysis &analysis,
                             const Function &function, unsigned index) {
  constexpr StringLiteral kName = "llvm.noalias";
  if (!function.op.getArgAttr(index, kName))
    return false;
  for (const CallSite *site : function.callSites)
    if (index < site->arguments.size())
      if (auto conflict = analysis.getExclusivity().findConflict(
              *site, function, index, Exclusivity::Trust::Always);
          conflict && conflict->isCertain)
        return warnUntrue(function, index, kName, site->op,
                          describeConflict(*conflict, *site));
  return true;
}

//===----------------------------------------------------------------------===//
// The record
//===----------------------------------------------------------------------===//

/// An attribute is not believed where the program speaks against it, since that
/// finding may have been waived, or be only a warning.
static Fact findFact(ProgramAnalysis &analysis, const Function &function,
                     unsigned index) {
  if (!isa<BaseMemRefType>(dropConst(function.op.getArgumentTypes()[index])))
    return Fact::None;
  Fact fact = Fact::None;
  if ((isDeclaredReadOnly(function.op, index) ||
       isLaunchedReadOnly(analysis, function, index)) &&
      analysis.getFlow().isProvenReadOnly(function.op, index))
    fact = findReadOnlyFact(analysis, function, index);
  else if (checkLLVMReadOnly(analysis.getFlow(), function, index))
    fact = Fact::ReadOnly;
  if (isNoAlias(fact))
    return fact;
  if (isBelievedExclusive(analysis, function, index) ||
      checkLLVMNoAlias(analysis, function, index))
    // Read-only and noalias together are `Unchanged`.
    return fact == Fact::None ? Fact::Exclusive : Fact::Unchanged;
  if (fact == Fact::ReadOnly &&
      mayBeLaunchedOverlapping(analysis, function, index))
    return Fact::Overlapped;
  return fact;
}

void constmemref::recordFacts(ProgramAnalysis &analysis) {
  for (const Function &function : analysis.getCallGraph().getFunctions()) {
    FunctionOpInterface op = function.op.getInterface();
    if (!op)
      continue;
    FunctionFacts facts;
    for (unsigned index = 0; index < op.getNumArguments(); ++index)
      facts.args.push_back(findFact(analysis, function, index));
    if (llvm::all_of(facts.args, [](Fact fact) { return fact == Fact::None; }))
      continue;
    facts.signature = FunctionType::get(op.getContext(), op.getArgumentTypes(),
                                        op.getResultTypes());
    op->setDiscardableAttr(kFactsAttrName, facts.toAttribute());
  }
}
