//===- CheckAccesses.cpp - Rules C3, C4 and C5 ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Findings.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "IR/Conditions.h"
#include "IR/Messages.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// Why one node is read-only.
struct Claim {
  OriginKind kind;
  const Spread *spread;
  NodeId node;
};

class AccessChecker {
public:
  AccessChecker(FlowAnalysis &analysis, Findings &findings, OriginKind weakest)
      : analysis(analysis), graph(analysis.getGraph()),
        program(analysis.getProgram()), findings(findings), weakest(weakest) {}

  void checkSink(const Sink &sink);
  void checkPass(const Edge &pass);
  void checkExit(const Port &port);

private:
  std::optional<Claim> findClaim(NodeId node, bool throughCopies);
  std::optional<Claim> findClaimAgainst(NodeId node, const Sink &sink);
  bool isAlwaysReadOnly(NodeId node);
  bool isSureToFree(const Edge &pass, const Sink &sink);
  void noteOrigin(Finding &finding, const Claim &claim);
  void noteRemedy(Finding &finding, const Claim &claim, const Sink &sink);

  FlowAnalysis &analysis;
  const FlowGraph &graph;
  const Program &program;
  Findings &findings;
  OriginKind weakest;
  std::optional<Spread> sometimesMutable;
};
} // namespace

static bool isFree(const Sink &sink) {
  return sink.kind == Sink::Free || sink.kind == Sink::GuardedFree;
}

static unsigned getRule(const Sink &sink) {
  return sink.kind == Sink::Write ? 3 : isFree(sink) ? 4 : 5;
}

static bool isWarning(const Claim &claim, unsigned rule) {
  return claim.kind == OriginKind::TensorBuffer ||
         (claim.kind == OriginKind::Stock && rule == 5);
}

static StringRef describeMemory(const Claim &claim) {
  return claim.kind == OriginKind::TensorBuffer ? "the buffer of a tensor"
                                                : "read-only memory";
}

std::optional<Claim> AccessChecker::findClaim(NodeId node, bool throughCopies) {
  for (OriginKind kind : {OriginKind::Argument, OriginKind::Declared,
                          OriginKind::Stock, OriginKind::TensorBuffer}) {
    if (kind > weakest || !analysis.getReadOnly(kind).reaches(node))
      continue;
    const Spread &spread = analysis.getReadOnly(kind, throughCopies);
    if (spread.reaches(node))
      return Claim{kind, &spread, node};
  }
  return std::nullopt;
}

/// Returns the strongest claim on `node` that `sink` breaks.
std::optional<Claim> AccessChecker::findClaimAgainst(NodeId node,
                                                     const Sink &sink) {
  std::optional<Claim> claim = findClaim(node, !isFree(sink));
  if (claim && claim->kind == OriginKind::TensorBuffer &&
      sink.kind != Sink::Write)
    return std::nullopt;
  // What does not come from an argument is followed through a private global.
  if (claim && claim->kind != OriginKind::Argument &&
      sink.cause == Sink::PrivateGlobal)
    return std::nullopt;
  return claim;
}

bool AccessChecker::isAlwaysReadOnly(NodeId node) {
  if (!sometimesMutable) {
    std::vector<Spread::Seed> seeds;
    for (NodeId id = 0; id < graph.size(); ++id)
      if (!findClaim(id, false) && graph.getSource(id) != Source::Derived)
        seeds.push_back({id, id});
    sometimesMutable.emplace(
        graph, Spread::Forward, seeds, [&](const Edge &edge) {
          return edge.kind != Edge::Pass && !graph.getNode(edge.to).isOrigin;
        });
  }
  return !sometimesMutable->reaches(node);
}

