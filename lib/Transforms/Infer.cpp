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
//       {const.immutable, const.inferred, const.readonly})
//
// An argument is read-only if no use of it may change the memory, or hand it
// back as mutable. It is also immutable if all calls are in sight, none has a
// conflict, and each passes memory that is proved valid. What an earlier run
// has inferred, and is no longer proved, is dropped.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Explain.h"
#include "Analysis/ProgramAnalysis.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "IR/ConstAttributes.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTINFERPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

static void explainMutable(FlowAnalysis &flow, const Function &function,
                           BlockArgument argument, const Reachability &uses) {
  NodeId node = flow.getGraph().lookup(argument);
  const Sink &sink = flow.getSink(uses, node);
  InFlightDiagnostic remark = emitRemark(sink.op->getLoc());
  remark << "argument #" << argument.getArgNumber() << " of "
         << symbolName(function) << " stays mutable: " << quoteName(sink.op)
         << " " << describeUse(sink, flow.getCallGraph(), "it");
  remark.attachNote(argument.getLoc()) << "the argument is declared here";
  SmallVector<Finding::Note> notes;
  explainPath(notes, flow.getGraph(), uses, node, sink.op);
  for (const Finding::Note &note : notes)
    remark.attachNote(note.location) << note.message;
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
  auto inferred = StringAttr::get(context, ConstDialect::kInferredAttrName);
  auto unit = UnitAttr::get(context);

  // The analysis reads these attributes, so they are set once it has answered.
  ProgramAnalysis analysis(getOperation());
  FlowAnalysis &flow = analysis.getFlow();
  SmallVector<std::pair<FunctionOpInterface, SmallVector<DictionaryAttr>>, 0>
      updates;
  for (const Function &function : analysis.getCallGraph().getFunctions()) {
    // An attribute would also be a promise about any body that replaces this
    // one.
    if (function.mayRunUnseenBody)
      continue;
    SmallVector<DictionaryAttr> attrs;
    function.op.getAllArgAttrs(attrs);
    bool changed = false;
    for (auto [argument, dictionary] :
         llvm::zip(function.op.getArguments(), attrs)) {
      if (!isa<BaseMemRefType, ConstMemRefType>(argument.getType()))
        continue;
      unsigned index = argument.getArgNumber();
      bool isDeclared = isDeclaredReadOnly(function.op, index);
      const Reachability *uses = flow.findReasonToBeMutable(argument);
      if (uses && explain && !isDeclared)
        explainMutable(flow, function, argument, *uses);

      NamedAttrList list(dictionary);
      if (!uses && !isDeclared)
        list.set(readonly, unit);
      if (!isPromisedImmutable(function.op, index)) {
        dropImmutable(list);
        if (!uses && analysis.isProvedImmutable(function, index)) {
          list.set(immutable, unit);
          list.set(inferred, unit);
        }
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
