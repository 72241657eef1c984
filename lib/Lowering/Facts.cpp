//===- Facts.cpp - What is known of a function's arguments ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering/Facts.h"

#include "Analysis/FlowAnalysis.h"
#include "Analysis/Immutability.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::constmemref;

/// In the order of `Fact`.
static constexpr std::array<StringRef, 3> kFactNames = {"none", "readonly",
                                                        "immutable"};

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

void constmemref::recordFacts(Operation *root) {
  // Each is built only for a program that needs it.
  std::optional<FlowAnalysis> analysis;
  std::optional<Immutability> immutability;

  // Outlining gives a kernel a plain parameter for a borrowed or read-only
  // value. The fact is then proved of its body, as for any other.
  DenseSet<std::pair<Operation *, unsigned>> launchedReadOnly;
  SymbolTableCollection symbols;
  root->walk([&](gpu::LaunchFuncOp launch) {
    Operation *kernel =
        symbols.lookupNearestSymbolFrom(launch, launch.getKernel());
    for (auto [index, operand] : llvm::enumerate(launch.getKernelOperands())) {
      if (!isa<BaseMemRefType>(operand.getType()))
        continue;
      if (!analysis)
        analysis.emplace(root);
      for (OriginKind kind : {OriginKind::Argument, OriginKind::Declared})
        if (analysis->getReadOnly(kind).reaches(
                analysis->getGraph().lookup(operand)))
          launchedReadOnly.insert({kernel, index});
    }
  });

  auto findFact = [&](FunctionOpInterface function, unsigned index) {
    if (!isa<BaseMemRefType>(dropConst(function.getArgumentTypes()[index])) ||
        (!isDeclaredReadOnly(function, index) &&
         !launchedReadOnly.contains({function, index})))
      return Fact::None;
    if (!analysis)
      analysis.emplace(root);
    if (!analysis->isProvenReadOnly(function, index))
      return Fact::None;
    if (!isDeclaredImmutable(function, index))
      return Fact::ReadOnly;
    if (!immutability)
      immutability.emplace(*analysis);
    return immutability->holdsAtEveryCall(function, index) ? Fact::Immutable
                                                           : Fact::ReadOnly;
  };

  root->walk([&](FunctionOpInterface function) {
    FunctionFacts facts;
    for (unsigned index = 0; index < function.getNumArguments(); ++index)
      facts.args.push_back(findFact(function, index));
    if (llvm::all_of(facts.args, [](Fact fact) { return fact == Fact::None; }))
      return;
    facts.signature =
        FunctionType::get(function.getContext(), function.getArgumentTypes(),
                          function.getResultTypes());
    function->setDiscardableAttr(kFactsAttrName, facts.toAttribute());
  });
}
