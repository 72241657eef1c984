//===- Explain.cpp - The analysis's answers in words ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Explain.h"

#include "IR/References.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The most notes for one path. Many findings may share one long path, and
/// their notes must stay linear in the size of the program.
constexpr unsigned kMaxPathNotes = 16;

std::string constmemref::quoteName(Operation *op) {
  return ("'" + op->getName().getStringRef() + "'").str();
}

std::string constmemref::symbolName(const Function &function) {
  return ("@" + function.op.getName()).str();
}

std::string constmemref::suggestEffects(Operation *op) {
  std::string entry;
  llvm::raw_string_ostream os(entry);
  os << "const.effects = {\"";
  llvm::printEscapedString(op->getName().getStringRef(), os);
  os << "\" = [";
  llvm::interleaveComma(op->getOperands(), os, [&](Value operand) {
    os << (isData(operand.getType()) ? "\"none\"" : "\"read\"");
  });
  os << "]}";
  return entry;
}

//===----------------------------------------------------------------------===//
// Paths
//===----------------------------------------------------------------------===//

static std::string describeEdge(const Edge &edge, const FlowGraph &graph) {
  switch (edge.kind) {
  case Edge::Store:
    return "the reference is stored here";
  case Edge::Address:
    return "its address is taken here";
  case Edge::Unknown:
    return quoteName(edge.op) +
           " may hand back its const operand; if it only reads, say so on the "
           "module: " +
           suggestEffects(edge.op);
  case Edge::Summary:
    return "this call hands the reference back";
  case Edge::Pass:
    return "the reference is passed on to " +
           symbolName(*graph.getBoundary(edge.to).function) + " here";
  case Edge::Return:
    return "the reference comes from " +
           symbolName(*graph.getBoundary(edge.from).function) + " here";
  case Edge::Alias:
  case Edge::Global:
  case Edge::Variant:
    break;
  }
  llvm_unreachable("a search keeps no such edge in its paths");
}

void constmemref::explainPath(Notes &notes, const FlowGraph &graph,
                              const Reachability &search, NodeId node,
                              Operation *subject) {
  SmallVector<uint32_t> path;
  unsigned omitted = search.getPath(node, kMaxPathNotes, path);
  for (uint32_t id : path) {
    const Edge &edge = graph.getEdge(id);
    if (edge.op != subject || edge.kind != Edge::Store)
      notes.push_back({edge.op->getLoc(), describeEdge(edge, graph)});
  }
  if (omitted)
    notes.push_back(
        {graph.getEdge(path.back()).op->getLoc(),
         "further calls and stores are not shown: " + llvm::utostr(omitted)});
}

const Edge *constmemref::findLastStore(const FlowGraph &graph,
                                       const Reachability &search,
                                       NodeId node) {
  SmallVector<uint32_t> path;
  search.getPath(node, 1, path);
  if (path.empty() || graph.getEdge(path.front()).kind != Edge::Store)
    return nullptr;
  return &graph.getEdge(path.front());
}

//===----------------------------------------------------------------------===//
// Why a value is read-only
//===----------------------------------------------------------------------===//

std::optional<ReadOnlyReason>
constmemref::findReadOnlyReason(FlowAnalysis &flow, NodeId node,
                                Copies copies) {
  for (ReadOnlyKind kind : kReadOnlyKinds) {
    // The search through copies is always there, and rules out most nodes.
    if (!flow.findReadOnly(kind).reaches(node))
      continue;
    const Reachability &path = flow.findReadOnly(kind, copies);
    if (path.reaches(node))
      return ReadOnlyReason{kind, &path, node};
  }
  return std::nullopt;
}

