//===- Infer.cpp - The --const-infer pass ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Findings.h"
#include "Analysis/Immutability.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "IR/ConstAttributes.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTINFERPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

static void explainMutable(FlowAnalysis &analysis, const Function &function,
                           BlockArgument argument, Fate fate) {
  const FlowGraph &graph = analysis.getGraph();
  const Spread &spread = analysis.getFate(fate);
  NodeId node = graph.lookup(argument);
  Finding reason{};
  if (fate == Fate::Returned) {
    const Edge &exit = graph.getEdge(spread.getTag(node));
    reason.op = exit.op;
    reason.message = graph.getNode(exit.to).level
                         ? "leaves it in memory that the caller sees"
                         : "returns it";
  } else {
    const Sink &sink = graph.getSinks()[spread.getTag(node)];
    reason.op = sink.op;
    reason.message = describeSink(sink, analysis.getProgram(), "it");
  }
  notePath(reason, graph, spread, node);

  InFlightDiagnostic remark = emitRemark(reason.op->getLoc());
  remark << "argument #" << argument.getArgNumber() << " of "
         << symbolName(function) << " stays mutable: " << quoteName(reason.op)
         << " " << reason.message;
  remark.attachNote(argument.getLoc()) << "the argument is declared here";
  for (const auto &[loc, text] : reason.notes)
    remark.attachNote(loc) << text;
}

namespace {
struct InferPass : constmemref::impl::ConstInferPassBase<InferPass> {
  using Base::Base;

  void runOnOperation() override;
};
} // namespace

void InferPass::runOnOperation() {
  MLIRContext *context = &getContext();
  auto readonly = StringAttr::get(context, ConstDialect::kReadonlyAttrName);
  auto immutable = StringAttr::get(context, ConstDialect::kImmutableAttrName);
  auto unit = UnitAttr::get(context);

  // What is inferred changes no answer of the analyses, so they stay valid.
  FlowAnalysis analysis(getOperation());
  std::optional<Immutability> immutability;
  for (const Function &function : analysis.getProgram().getFunctions()) {
    if (!function.isDefined)
      continue;
    SmallVector<DictionaryAttr> attrs;
    function.op.getAllArgAttrs(attrs);
    bool changed = false;
    for (auto [argument, dictionary] :
         llvm::zip(function.op.getArguments(), attrs)) {
      if (!isa<BaseMemRefType, ConstMemRefType>(argument.getType()))
        continue;
      bool isDeclared =
          isDeclaredReadOnly(function.op, argument.getArgNumber());
      if (std::optional<Fate> fate = analysis.findReasonToBeMutable(argument)) {
        if (explain && !isDeclared)
          explainMutable(analysis, function, argument, *fate);
        continue;
      }

      NamedAttrList list(dictionary);
      if (!isDeclared)
        list.set(readonly, unit);
      if (!function.hasUnknownCallers && !function.callSites.empty()) {
        if (!immutability)
          immutability.emplace(analysis);
        if (immutability->isProven(argument))
          list.set(immutable, unit);
      }
      DictionaryAttr updated = list.getDictionary(context);
      changed |= std::exchange(dictionary, updated) != updated;
    }
    if (changed)
      function.op.setAllArgAttrs(attrs);
  }
}
