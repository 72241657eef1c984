//===- LegalizeMinimize.cpp - Removing the spare casts --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Legalize.h"

#include "IR/Canonicalize.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/RegionKindInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

//===----------------------------------------------------------------------===//
// Const through control flow
//===----------------------------------------------------------------------===//

/// Returns whether `op` passes values of any type on unchanged.
static bool isMerge(Operation *op) {
  auto isBranch = [](Operation *candidate) {
    return llvm::is_contained<StringRef>(
        {"arith.select", "cf.br", "cf.cond_br", "cf.switch", "scf.if",
         "scf.for", "scf.while", "scf.index_switch", "scf.execute_region",
         "affine.for", "affine.if"},
        candidate->getName().getStringRef());
  };
  return isBranch(op) ||
         (op->hasTrait<OpTrait::IsTerminator>() && isBranch(op->getParentOp()));
}

namespace {
/// Values that control flow ties to one type.
struct Web {
  SetVector<NodeId> members;
  SmallVector<OpOperand *> entries;
  bool canBeConst = true;
};
} // namespace

static Web findWeb(const FlowGraph &graph, NodeId start) {
  AccessModel model;
  Web web;
  web.members.insert(start);
  for (size_t next = 0; next < web.members.size(); ++next) {
    NodeId id = web.members[next];
    const Node &node = graph.getNode(id);
    web.canBeConst &= node.firstIn != kNone && !node.hasContents;
    graph.forEachIn(id, [&](const Edge &edge, uint32_t) {
      if (edge.kind != Edge::Alias || !isMerge(edge.op)) {
        web.canBeConst = false;
        return;
      }
      OpOperand &use = edge.op->getOpOperand(edge.operand);
      if (!use.get().getDefiningOp<BorrowOp>()) {
        web.members.insert(edge.from);
        return;
      }
      // One operand may feed several values, as that of `scf.condition` does.
      web.entries.push_back(&use);
      for (Value alias : model.get(use).aliases)
        web.members.insert(graph.lookup(alias));
    });
    graph.forEachOut(id, [&](const Edge &edge, uint32_t) {
      if (edge.kind == Edge::Alias && isMerge(edge.op))
        web.members.insert(edge.to);
    });
    web.canBeConst &= llvm::all_of(node.value.getUsers(), [](Operation *user) {
      return isa<CastOp>(user) || isMerge(user);
    });
  }
  return web;
}

void constmemref::retypeMerges(const FlowGraph &graph) {
  DenseSet<NodeId> seen;
  for (const Edge &edge : graph.getEdges()) {
    Value from = graph.getNode(edge.from).value;
    if (edge.kind != Edge::Alias || graph.getNode(edge.from).level ||
        !from.getDefiningOp<BorrowOp>() || !isMerge(edge.op) ||
        seen.contains(edge.to))
      continue;
    Web web = findWeb(graph, edge.to);
    seen.insert_range(web.members);
    if (!web.canBeConst)
      continue;
    for (NodeId id : web.members) {
      Value value = graph.getNode(id).value;
      value.setType(addConst(value.getType()));
    }
    for (OpOperand *use : web.entries)
      if (auto borrow = use->get().getDefiningOp<BorrowOp>())
        use->set(borrow.getSource());
  }
}

//===----------------------------------------------------------------------===//
// Casts and borrows
//===----------------------------------------------------------------------===//

/// Looks through the casts and borrows before `cast`. Unlike the folder it
/// leaves `memref.cast` alone, so that erasure gives back the original program.
static bool foldCast(CastOp cast) {
  bool changed = false;
  Operation *producer = cast.getSource().getDefiningOp();
  if (isa_and_nonnull<CastOp, BorrowOp>(producer) &&
      !producer->getParentRegion()
           ->getParentOp()
           ->hasTrait<OpTrait::HasOnlyGraphRegion>() &&
      CastOp::isCastable(producer->getOperand(0).getType(), cast.getType())) {
    cast.getSourceMutable().assign(producer->getOperand(0));
    changed = true;
  }
  if (cast.getSource().getType() == cast.getType() &&
      cast.getSource() != cast) {
    cast.replaceAllUsesWith(cast.getSource());
    changed = true;
  }
  return changed;
}

void constmemref::minimizeCasts(Operation *root) {
  std::vector<Operation *> ops;
  IRRewriter rewriter(root->getContext());
  root->walk([&](Operation *op) {
    if (isa<CastOp, BorrowOp>(op))
      ops.push_back(op);
  });

  for (bool changed = true; std::exchange(changed, false);) {
    // The result type tells a cast from a borrow.
    DenseMap<std::pair<Value, Type>, Operation *> first;
    for (Operation *op : ops) {
      if (auto cast = dyn_cast<CastOp>(op))
        changed |= foldCast(cast);
      if (op->use_empty() || !op->getAttrs().empty())
        continue;
      Value source = op->getOperand(0);
      auto [it, isFirst] =
          first.try_emplace({source, op->getResult(0).getType()}, op);
      if (isFirst)
        continue;
      // Right after their source, one op can serve for both.
      if (Operation *producer = source.getDefiningOp())
        it->second->moveAfter(producer);
      else
        it->second->moveBefore(&source.getParentBlock()->front());
      op->replaceAllUsesWith(it->second);
      changed = true;
    }
    for (Operation *&op : llvm::reverse(ops))
      if (op->use_empty())
        std::exchange(op, nullptr)->erase();
    llvm::erase(ops, nullptr);
  }

  // Each borrow now has a source of its own, which keeps this linear.
  for (Operation *op : ops)
    if (auto borrow = dyn_cast<BorrowOp>(op))
      redirectReads(borrow, rewriter);
    else
      exposeReads(cast<CastOp>(op), rewriter);
  for (Operation *op : llvm::reverse(ops))
    if (op->use_empty())
      op->erase();
}