static std::string describeSource(Value value, ReadOnlyKind kind,
                                  const CallGraph &callGraph) {
  if (const Function *function = callGraph.getOwnerOfArgument(value))
    return llvm::formatv("argument #{0} of {1} is declared read-only here",
                         cast<BlockArgument>(value).getArgNumber(),
                         symbolName(*function));
  if (auto get = value.getDefiningOp<memref::GetGlobalOp>();
      get && kind == ReadOnlyKind::Stock)
    return ("the memory is the constant global @" + get.getName()).str();
  if (kind == ReadOnlyKind::Declared)
    return "the memory is declared read-only here";
  return "the memory belongs to a tensor, whose value cannot change";
}

void constmemref::explainReadOnly(Notes &notes, FlowAnalysis &flow,
                                  const ReadOnlyReason &reason,
                                  Operation *subject) {
  const FlowGraph &graph = flow.getGraph();
  explainPath(notes, graph, *reason.path, reason.node, subject);
  Value source = graph.getNode(reason.path->getTag(reason.node)).value;
  notes.push_back({source.getLoc(),
                   describeSource(source, reason.kind, flow.getCallGraph())});
}

//===----------------------------------------------------------------------===//
// What a use does
//===----------------------------------------------------------------------===//

static std::string describeExternalCall(const CallSite &site,
                                        const std::string &it) {
  const auto *found = llvm::find_if(site.callees, [](const Function *callee) {
    return callee->mayRunUnseenBody;
  });
  const Function &callee =
      found == site.callees.end() ? *site.callees.front() : **found;
  if (callee.isDefined && callee.mayRunUnseenBody)
    return "passes " + it + " to " + symbolName(callee) +
           ", which the linker may replace by a function that changes it";
  return "passes " + it + " to the external function " + symbolName(callee) +
         ", which may change it";
}

std::string constmemref::describeUse(const Sink &sink,
                                     const CallGraph &callGraph,
                                     StringRef object) {
  std::string it = object.str();
  switch (sink.kind) {
  case use::Write:
    return "writes to " + it;
  case use::Free:
  case use::ConditionalFree:
    return "frees " + it;
  case use::UnsafeCast:
    return "drops const from " + it;
  case use::UnknownOp:
    return "takes " + it + " and does not say what it does to it";
  case use::Keep:
  case use::ExternalCall:
    if (const CallSite *site = callGraph.lookupCall(sink.op);
        site && !site->callees.empty())
      return describeExternalCall(*site, it);
    return "lets a reference to " + it + " escape";
  case use::UnknownCall:
    return "passes " + it + " to an unknown callee";
  case use::UnseenMemory:
  case use::PrivateGlobal:
    return "leaves a reference to " + it + " where it cannot be followed";
  case use::Return:
    return "returns " + it;
  case use::StoreForCaller:
    return "leaves " + it + " in memory that the caller sees";
  default:
    llvm_unreachable("no rule forbids this use");
  }
}

void constmemref::explainUse(Notes &notes, FlowAnalysis &flow,
                             const Reachability &uses, NodeId node,
                             Operation *subject) {
  const Sink &sink = flow.getSink(uses, node);
  explainPath(notes, flow.getGraph(), uses, node, subject);
  notes.push_back(
      {sink.op->getLoc(), quoteName(sink.op) + " " +
                              describeUse(sink, flow.getCallGraph(), "it")});
}

std::string constmemref::describeConflict(const Conflict &conflict,
                                          const CallSite &site) {
  StringRef verb = conflict.isRead ? "read" : "change";
  if (conflict.kind == Conflict::Concurrent)
    return llvm::formatv("code that is still running may {0} it", verb);
  if (conflict.kind == Conflict::Callee && conflict.isCertain)
    return llvm::formatv("the callee {0}s that global", verb);
  if (conflict.kind == Conflict::Callee)
    return llvm::formatv(
        "the callee may {0} it through a global or an escaped reference", verb);
  if (conflict.operand == kNone)
    return llvm::formatv("the callee may {0} it through a stored reference",
                         verb);
  return llvm::formatv(
      "it {0} argument #{1}, which the callee may {2}",
      conflict.isCertain ? "overlaps" : "may overlap",
      conflict.operand - site.arguments.front().getOperandNumber(), verb);
}
