//===- C5Escapes.cpp - A read-only value stays in sight -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where the checker cannot follow a plain reference, it cannot rule out a
// write. So a read-only value may go there only with a const type:
//
//   func.call @external(%table)              an escape into unseen code
//   return %table : memref<4xf32>            an escape to unseen callers
//
//===----------------------------------------------------------------------===//

#include "Analysis/Checker/ReadOnlyUses.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Stock programs hand their constants to external code all the time, and never
/// said that this is wrong. So for those it is a warning.
static bool isWarning(const ReadOnlyReason &reason) {
  return reason.kind == ReadOnlyKind::Stock;
}

static std::string getRemedy(const Sink &sink, const CallGraph &callGraph) {
  if (sink.kind == use::UnknownOp)
    return "describe the op on the module, with \"write\", \"free\", \"view\" "
           "or \"escape\" for each operand that it does not just read: " +
           suggestEffects(sink.op);
  if (sink.kind == use::UnknownCall)
    return "give the callee's type a const parameter, or pass a copy made by "
           "'const.clone'";
  if ((sink.kind & (use::ExternalCall | use::Keep)) &&
      callGraph.lookupCall(sink.op))
    return "if the function only reads it, declare the parameter const or mark "
           "it 'const.readonly' ('llvm.readonly' and 'llvm.nocapture' for a "
           "pointer); otherwise "
           "pass a copy made by 'const.clone'";
  return "hand on a const memref or a copy made by 'const.clone', or waive "
         "this with 'const.allow'";
}

static void checkEscape(ReadOnlyUses &uses, const Violation &escape) {
  // A store into a private global is allowed, since the graph follows its
  // loads. A read-only parameter is the exception: the reference would outlive
  // the call that made it read-only.
  if (escape.reason.kind == ReadOnlyKind::TensorBuffer ||
      (escape.sink.kind == use::PrivateGlobal &&
       escape.reason.kind != ReadOnlyKind::Argument))
    return;
  uses.report(escape, 5, uses.describe(escape, "lets it escape"),
              isWarning(escape.reason),
              getRemedy(escape.sink, uses.flow.getCallGraph()));
}

/// Checks `node`, which `op` hands to the callers through `exit`.
static void checkExit(ReadOnlyUses &uses, const Boundary &exit, NodeId node,
                      Operation *op, uint32_t operand) {
  // The graph follows a value into the callers that it knows. A parameter is
  // the exception: its callers were promised that they get no mutable alias
  // back.
  std::optional<ReadOnlyReason> reason =
      uses.findReason(node, Copies::AreDistinct);
  if (!reason || reason->kind == ReadOnlyKind::TensorBuffer ||
      uses.flow.getGraph().getNode(node).isDifference)
    return;
  bool isArgument = reason->kind == ReadOnlyKind::Argument;
  if (!isArgument && !exit.function->hasUnknownCallers)
    return;

  bool isResult = uses.flow.getGraph().getNode(exit.node).level == 0;
  Finding *finding = uses.findings.add(
      op, operand, 5,
      Twine(isResult ? "returns " : "stores ") +
          (isArgument ? "a const argument" : "read-only memory") +
          " as a mutable memref, which the callers of " +
          symbolName(*exit.function) + " may write",
      isWarning(*reason));
  if (!finding)
    return;
  explainReadOnly(finding->notes, uses.flow, *reason, op);
  finding->addNote(
      op->getLoc(),
      Twine("give the ") + (isResult ? "result" : "element") +
          " a const type, or hand on a copy made by 'const.clone'");
}

/// Checks the contents of a container that the callers see. They have many
/// edges, so the finding stands at the last call or store on one path.
static void checkContents(ReadOnlyUses &uses, const Boundary &exit) {
  std::optional<ReadOnlyReason> reason =
      uses.findReason(exit.node, Copies::AreDistinct);
  if (!reason)
    return;
  SmallVector<uint32_t> path;
  reason->path->getPath(exit.node, 1, path);
  if (path.empty())
    return checkExit(uses, exit, exit.node, exit.function->op, kNone);
  const Edge &edge = uses.flow.getGraph().edges[path.front()];
  checkExit(uses, exit, exit.node, edge.op,
            edge.kind == Edge::Store ? edge.operand : kNone);
}

void constmemref::checkC5Escapes(ReadOnlyUses &uses) {
  // An unsafe cast is for C6. A private global is searched apart, so that a
  // harmless store into one does not hide another escape in the same callee.
  constexpr UseKinds kOutOfSight =
      use::Escape & ~(use::UnsafeCast | use::PrivateGlobal);
  for (UseKinds kinds : {kOutOfSight, use::PrivateGlobal})
    uses.forEach(kinds,
                 [&](const Violation &escape) { checkEscape(uses, escape); });

  const FlowGraph &graph = uses.flow.getGraph();
  for (const Boundary &exit : graph.boundaries) {
    if (!graph.isMutableExit(exit))
      continue;
    if (graph.getNode(exit.node).level) {
      checkContents(uses, exit);
      continue;
    }
    graph.forEachIn(exit.node, [&](const Edge &edge, uint32_t) {
      checkExit(uses, exit, edge.from, edge.op, edge.operand);
    });
  }
}
