//===- Placement.cpp - Proving One-Shot's decisions -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Validation/Placement.h"

#include "Bufferization/Validation/TensorSummaries.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#define DEBUG_TYPE "const-placement"

using namespace mlir;
using namespace mlir::constmemref;

TensorSummary &Placement::getSummary(func::FuncOp function) {
  auto [it, isNew] = summaries.try_emplace(function);
  if (isNew && calls.getCallGraph().lookup(function)->mayRunUnseenBody)
    it->second = summarizeUnseenBody(function);
  return it->second;
}

const TensorSummary *Placement::lookupCallee(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  if (!call || !analysis.getOptions().isOpAllowed(call))
    return nullptr;
  return &getSummary(symbols.lookupNearestSymbolFrom<func::FuncOp>(
      call, call.getCalleeAttr()));
}

bool Placement::canCopy(OpOperand &operand) const {
  Operation *op = operand.getOwner();
  if (pinned.contains(&operand))
    return false;
  if (isa<scf::InParallelOp>(op->getParentOp()))
    return !getInsertionInto(operand);
  if (isa<BranchOpInterface>(op))
    return analysis.getOptions().isOpAllowed(op);
  auto model = analysis.getOptions().dynCastBufferizableOp(op);
  return model && !model.mustBufferizeInPlace(operand, analysis);
}

void Placement::addCopy(OpOperand &operand, Obstacle reason) {
  LDBG() << "copying operand #" << operand.getOperandNumber() << " at "
         << operand.getOwner()->getLoc() << ": " << reason.reason;
  copied.insert(&operand);
  reasons.insert_or_assign(&operand, reason);
}

/// `materialize_in_destination` promises to write the buffer of its
/// destination. Where that is a view of a memref, a copy of the view would lose
/// the write.
void Placement::pinDestinations(const TensorGraph &graph) {
  for (OpOperand *operand : graph.getOperands()) {
    auto op = dyn_cast<bufferization::MaterializeInDestinationOp>(
        operand->getOwner());
    if (!op || operand != &op.getDestMutable())
      continue;
    SmallVector<OpOperand *> views;
    Value tensor = operand->get();
    for (auto links = graph.getLinksInto(tensor);
         links.size() == 1 && !links.front()->successor &&
         !graph.getUse(*links.front()->from).writes;
         links = graph.getLinksInto(tensor)) {
      views.push_back(links.front()->from);
      tensor = views.back()->get();
    }
    if (tensor.getDefiningOp<bufferization::ToTensorOp>())
      pinned.insert_range(views);
  }
}

void Placement::takeDecisions(const TensorGraph &graph) {
  bool hasDecisions = mayWorkInPlace(graph.getScope());
  for (OpOperand *operand : graph.getOperands()) {
    const TensorUse &use = graph.getUse(*operand);
    bool copies = hasDecisions ? (use.writes || !use.links.empty()) &&
                                     !analysis.isInPlace(*operand)
                               : use.writes;
    if (copies && canCopy(*operand))
      addCopy(*operand, {kNotAnalyzed, operand->getOwner()->getLoc()});
  }
}

void Placement::addMissingCopies(const TensorGraph &graph) {
  WriteCheck check(graph, calls, analysis);
  // A copy reads all of its source, so it can be in the way of an earlier
  // write.
  for (size_t before = -1; copied.size() != before;) {
    before = copied.size();
    for (OpOperand *operand : graph.getOperands())
      if (!graph.isCopied(*operand) && canCopy(*operand))
        if (std::optional<Obstacle> obstacle = check.findObstacle(*operand))
          addCopy(*operand, *obstacle);
  }
}

/// Returns an operand that needs a copy and cannot have one, if there is any.
OpOperand *Placement::findUnsafeWrite(const TensorGraph &graph) const {
  WriteCheck check(graph, calls, analysis);
  for (OpOperand *operand : graph.getOperands())
    if (!canCopy(*operand) && check.findObstacle(*operand))
      return operand;
  return nullptr;
}

