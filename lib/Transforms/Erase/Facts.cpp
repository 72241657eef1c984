//===- Facts.cpp - What is known of a function's arguments ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Erase/Facts.h"

#include "Analysis/Flow/Explain.h"
#include "Analysis/ProgramAnalysis.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "Transforms/Erase/Premises.h"
#include "Transforms/Erase/TypeErasure.h"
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

void constmemref::dropOutdatedFacts(FunctionOpInterface function,
                                    const FunctionFacts &facts) {
  InFlightDiagnostic warning = emitWarning(function.getLoc());
  warning << "dropping the const facts of '" << function.getName()
          << "', whose signature has changed";
  warning.attachNote() << "they were recorded for " << facts.signature;
  function->removeDiscardableAttr(kFactsAttrName);
}

bool constmemref::isLowered(FunctionOpInterface function) {
  return llvm::is_contained<StringRef>(
      {"emitc", "llvm", "spirv"}, function->getName().getDialectNamespace());
}

bool constmemref::isCWrapper(FunctionOpInterface function) {
  return isLowered(function) &&
         function.getName().starts_with("_mlir_ciface_") &&
         function->hasAttr("llvm.emit_c_interface");
}

bool constmemref::takesSameBuffers(FunctionOpInterface function,
                                   FunctionType signature) {
  TypeEraser eraser;
  // The lowerings for GPUs change memory spaces, which no fact speaks of.
  auto getBuffer = [&](Type type) -> Type {
    auto memref = dyn_cast_if_present<BaseMemRefType>(
        holdsConst(type) ? eraser.erase(type) : type);
    if (auto ranked = dyn_cast_if_present<MemRefType>(memref))
      return MemRefType::get(ranked.getShape(), ranked.getElementType(),
                             ranked.getLayout());
    return memref
               ? UnrankedMemRefType::get(memref.getElementType(), Attribute())
               : Type();
  };
  return llvm::equal(function.getArgumentTypes(), signature.getInputs(),
                     [&](Type now, Type recorded) {
                       return now == recorded ||
                              getBuffer(now) == getBuffer(recorded);
                     });
}

//===----------------------------------------------------------------------===//
// What the analysis proves
//===----------------------------------------------------------------------===//

/// Outlining gives a kernel a plain parameter for a borrowed or read-only
/// value. Returns whether a launch passes such a value as argument `index`.
static bool isLaunchedReadOnly(ProgramAnalysis &analysis,
                               const Function &kernel, unsigned index) {
  return llvm::any_of(kernel.callSites, [&](const CallSite *site) {
    if (!analysis.getModel().hasRole(site->op, role::Launch) ||
        index >= site->arguments.size())
      return false;
    Value operand = site->arguments[index].get();
    FlowAnalysis &flow = analysis.getFlow();
    return flow.findReadOnlySource(operand, ReadOnlyKind::Argument) ||
           flow.findReadOnlySource(operand, ReadOnlyKind::Declared);
  });
}

static bool mayBeLaunchedOverlapping(ProgramAnalysis &analysis,
                                     const Function &kernel, unsigned index) {
  return llvm::any_of(kernel.callSites, [&](const CallSite *site) {
    if (!analysis.getModel().hasRole(site->op, role::Launch) ||
        index >= site->arguments.size())
      return false;
    std::optional<Conflict> conflict = analysis.getClaims().findConflict(
        *site, kernel, index, Claim::NoOtherWriter, Trust::Always);
    return conflict && conflict->kind == Conflict::OtherArgument;
  });
}

/// Returns the fact of an argument that is proved read-only, short of what
/// `const.exclusive` adds.
static Fact findReadOnlyFact(Claims &claims, const Function &function,
                             unsigned index) {
  if (isDeclaredImmutable(function.op, index) &&
      claims.holds(function, index, Claim::Immutable))
    return Fact::Immutable;
  // Memory that is not known to be valid may be unchanged all the same.
  return claims.holds(function, index, Claim::NoOtherWriter) ? Fact::Unchanged
                                                             : Fact::ReadOnly;
}

//===----------------------------------------------------------------------===//
// The user's own attributes for LLVM
//===----------------------------------------------------------------------===//

