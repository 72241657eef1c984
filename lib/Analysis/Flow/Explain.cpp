//===- Explain.cpp - The analysis's answers in words ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Explain.h"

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

void constmemref::noteBound(Notes &notes, Operation *op, StringRef tooMany) {
  notes.push_back({op->getLoc(), ("the analysis hit a bound here, and assumes "
                                  "the worst: there are too many " +
                                  tooMany + " to tell apart")
                                     .str()});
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
    const Edge &edge = graph.edges[id];
    if (edge.op != subject || edge.kind != Edge::Store)
      notes.push_back({edge.op->getLoc(), describeEdge(edge, graph)});
  }
  if (omitted)
    notes.push_back(
        {graph.edges[path.back()].op->getLoc(),
         "further calls and stores are not shown: " + llvm::utostr(omitted)});
  if (uint32_t edge = search.findBound(node); edge != kNone)
    noteBound(notes, graph.edges[edge].op, "conditions, slots or results");
}

const Edge *constmemref::findLastStore(const FlowGraph &graph,
                                       const Reachability &search,
                                       NodeId node) {
  SmallVector<uint32_t> path;
  search.getPath(node, 1, path);
  if (path.empty() || graph.edges[path.front()].kind != Edge::Store)
    return nullptr;
  return &graph.edges[path.front()];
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

std::string constmemref::describeUse(const ReferenceUse &sink,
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

void constmemref::explainPath(Notes &notes, FlowAnalysis &flow,
                              const FoundUse &use, Operation *subject) {
  explainPath(notes, flow.getGraph(), *use.search, use.start, subject);
}

void constmemref::explainUse(Notes &notes, FlowAnalysis &flow,
                             const FoundUse &use, Operation *subject) {
  explainPath(notes, flow, use, subject);
  notes.push_back(
      {use.op->getLoc(),
       quoteName(use.op) + " " + describeUse(use, flow.getCallGraph(), "it")});
}