void Placement::dropNeedlessCopies(const TensorGraph &graph) {
  WriteCheck check(graph, calls, analysis);
  // Many functions need no copy at all, which one round of checks shows.
  SmallVector<OpOperand *> copies;
  for (OpOperand *operand : graph.getOperands())
    if (copied.erase(operand))
      copies.push_back(operand);
  if (llvm::none_of(graph.getOperands(), [&](OpOperand *operand) {
        return check.findObstacle(*operand).has_value();
      }))
    return;
  copied.insert_range(copies);

  // Going backwards favours a write over the view or the loop that leads to it.
  // A copy of those is smaller, or is made less often.
  for (OpOperand *operand : llvm::reverse(copies)) {
    copied.erase(operand);
    if (auto obstacle = check.findObstacleToDroppingCopy(*operand))
      addCopy(*operand, *obstacle);
  }
}

LogicalResult Placement::validate(Operation *scope) {
  std::unique_ptr<TensorGraph> &graph = graphs[scope];
  bool isFirstVisit = !graph;
  graph = std::make_unique<TensorGraph>(
      scope, analysis, [this](Operation *op) { return lookupCallee(op); },
      copied);
  if (isFirstVisit) {
    pinDestinations(*graph);
    takeDecisions(*graph);
  }
  addMissingCopies(*graph);
  // Under `copy-before-write` the copies stay, unless one blocks a write that
  // must be in place. Then all needless copies of the function go.
  if (isFirstVisit && (mayWorkInPlace(scope) || findUnsafeWrite(*graph)))
    dropNeedlessCopies(*graph);

  OpOperand *write = findUnsafeWrite(*graph);
  if (!write)
    return success();
  Obstacle obstacle = *WriteCheck(*graph, calls, analysis).findObstacle(*write);
  InFlightDiagnostic error = write->getOwner()->emitOpError();
  error << "must write operand #" << write->getOperandNumber()
        << " in place, but " << obstacle.reason;
  error.attachNote(obstacle.location) << "the cause is here";
  return error;
}

LogicalResult Placement::validate() {
  SetVector<Operation *> scopes;
  walkModule(module, [&](Operation *op) {
    if (llvm::any_of(op->getOperands(), isTensor) ||
        llvm::any_of(op->getResults(), isTensor))
      scopes.insert(op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>());
  });

  bool hasFailed = false;
  calls.getCallGraph().updateCalleesFirst([&](const Function &function) {
    if (hasFailed || !scopes.contains(function.op))
      return false;
    hasFailed = failed(validate(function.op));
    auto callee = dyn_cast<func::FuncOp>(*function.op);
    if (!callee || hasFailed)
      return false;
    return extendSummary(getSummary(callee), callee, *graphs[callee]);
  });
  for (Operation *scope : scopes)
    if (hasFailed || (!graphs.contains(scope) && failed(validate(scope))))
      return failure();
  return success();
}

BufferGraph Placement::buildBufferGraph(const TensorGraph &graph) const {
  BufferGraph buffers(graph.getScope(), calls, [&](OpOperand &operand) {
    TensorAccess access;
    access.isInPlace = !graph.isCopied(operand);
    if (!access.isInPlace) {
      access.kinds = graph.needsContents(operand) ? use::Read : use::None;
      return access;
    }
    const TensorUse &use = graph.getUse(operand);
    // A callee may look at the sizes, so the buffer must still be there.
    if (use.reads || graph.getCallee(operand.getOwner()))
      access.kinds |= use::Read;
    if (use.writes)
      access.kinds |= use::Write;
    for (const TensorLink &link : use.links)
      access.derived.push_back(link.to);
    return access;
  });
  walkScope(graph.getScope(), [&](Operation *op) {
    if (const TensorSummary *callee = graph.getCallee(op)) {
      for (auto [first, second] : callee->sharingResults) {
        buffers.share(op->getResult(first), op->getResult(second));
        buffers.share(op->getResult(second), op->getResult(first));
      }
    }
  });
  return buffers;
}
