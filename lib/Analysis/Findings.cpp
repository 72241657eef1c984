//===- Findings.cpp - Diagnostics, collected and then ordered -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Findings.h"

#include "IR/References.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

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

Finding *Findings::add(Operation *op, uint32_t operand, unsigned rule,
                       const Twine &predicate, bool isWarning) {
  if (analysis.getModel().isWaived(op) ||
      !seen.insert({op, operand, rule}).second)
    return nullptr;
  std::string message =
      (quoteName(op) + " " + predicate + " (rule C" + Twine(rule) + ")").str();
  findings.push_back({op, rule, isWarning, std::move(message), {}});
  return &findings.back();
}

bool Findings::hasErrors(unsigned lastRule) const {
  return llvm::any_of(findings, [&](const Finding &f) {
    return !f.isWarning && f.rule <= lastRule;
  });
}

void Findings::dropWarnings() {
  llvm::erase_if(findings, [](const Finding &f) { return f.isWarning; });
}

LogicalResult Findings::emit(bool strict) {
  if (findings.empty())
    return success();
  DenseMap<Operation *, SmallVector<const Finding *, 1>> byOp;
  for (const Finding &finding : findings) {
    auto &atOp = byOp[finding.op];
    // Two operands of one op may give the very same finding.
    if (atOp.empty() || atOp.back()->message != finding.message ||
        atOp.back()->notes != finding.notes)
      atOp.push_back(&finding);
  }
  analysis.getProgram().getRoot()->walk<WalkOrder::PreOrder>(
      [&](Operation *op) {
        auto it = byOp.find(op);
        if (it == byOp.end())
          return;
        for (const Finding *finding : it->second) {
          // `Operation::emitError` would number the whole function for each
          // finding.
          InFlightDiagnostic diagnostic = finding->isWarning && !strict
                                              ? emitWarning(op->getLoc())
                                              : emitError(op->getLoc());
          diagnostic << finding->message;
          for (const auto &[loc, text] : finding->notes)
            diagnostic.attachNote(loc) << text;
        }
      });
  return failure(strict || hasErrors());
}

static std::string describeEdge(const Edge &edge, const FlowGraph &graph) {
  if (edge.kind == Edge::Store)
    return "the reference is stored here";
  if (edge.kind == Edge::Address)
    return "its address is taken here";
  if (edge.kind == Edge::Unknown)
    return quoteName(edge.op) +
           " may hand back its const operand; if it only reads, say so on the "
           "module: " +
           suggestEffects(edge.op);
  if (edge.kind == Edge::Summary)
    return "this call hands the reference back";
  NodeId node = edge.kind == Edge::Pass ? edge.to : edge.from;
  std::string callee =
      symbolName(*graph.getPorts()[graph.getNode(node).port].function);
  if (edge.kind == Edge::Pass)
    return "the reference is passed on to " + callee + " here";
  return "the reference comes from " + callee + " here";
}

void constmemref::notePath(Finding &finding, const FlowGraph &graph,
                           const Spread &spread, NodeId node) {
  SmallVector<uint32_t> path;
  unsigned omitted = spread.getPath(node, kMaxPathNotes, path);
  for (uint32_t id : path) {
    const Edge &edge = graph.getEdge(id);
    if (edge.op != finding.op || edge.kind != Edge::Store)
      finding.note(edge.op->getLoc(), describeEdge(edge, graph));
  }
  if (omitted)
    finding.note(graph.getEdge(path.back()).op->getLoc(),
                 "further calls and stores are not shown: " + Twine(omitted));
}

const Edge *constmemref::findLastStore(const FlowGraph &graph,
                                       const Spread &spread, NodeId node) {
  SmallVector<uint32_t> path;
  spread.getPath(node, 1, path);
  if (path.empty() || graph.getEdge(path.front()).kind != Edge::Store)
    return nullptr;
  return &graph.getEdge(path.front());
}

/// Returns the first declaration that a call may reach.
static std::string nameExternalCallee(const CallSite &site) {
  for (const Function *callee : site.callees)
    if (!callee->isDefined)
      return symbolName(*callee);
  return symbolName(*site.callees.front());
}

std::string constmemref::describeSink(const Sink &sink, const Program &program,
                                      StringRef object) {
  std::string it = object.str();
  if (sink.kind == Sink::Write)
    return "writes to " + it;
  if (sink.kind == Sink::Free || sink.kind == Sink::GuardedFree)
    return "frees " + it;
  if (sink.kind == Sink::UnsafeCast)
    return "drops const from " + it;
  switch (sink.cause) {
  case Sink::UnknownOp:
    return "takes " + it + " and does not say what it does to it";
  case Sink::ExternalCallee:
    return "passes " + it + " to the external function " +
           nameExternalCallee(program.getCallSite(sink.op)) +
           ", which may change it";
  case Sink::UnknownCallee:
    return "passes " + it + " to an unknown callee";
  case Sink::UnseenContainer:
  case Sink::PrivateGlobal:
    return "leaves a reference to " + it + " where it cannot be followed";
  case Sink::EscapingOp:
  case Sink::None:
    return "lets a reference to " + it + " escape";
  }
  llvm_unreachable("unknown cause");
}
