//===- LegalizeClones.cpp - Copies for on-write=copy ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a borrow would be written, freed or lost, it becomes a copy:
//
//   %m = const.borrow %c             =>     %m = const.clone %c
//   memref.store %x, %m[%i]                 memref.store %x, %m[%i]
//
// The write then no longer reaches the original. That changes what the program
// means, so each copy gets a remark.
//
//===----------------------------------------------------------------------===//

#include "Transforms/Legalize.h"

#include "Analysis/Explain.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// A use that a read-only value must not reach.
struct ForbiddenUse {
  Operation *op;
  std::string description;
};
} // namespace

/// Returns the nodes that reach a forbidden use: in their function, in a
/// callee, or after they were returned. The tag of a node is the index of the
/// sink.
static Reachability findNodesToCopy(FlowAnalysis &flow) {
  const FlowGraph &graph = flow.getGraph();
  std::vector<Reachability::Seed> seeds;
  for (UseKinds kinds : {UseKinds(use::Write), UseKinds(use::AnyFree),
                         UseKinds(use::Escape & ~use::UnsafeCast)}) {
    const Reachability &uses = flow.findForbiddenUses(kinds);
    for (NodeId node = 0; node < graph.size() && !uses.isEmpty(); ++node)
      if (uses.reaches(node))
        seeds.push_back({node, uses.getTag(node)});
  }
  const Reachability &arguments =
      flow.findReadOnly(ReadOnlyKind::Argument, Copies::AreDistinct);
  for (auto [index, sink] : llvm::enumerate(graph.getSinks()))
    if ((sink.kind & (use::Return | use::StoreForCaller)) && !sink.isWaived &&
        (flow.getCallGraph().getEnclosing(sink.op)->hasUnknownCallers ||
         arguments.reaches(sink.node)))
      seeds.push_back({sink.node, uint32_t(index)});
  return {graph, Reachability::Backward, seeds, [&](const Edge &edge) {
            return edge.kind != Edge::Pass && edge.kind != Edge::Variant &&
                   !edge.flags && !graph.getNode(edge.to).isConst;
          }};
}

static ForbiddenUse describe(const Sink &sink, const CallGraph &callGraph) {
  return {sink.op, sink.kind & use::Exit ? "hands it to the caller as mutable"
                                         : describeUse(sink, callGraph, "it")};
}

static StringRef describeOwner(FlowAnalysis &flow, Value value) {
  if (flow.mayMeet(value, use::AnyFree))
    return "the program's own free releases the copy";
  if (flow.mayMeet(value, use::Return | use::StoreForCaller))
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

FailureOr<unsigned> constmemref::cloneForbiddenDrops(FlowAnalysis &flow) {
  const FlowGraph &graph = flow.getGraph();
  Reachability toCopy = findNodesToCopy(flow);
  SmallVector<std::tuple<Value, ForbiddenUse, StringRef>> drops;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node &node = graph.getNode(id);
    if (graph.lookup(node.value) != id ||
        !isa<BaseMemRefType>(node.value.getType()))
      continue;
    // An argument that kept its attribute has no borrow.
    bool isDrop = node.value.getDefiningOp<BorrowOp>() ||
                  (node.isReadOnlySource && isa<BlockArgument>(node.value));
    if (isDrop && toCopy.reaches(id))
      drops.emplace_back(
          node.value, describe(flow.getSink(toCopy, id), flow.getCallGraph()),
          describeOwner(flow, node.value));
  }

  bool copiedAll = true;
  for (auto &[value, cause, owner] : drops) {
    bool copied = succeeded(replaceWithClone(value));
    copiedAll &= copied;
    InFlightDiagnostic diagnostic =
        copied
            ? emitRemark(value.getLoc()) << "copied read-only memory; " << owner
            : emitError(value.getLoc())
                  << "cannot copy read-only memory as " << value.getType()
                  << ": a clone is ranked and has the identity layout";
    diagnostic.attachNote(cause.op->getLoc())
        << quoteName(cause.op) << " " << cause.description;
  }
  if (!copiedAll)
    return failure();
  return drops.size();
}
