//===- LegalizeClones.cpp - Copies for on-write=copy ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Legalize.h"

#include "Analysis/Findings.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// An op that a read-only value must not reach.
struct Fault {
  Operation *op;
  std::string predicate;
};

/// Finds, for any node, a fault that it reaches: in its function, in a callee,
/// or after it was returned.
class FaultFinder {
public:
  explicit FaultFinder(FlowAnalysis &analysis);

  std::optional<Fault> find(NodeId node) const;

private:
  FlowAnalysis &analysis;
  const FlowGraph &graph;
  /// Tagged by sink, or past the sinks by the edge into an exit.
  std::optional<Spread> faulty;
};
} // namespace

FaultFinder::FaultFinder(FlowAnalysis &analysis)
    : analysis(analysis), graph(analysis.getGraph()) {
  std::vector<Spread::Seed> seeds;
  for (Fate fate : {Fate::Written, Fate::Freed, Fate::MaybeFreed, Fate::Lost,
                    Fate::Parked}) {
    const Spread &fault = analysis.getFault(fate);
    for (NodeId node = 0; node < graph.size() && !fault.isEmpty(); ++node)
      if (fault.reaches(node))
        seeds.push_back({node, fault.getTag(node)});
  }
  const Spread &arguments = analysis.getReadOnly(OriginKind::Argument, false);
  for (const Port &port : graph.getPorts()) {
    if (!graph.isMutableExit(port))
      continue;
    graph.forEachIn(port.node, [&](const Edge &edge, uint32_t index) {
      if (edge.staysInFunction() && !analysis.getModel().isWaived(edge.op) &&
          (port.function->hasUnknownCallers || arguments.reaches(edge.from)))
        seeds.push_back({edge.from, uint32_t(graph.getSinks().size()) + index});
    });
  }
  faulty.emplace(graph, Spread::Backward, seeds, [&](const Edge &edge) {
    return edge.kind != Edge::Pass && !edge.isOwned &&
           !graph.getNode(edge.to).isConst;
  });
}

std::optional<Fault> FaultFinder::find(NodeId node) const {
  if (!faulty->reaches(node))
    return std::nullopt;
  ArrayRef<Sink> sinks = graph.getSinks();
  uint32_t tag = faulty->getTag(node);
  if (tag >= sinks.size())
    return Fault{graph.getEdge(tag - sinks.size()).op,
                 "hands it to the caller as mutable"};
  return Fault{sinks[tag].op,
               describeSink(sinks[tag], analysis.getProgram(), "it")};
}

static StringRef describeOwner(FlowAnalysis &analysis, Value value) {
  if (analysis.mayBeFreed(value))
    return "the program's own free releases the copy";
  if (analysis.has(value, Fate::Returned))
    return "the caller must free the copy";
  return "this function must free the copy, with --const-deallocate or "
         "'memref.dealloc'";
}

/// Replaces the uses of `plain`, a borrow or a read-only argument, with a copy.
static LogicalResult replaceWithClone(Value plain) {
  auto type = dyn_cast<MemRefType>(plain.getType());
  if (!type)
    return failure();
  MemRefType identity = MemRefType::Builder(type).setLayout({});
  if (identity != type && !memref::CastOp::areCastCompatible(identity, type))
    return failure();

  SmallVector<OpOperand *> uses(llvm::make_pointer_range(plain.getUses()));
  OpBuilder builder(plain.getContext());
  builder.setInsertionPointAfterValue(plain);
  Location loc = plain.getLoc();
  auto borrow = plain.getDefiningOp<BorrowOp>();
  Value source = borrow ? Value(borrow.getSource())
                        : CastOp::create(builder, loc, plain).getResult();
  Value copy = CloneOp::create(builder, loc, identity, source);
  if (identity != type)
    copy = memref::CastOp::create(builder, loc, type, copy);
  for (OpOperand *use : llvm::reverse(uses))
    use->set(copy);
  return success();
}

FailureOr<unsigned> constmemref::cloneFaultyDrops(FlowAnalysis &analysis) {
  const FlowGraph &graph = analysis.getGraph();
  FaultFinder finder(analysis);
  SmallVector<std::tuple<Value, Fault, StringRef>> drops;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node &node = graph.getNode(id);
    if (!node.value || node.level || !isa<BaseMemRefType>(node.value.getType()))
      continue;
    // An argument that kept its attribute has no borrow.
    bool isDrop = node.value.getDefiningOp<BorrowOp>() ||
                  (node.isOrigin && isa<BlockArgument>(node.value));
    if (std::optional<Fault> fault = isDrop ? finder.find(id) : std::nullopt)
      drops.emplace_back(node.value, *fault,
                         describeOwner(analysis, node.value));
  }

  bool copiedAll = true;
  for (auto &[value, fault, owner] : drops) {
    bool copied = succeeded(replaceWithClone(value));
    copiedAll &= copied;
    InFlightDiagnostic diagnostic =
        copied
            ? emitRemark(value.getLoc()) << "copied read-only memory; " << owner
            : emitError(value.getLoc())
                  << "cannot copy read-only memory as " << value.getType()
                  << ": a clone is ranked and has the identity layout";
    diagnostic.attachNote(fault.op->getLoc())
        << quoteName(fault.op) << " " << fault.predicate;
  }
  if (!copiedAll)
    return failure();
  return drops.size();
}