// The stock lowering drops `llvm.readonly` and `llvm.noalias` from a memref
// argument. We record them as facts, unless the program breaks them.

/// The checker has warned where this is broken.
static bool keepsLLVMReadOnly(FlowAnalysis &flow, const Function &function,
                              unsigned index) {
  return function.op.getArgAttr(index, "llvm.readonly") &&
         (!function.isDefined ||
          !flow.mayMeet(function.op.getArgument(index), use::Write));
}

/// Warns where this is surely broken.
static bool keepsLLVMNoAlias(ProgramAnalysis &analysis,
                             const Function &function, unsigned index) {
  constexpr StringLiteral kName = "llvm.noalias";
  if (!function.op.getArgAttr(index, kName))
    return false;
  for (const CallSite *site : function.callSites) {
    if (index >= site->arguments.size())
      continue;
    std::optional<Conflict> conflict = analysis.getClaims().findConflict(
        *site, function, index, Claim::Exclusive, Trust::Always);
    if (!conflict || !conflict->isCertain)
      continue;
    InFlightDiagnostic warning = emitWarning(function.op.getLoc());
    warning << "'" << kName << "' on argument #" << index << " of "
            << symbolName(function) << " is not true";
    warning.attachNote(site->op->getLoc())
        << describeConflict(*conflict, *site);
    return false;
  }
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
    fact = findReadOnlyFact(analysis.getClaims(), function, index);
  else if (keepsLLVMReadOnly(analysis.getFlow(), function, index))
    fact = Fact::ReadOnly;
  if (isNoAlias(fact))
    return fact;
  if ((isDeclaredExclusive(function.op, index) &&
       analysis.getClaims().holds(function, index, Claim::Exclusive)) ||
      keepsLLVMNoAlias(analysis, function, index))
    // Read-only and noalias together are `Unchanged`.
    return fact == Fact::None ? Fact::Exclusive : Fact::Unchanged;
  if (fact == Fact::ReadOnly &&
      mayBeLaunchedOverlapping(analysis, function, index))
    return Fact::Overlapped;
  return fact;
}

/// Returns whether the fact of an argument would not hold if `function` had
/// another caller.
static bool needsAllCalls(const Function &function, unsigned index, Fact fact) {
  if (fact == Fact::None || !function.isDefined || function.hasUnknownCallers)
    return false;
  // The calls in sight say which functions such a parameter can be.
  if (llvm::any_of(function.op.getArgumentTypes(), llvm::IsaPred<FunctionType>))
    return true;
  return isNoAlias(fact) && !hasPromise(function.op, index) &&
         !function.op.getArgAttr(index, "llvm.noalias");
}

void constmemref::recordFacts(ProgramAnalysis &analysis) {
  const CallGraph &callGraph = analysis.getCallGraph();
  bool hasTensors = awaitsBufferization(callGraph.getRoot());
  SmallVector<ProvedByCalls> proofs;
  for (const Function &function : callGraph.getFunctions()) {
    FunctionOpInterface op = function.op.getInterface();
    if (!op)
      continue;
    FunctionFacts facts;
    ProvedByCalls proof = {&function, /*needsAllCalls=*/false};
    for (unsigned index = 0; index < op.getNumArguments(); ++index) {
      facts.args.push_back(findFact(analysis, function, index));
      proof.needsAllCalls |= needsAllCalls(function, index, facts.args.back());
    }
    if (llvm::all_of(facts.args, [](Fact fact) { return fact == Fact::None; }))
      continue;
    if (proof.needsAllCalls && hasTensors) {
      InFlightDiagnostic warning = emitWarning(op.getLoc());
      warning << "dropping the const facts of '" << op.getName()
              << "', which rest on its calls";
      warning.attachNote() << "bufferization may still change what the calls "
                              "pass; bufferize before '--const-erase'";
      continue;
    }
    facts.signature = FunctionType::get(op.getContext(), op.getArgumentTypes(),
                                        op.getResultTypes());
    op->setDiscardableAttr(kFactsAttrName, facts.toAttribute());
    if (proof.needsAllCalls || llvm::any_of(facts.args, isNoAlias))
      proofs.push_back(proof);
  }
  recordPremises(callGraph, proofs, /*isReliedOn=*/false);
}