/// Returns whether a conditional free in a callee is of nothing but the
/// read-only argument, under a condition that the call does not rule out.
bool AccessChecker::isSureToFree(const Edge &pass, const Sink &sink) {
  OpOperand &use = sink.op->getOpOperand(sink.operand);
  NodeId freed = graph.lookup(use.get());
  for (unsigned step = 0; step < 16 && graph.getViewEdge(freed); ++step)
    freed = graph.getViewEdge(freed)->from;
  if (graph.getSource(freed) != Source::Argument ||
      !isAlwaysReadOnly(pass.from))
    return false;

  const Function *callee =
      graph.getPorts()[graph.getNode(pass.to).port].function;
  Conditions guard = Conditions::ofFree(use), atCall;
  for (auto [flag, truth] : guard.getLiterals()) {
    const Function *owner = program.getOwnerOfArgument(flag);
    if (owner && owner != callee)
      return false;
    if (owner)
      atCall.assume(program.getCallSite(pass.op)
                        .arguments[cast<BlockArgument>(flag).getArgNumber()]
                        .get(),
                    truth);
  }
  return !atCall.isImpossible();
}

//===----------------------------------------------------------------------===//
// Notes
//===----------------------------------------------------------------------===//

static std::string describeOrigin(Value value, OriginKind kind,
                                  const Program &program) {
  if (const Function *function = program.getOwnerOfArgument(value))
    return llvm::formatv("argument #{0} of {1} is declared read-only here",
                         cast<BlockArgument>(value).getArgNumber(),
                         symbolName(*function));
  if (auto get = value.getDefiningOp<memref::GetGlobalOp>();
      get && kind == OriginKind::Stock)
    return ("the memory is the constant global @" + get.getName()).str();
  if (kind == OriginKind::Declared)
    return "the memory is declared read-only here";
  return "the memory belongs to a tensor, whose value cannot change";
}

void AccessChecker::noteOrigin(Finding &finding, const Claim &claim) {
  notePath(finding, graph, *claim.spread, claim.node);
  Value origin = graph.getNode(claim.spread->getTag(claim.node)).value;
  finding.note(origin.getLoc(), describeOrigin(origin, claim.kind, program));
}

static std::string getRemedyForLoss(const Sink &sink) {
  switch (sink.cause) {
  case Sink::UnknownOp:
    return "describe the op on the module, with \"write\", \"free\", \"view\" "
           "or "
           "\"escape\" for each operand that it does not just read: " +
           suggestEffects(sink.op);
  case Sink::ExternalCallee:
    return "if the function only reads it, declare the parameter const or mark "
           "it 'const.readonly' ('llvm.readonly' for a pointer); otherwise "
           "pass "
           "a copy made by 'const.clone'";
  case Sink::UnknownCallee:
    return "give the callee's type a const parameter, or pass a copy made by "
           "'const.clone'";
  default:
    return "hand on a const memref or a copy made by 'const.clone', or waive "
           "this with 'const.allow'";
  }
}

void AccessChecker::noteRemedy(Finding &finding, const Claim &claim,
                               const Sink &sink) {
  Location loc = finding.op->getLoc();
  if (claim.kind == OriginKind::TensorBuffer)
    finding.note(loc, "--const-legalize-casts=on-write=copy gives the write a "
                      "buffer of its own");
  else if (sink.kind == Sink::Write)
    finding.note(loc, messages::kWriteRemedy);
  else if (isFree(sink))
    finding.note(loc, messages::kFreeRemedy);
  else
    finding.note(loc, getRemedyForLoss(sink));
}

//===----------------------------------------------------------------------===//
// Checks
//===----------------------------------------------------------------------===//

void AccessChecker::checkSink(const Sink &sink) {
  if (sink.isWaived || sink.kind == Sink::Kept || sink.kind == Sink::UnsafeCast)
    return;
  std::optional<Claim> claim = findClaimAgainst(sink.node, sink);
  if (!claim)
    return;

  unsigned rule = getRule(sink);
  bool warns = isWarning(*claim, rule);
  std::string predicate = describeSink(sink, program, describeMemory(*claim));
  if (sink.kind == Sink::GuardedFree &&
      !isAlwaysReadOnly(graph.lookup(sink.op->getOperand(sink.operand)))) {
    predicate =
        "may free read-only memory, unless its condition rules that out";
    warns = true;
  }

  // The container was out of sight from the start, so the store is at fault.
  const Edge *store = sink.operand == kNone
                          ? findLastStore(graph, *claim->spread, sink.node)
                          : nullptr;
  Finding *finding =
      store ? findings.add(store->op, store->operand, rule, predicate, warns)
            : findings.add(sink.op, sink.operand, rule, predicate, warns);
  if (!finding)
    return;
  noteOrigin(*finding, *claim);
  noteRemedy(*finding, *claim, sink);
}

