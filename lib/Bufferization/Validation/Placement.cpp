//===- Placement.cpp - Which tensors are copied ---------------------------===//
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
  if (!call || !models.getOptions().isOpAllowed(call))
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
    return models.getOptions().isOpAllowed(op);
  auto model = models.getOptions().dynCastBufferizableOp(op);
  return model && !model.mustBufferizeInPlace(operand, models);
}

void Placement::addCopy(OpOperand &operand, Obstacle reason) {
  LDBG() << "copying operand #" << operand.getOperandNumber() << " at "
         << operand.getOwner()->getLoc() << ": " << reason.reason;
  copied.insert(&operand);
  reasons.insert_or_assign(&operand, reason);
}

SmallVector<OpOperand *>
Placement::findOverwrites(Value tensor, const TensorGraph &graph) const {
  SmallVector<OpOperand *> writes;
  SetVector<Value> views;
  views.insert(tensor);
  for (size_t i = 0; i < views.size(); ++i) {
    for (OpOperand &use : views[i].getUses()) {
      if (graph.isCopied(use))
        continue;
      if (!graph.writes(use)) {
        for (const TensorLink &link : graph.getUse(use).links)
          views.insert(link.to);
      } else if (graph.needsContents(use) || !canCopy(use)) {
        return {};
      } else {
        writes.push_back(&use);
      }
    }
  }
  return writes;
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

void Placement::copyEachWrite(const TensorGraph &graph) {
  for (OpOperand *operand : graph.getOperands())
    if (graph.getUse(*operand).writes && canCopy(*operand))
      addCopy(*operand, {kNotAnalyzed, operand->getOwner()->getLoc()});
}

void Placement::chooseCopies(const TensorGraph &graph) {
  for (OpOperand *operand : graph.getOperands())
    copied.erase(operand);
  if (WriteCheck check(graph, calls, models);
      llvm::none_of(graph.getOperands(), [&](OpOperand *operand) {
        return check.findObstacle(*operand).has_value();
      }))
    return;

  SmallVector<OpOperand *> copies, mustBeInPlace;
  for (OpOperand *operand : graph.getOperands()) {
    const TensorUse &use = graph.getUse(*operand);
    if (canCopy(*operand) && (use.writes || !use.links.empty()))
      copies.push_back(operand);
    else if (use.writes)
      mustBeInPlace.push_back(operand);
  }
  copied.insert_range(copies);

  // Going backwards favours a write over the view or the loop that leads to it.
  // A copy of those is smaller, or is made less often.
  WriteCheck check(graph, calls, models);
  for (OpOperand *operand : llvm::reverse(copies)) {
    copied.erase(operand);
    if (auto obstacle = check.tryWithoutCopy(*operand, mustBeInPlace))
      addCopy(*operand, *obstacle);
  }
}

/// Returns an operand that needs a copy and cannot have one, if there is any.
OpOperand *Placement::addMissingCopies(const WriteCheck &check,
                                       const TensorGraph &graph) {
  for (OpOperand *operand : graph.getOperands())
    if (!graph.isCopied(*operand) && canCopy(*operand))
      if (std::optional<Obstacle> obstacle = check.findObstacle(*operand))
        addCopy(*operand, *obstacle);
  for (OpOperand *operand : graph.getOperands())
    if (!canCopy(*operand) && check.findObstacle(*operand))
      return operand;
  return nullptr;
}

/// A `bufferization.to_tensor` shows the memory of a memref. The caller must
/// not get that memory as a tensor if it may change or vanish after the return.
void Placement::copyReturnedMemRefs(const TensorGraph &graph) {
  if (llvm::none_of(graph.getTensors(), [](Value tensor) {
        return !!tensor.getDefiningOp<bufferization::ToTensorOp>();
      }))
    return;
  BufferGraph buffers = buildBufferGraph(graph);
  auto keepingUses = buffers.findLaterUses([](BufferUse use) {
    return !isTensor(use.operand->get()) &&
           use.kinds & (use::Keep | use::Return);
  });
  constexpr OriginKinds kCallersOwn = origin::Heap | origin::OtherAllocator;
  auto unfitSources = buffers.findSourcesAmong([&](Value root) {
    OriginKinds kinds = buffers.getOriginKinds(root);
    return kinds & ~(kCallersOwn | origin::NeverChanges) ||
           (kinds & kCallersOwn && keepingUses.contains(root));
  });

  for (OpOperand *operand : graph.getOperands())
    if (isa<func::ReturnOp>(operand->getOwner()))
      if (Value root = unfitSources.lookup(operand->get()))
        addCopy(*operand, {"the returned tensor lies in a memref that may "
                           "change or end after the return",
                           root.getLoc()});
}

/// Returns whether the summary of `scope` has changed.
FailureOr<bool> Placement::place(Operation *scope) {
  std::unique_ptr<TensorGraph> &graph = graphs[scope];
  bool isFirstVisit = !graph;
  graph = std::make_unique<TensorGraph>(
      scope, models, [this](Operation *op) { return lookupCallee(op); },
      copied);
  if (isFirstVisit) {
    pinDestinations(*graph);
    // Under `copy-before-write`, copy at each write. If a write that cannot be
    // copied still has an obstacle, discard those copies and choose as usual.
    bool keepsAllCopies = !mayWorkInPlace(scope);
    if (keepsAllCopies)
      copyEachWrite(*graph);
    if (!keepsAllCopies ||
        addMissingCopies(WriteCheck(*graph, calls, models), *graph))
      chooseCopies(*graph);
  }

  WriteCheck check(*graph, calls, models);
  if (OpOperand *write = addMissingCopies(check, *graph)) {
    Obstacle obstacle = *check.findObstacle(*write);
    InFlightDiagnostic error = write->getOwner()->emitOpError();
    error << "must write operand #" << write->getOperandNumber()
          << " in place, but " << obstacle.reason;
    error.attachNote(obstacle.location) << "the cause is here";
    return failure();
  }
  copyReturnedMemRefs(*graph);
  auto function = dyn_cast<func::FuncOp>(scope);
  return function && extendSummary(getSummary(function), function, *graph,
                                   check.getGroups());
}

LogicalResult Placement::place() {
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
    FailureOr<bool> hasChanged = place(function.op);
    hasFailed = failed(hasChanged);
    return !hasFailed && *hasChanged;
  });
  for (Operation *scope : scopes)
    if (hasFailed || (!graphs.contains(scope) && failed(place(scope))))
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
  for (Value tensor : graph.getTensors())
    for (Value other : graph.getSharingResults(tensor))
      buffers.share(tensor, other);
  return buffers;
}
