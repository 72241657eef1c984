//===- Printer.cpp - Printing the analysis --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Printer.h"

#include "Analysis/Flow/Explain.h"
#include "mlir/IR/AsmState.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
class Printer {
public:
  Printer(raw_ostream &os, ProgramAnalysis &analysis)
      : os(os), analysis(analysis), graph(analysis.getFlow().getGraph()),
        callGraph(analysis.getCallGraph()), names(callGraph.getRoot()) {}

  void print();

private:
  const Function *getFunction(NodeId id);
  void printName(NodeId id, const Function *within);
  void printOrigin(const Origin &origin);
  void printNode(NodeId id, ArrayRef<const Sink *> sinks);

  raw_ostream &os;
  ProgramAnalysis &analysis;
  const FlowGraph &graph;
  const CallGraph &callGraph;
  AsmState names;
};
} // namespace

const Function *Printer::getFunction(NodeId id) {
  const Node &node = graph.getNode(id);
  if (node.boundary != kNone)
    return graph.getBoundary(id).function;
  if (!node.value)
    return nullptr;
  Operation *op = Value(node.value).getParentBlock()->getParentOp();
  const Function *function = callGraph.lookup(op);
  return function ? function : callGraph.getEnclosing(op);
}

/// Prints the name of a node, with its function unless that is `within`.
void Printer::printName(NodeId id, const Function *within) {
  const Node &node = graph.getNode(id);
  if (node.isVariant || node.isHub)
    os << (node.isHub ? "hub #" : "variant #") << id << " of ";
  for (unsigned level = 0; level < node.level; ++level)
    os << "contents of ";
  if (node.value)
    node.value.printAsOperand(os, names);
  else if (node.boundary != kNone)
    os << "result #" << graph.getBoundary(id).index;
  else
    os << "a global";
  if (const Function *function = getFunction(id);
      function && function != within)
    os << " of " << symbolName(*function);
}

void Printer::printOrigin(const Origin &origin) {
  static constexpr StringLiteral kNames[] = {
      "heap",     "stack",    "other-allocator",
      "external", "argument", "immutable-argument",
      "global",   "constant", "tensor",
      "unknown"};
  static_assert(1U << (std::size(kNames) - 1) == origin::Last);
  os << kNames[llvm::countr_zero(uint32_t(origin.kind))];
  if (!origin.op)
    return;
  if (origin.kind == origin::Global) {
    os << " @" << SymbolTable::getSymbolName(origin.op).getValue();
  } else if (callGraph.lookupCall(origin.op)) {
    os << " from " << quoteName(origin.op);
  } else {
    os << " ";
    origin.value.printAsOperand(os, names);
  }
  if (origin.isExposed())
    os << " (exposed)";
}

void Printer::printNode(NodeId id, ArrayRef<const Sink *> sinks) {
  static constexpr StringLiteral kEdgeNames[] = {"alias", "address", "unknown",
                                                 "store", "variant", "summary",
                                                 "pass",  "return",  "global"};
  static_assert(std::size(kEdgeNames) == Edge::Global + 1);

  const Function *function = getFunction(id);
  Origins &origins = analysis.getOrigins();
  printName(id, function);
  os << ": {";
  llvm::interleaveComma(origins.members(origins.of(id)), os,
                        [&](const Origin *origin) { printOrigin(*origin); });
  os << "}\n";

  SmallVector<Finding::Note> notes;
  if (auto reason = findReadOnlyReason(analysis.getFlow(), id))
    explainReadOnly(notes, analysis.getFlow(), *reason, /*subject=*/nullptr);
  for (const Finding::Note &note : notes) {
    os << "    read-only: " << note.message;
    if (auto place = note.location->findInstanceOf<FileLineColLoc>())
      os << " (line " << place.getLine() << ")";
    os << "\n";
  }
  for (const Sink *sink : sinks)
    os << "    sink: " << getUseName(sink->kind) << " at "
       << quoteName(sink->op) << (sink->isWaived ? ", waived\n" : "\n");
  graph.forEachOut(id, [&](const Edge &edge, uint32_t) {
    os << "    edge: " << kEdgeNames[edge.kind] << " to ";
    printName(edge.to, function);
    os << " at " << quoteName(edge.op) << "\n";
  });
}

void Printer::print() {
  DenseMap<NodeId, SmallVector<const Sink *, 1>> sinks;
  for (const Sink &sink : graph.sinks)
    sinks[sink.node].push_back(&sink);
  llvm::MapVector<const Function *, SmallVector<NodeId>> nodes;
  for (const Function &function : callGraph.getFunctions())
    nodes[&function];
  for (NodeId id = 0; id < graph.size(); ++id)
    nodes[getFunction(id)].push_back(id);

  for (auto &[function, own] : nodes) {
    os << (function ? symbolName(*function) : "outside any function");
    if (function && function->hasUnknownCallers)
      os << ", with unknown callers";
    if (function && function->mayRunUnseenBody)
      os << ", with an unseen body";
    os << "\n";
    for (NodeId id : own) {
      os << "  ";
      printNode(id, sinks.lookup(id));
    }
  }
}

void constmemref::printAnalysis(raw_ostream &os, ProgramAnalysis &analysis) {
  Printer(os, analysis).print();
}