void AccessChecker::checkPass(const Edge &pass) {
  // A read-only parameter answers for itself.
  if (graph.getNode(pass.to).isOrigin || graph.getNode(pass.to).isConst ||
      !findClaim(pass.from, true))
    return;
  const Function &callee =
      *graph.getPorts()[graph.getNode(pass.to).port].function;
  for (Fate fate : {Fate::Written, Fate::Freed, Fate::MaybeFreed, Fate::Lost,
                    Fate::Parked}) {
    const Spread &fault = analysis.getFault(fate);
    if (!fault.reaches(pass.to))
      continue;
    const Sink &sink = graph.getSinks()[fault.getTag(pass.to)];
    std::optional<Claim> claim = findClaimAgainst(pass.from, sink);
    if (!claim)
      continue;

    unsigned rule = getRule(sink);
    bool unsure = fate == Fate::MaybeFreed && !isSureToFree(pass, sink);
    StringRef outcome = fate == Fate::Written ? "writes to it"
                        : rule == 5           ? "lets it escape"
                        : unsure              ? "may free it"
                                              : "frees it";
    Finding *finding =
        findings.add(pass.op, pass.operand, rule,
                     "passes " + describeMemory(*claim) + " to " +
                         symbolName(callee) + ", which " + outcome,
                     unsure || isWarning(*claim, rule));
    if (!finding)
      continue;
    notePath(*finding, graph, fault, pass.to);
    finding->note(sink.op->getLoc(),
                  quoteName(sink.op) + " " + describeSink(sink, program, "it"));
    noteOrigin(*finding, *claim);
    noteRemedy(*finding, *claim, sink);
  }
}

void AccessChecker::checkExit(const Port &port) {

  bool isResult = graph.getNode(port.node).level == 0;
  std::string name = symbolName(*port.function);
  auto check = [&](NodeId node, Operation *op, uint32_t operand) {
    std::optional<Claim> claim = findClaim(node, /*throughCopies=*/false);
    if (!claim || claim->kind == OriginKind::TensorBuffer ||
        (claim->kind != OriginKind::Argument &&
         !port.function->hasUnknownCallers))
      return;
    if (const Edge *store = findLastStore(graph, *claim->spread, node);
        store && !isResult)
      std::tie(op, operand) = std::pair(store->op, store->operand);
    StringRef what = claim->kind == OriginKind::Argument ? "a const argument"
                                                         : "read-only memory";
    Finding *finding =
        findings.add(op, operand, 5,
                     (isResult ? "returns " : "stores ") + what +
                         " as mutable for the callers of " + name,
                     isWarning(*claim, 5));
    if (!finding)
      return;
    noteOrigin(*finding, *claim);
    finding->note(op->getLoc(), Twine("give the ") +
                                    (isResult ? "result" : "element") +
                                    " a const type, or hand on a copy made by "
                                    "'const.clone'");
  };

  if (!isResult) {
    SmallVector<uint32_t> path;
    if (std::optional<Claim> claim = findClaim(port.node, false))
      claim->spread->getPath(port.node, 1, path);
    Operation *op = path.empty() ? port.function->op.getOperation()
                                 : graph.getEdge(path.front()).op;
    return check(port.node, op, kNone);
  }
  graph.forEachIn(port.node, [&](const Edge &edge, uint32_t) {
    check(edge.from, edge.op, edge.operand);
  });
}

void constmemref::checkAccesses(FlowAnalysis &analysis, Findings &findings,
                                OriginKind weakest) {
  const FlowGraph &graph = analysis.getGraph();
  if (graph.getOrigins().empty())
    return;
  AccessChecker checker(analysis, findings, weakest);
  for (const Sink &sink : graph.getSinks())
    checker.checkSink(sink);
  for (const Edge &edge : graph.getEdges())
    if (edge.kind == Edge::Pass)
      checker.checkPass(edge);
  for (const Port &port : graph.getPorts())
    if (graph.isMutableExit(port))
      checker.checkExit(port);
}
