//===- TensorGraph.cpp - Which tensors share a buffer ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Validation/TensorGraph.h"

#include "Bufferization/Workarounds/Workarounds.h"
#include "IR/ConstAttributes.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::constmemref;

//===----------------------------------------------------------------------===//
// Building
//===----------------------------------------------------------------------===//

/// Computes `loopEnds`: for each block, the position of the last branch from
/// which control may return to it. Back edges that overlap count as one loop.
/// `blocks` are those of one region, in the order of their positions.
void TensorGraph::findLoopsOfBlocks(ArrayRef<Block *> blocks) {
  uint32_t lastBranch = 0;
  for (Block *block : blocks) {
    for (Block *predecessor : block->getPredecessors())
      lastBranch = std::max(lastBranch, getPosition(&predecessor->back()));
    loopEnds[block] = lastBranch;
  }
  Block *next = nullptr;
  for (Block *block : llvm::reverse(blocks)) {
    if (next && loopEnds[block] >= positions.at(next))
      loopEnds[block] = loopEnds[next];
    next = block;
  }
}

void TensorGraph::add(Region &region) {
  SetVector<Block *> blocks = getBlocksSortedByDominance(region);
  for (Block *block : blocks) {
    positions.try_emplace(block, positions.size());
    for (Value argument : block->getArguments())
      if (isTensor(argument))
        linksInto.try_emplace(argument);
    for (Operation &op : *block)
      add(&op);
  }
  if (blocks.size() > 1)
    findLoopsOfBlocks(blocks.getArrayRef());
}

void TensorGraph::add(Operation *op) {
  describeTensorUses(op, lookupCallee(op), models,
                     [&](OpOperand &operand, TensorUse use) {
                       uses[&operand] = std::move(use);
                     });
  if (!op->hasTrait<OpTrait::IsIsolatedFromAbove>())
    for (Region &region : op->getRegions())
      add(region);
  positions.try_emplace(op, positions.size());
  for (Value result : op->getResults())
    if (isTensor(result))
      linksInto.try_emplace(result);
}

bool TensorGraph::isWritable(Value value) const {
  const bufferization::BufferizationOptions &options = models.getOptions();
  if (auto result = dyn_cast<OpResult>(value)) {
    if (const TensorSummary *callee = lookupCallee(result.getOwner()))
      return !callee->readOnlyResults.count(result.getResultNumber());
  } else if (Block *block = value.getParentBlock(); !block->isEntryBlock()) {
    return areBranchesBufferized(block, options);
  } else if (auto function = dyn_cast<func::FuncOp>(block->getParentOp())) {
    if (isDeclaredReadOnly(function, cast<BlockArgument>(value).getArgNumber()))
      return false;
  } else if (auto loop = dyn_cast<scf::ForallOp>(block->getParentOp())) {
    // With no insertion, the loop's result is the tensor that it was given.
    if (loop.getCombiningOps(cast<BlockArgument>(value)).empty())
      return false;
  }
  auto model = options.dynCastBufferizableOp(value);
  return model && model.isWritable(value, models);
}

bool TensorGraph::looksAtContents(OpOperand &operand) const {
  const TensorUse &use = getUse(operand);
  return use.reads || (use.passesContentsOn &&
                       llvm::any_of(use.links, [&](const TensorLink &link) {
                         return needed.contains(link.to);
                       }));
}

void TensorGraph::findNeeded() {
  for (auto &[operand, use] : uses)
    if (use.reads)
      needed.insert(operand->get());
  for (size_t i = 0; i < needed.size(); ++i)
    for (const TensorLink *link : linksInto.lookup(needed[i]))
      if (getUse(*link->from).passesContentsOn)
        needed.insert(link->from->get());
}

static bool isEmptyTensor(Value value) {
  auto allocation = value.getDefiningOp<bufferization::AllocTensorOp>();
  return allocation ? !allocation.getCopy()
                    : !!value.getDefiningOp<tensor::EmptyOp>();
}

void TensorGraph::findInitialized() {
  // Views and control flow only hand on contents. Any other op makes some.
  auto onlyHandsOn = [&](const TensorLink *link) {
    const TensorUse &use = getUse(*link->from);
    Operation *op = link->from->getOwner();
    return !use.writes && !use.reads && !lookupCallee(op) &&
           !isa<scf::InParallelOp>(op->getParentOp());
  };
  for (auto &[value, links] : linksInto)
    if (links.empty()
            ? !isEmptyTensor(value)
            : readOnly.contains(value) || !llvm::all_of(links, onlyHandsOn))
      initialized.insert(value);
  for (size_t i = 0; i < initialized.size(); ++i)
    for (OpOperand &operand : initialized[i].getUses())
      for (const TensorLink &link : getUse(operand).links)
        initialized.insert(link.to);
}

TensorGraph::TensorGraph(Operation *scope,
                         const bufferization::AnalysisState &models,
                         LookupCallee lookupCallee,
                         const DenseSet<OpOperand *> &copied)
    : scope(scope), models(models), lookupCallee(std::move(lookupCallee)),
      copied(copied) {
  for (Region &region : scope->getRegions())
    add(region);
  for (auto &[operand, use] : uses) {
    // A link may lead out of the scope, or into an isolated op.
    llvm::erase_if(use.links, [&](const TensorLink &link) {
      return !linksInto.contains(link.to);
    });
    for (const TensorLink &link : use.links)
      linksInto[link.to].push_back(&link);
    // A tensor that leaves the scope, or enters an isolated op, counts as read.
    Operation *op = operand->getOwner();
    use.reads |= op->hasTrait<OpTrait::IsIsolatedFromAbove>() ||
                 (op->getParentOp() == scope && !op->getNumSuccessors() &&
                  op->hasTrait<OpTrait::IsTerminator>());
  }
  for (Value value : llvm::make_first_range(linksInto))
    if (!isWritable(value))
      readOnly.insert(value);
  findNeeded();
  findInitialized();
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

SmallVector<const TensorLink *, 2>
TensorGraph::getLinksInto(Value value) const {
  assert(linksInto.contains(value) && "no tensor of this scope");
  SmallVector<const TensorLink *, 2> links;
  for (const TensorLink *link : linksInto.find(value)->second)
    if (!isCopied(*link->from))
      links.push_back(link);
  return links;
}

SmallVector<Value> TensorGraph::getSharingResults(Value value) const {
  auto result = dyn_cast<OpResult>(value);
  const TensorSummary *callee = result ? getCallee(result.getOwner()) : nullptr;
  if (!callee)
    return {};
  auto it = callee->sharingResults.find(result.getResultNumber());
  if (it == callee->sharingResults.end())
    return {};
  return llvm::map_to_vector(it->second, [&](unsigned index) -> Value {
    return result.getOwner()->getResult(index);
  });
}

SetVector<Value> TensorGraph::findSources(ArrayRef<Value> values) const {
  SetVector<Value> sources(llvm::from_range, values);
  for (size_t i = 0; i < sources.size(); ++i)
    for (const TensorLink *link : getLinksInto(sources[i]))
      sources.insert(link->from->get());
  return sources;
}

bool TensorGraph::writes(OpOperand &operand) const {
  if (getUse(operand).writes || !entersLoop(operand))
    return getUse(operand).writes;
  Operation *loop = operand.getOwner();
  SetVector<OpOperand *> inLoop;
  inLoop.insert(&operand);
  for (size_t i = 0; i < inLoop.size(); ++i) {
    const TensorUse &use = getUse(*inLoop[i]);
    if (use.writes)
      return true;
    for (const TensorLink &link : use.links)
      for (OpOperand &next : link.to.getUses())
        if (!isCopied(next) && loop->isProperAncestor(next.getOwner()))
          inLoop.insert(&next);
  }
  return false;
}

uint32_t TensorGraph::getPosition(Value value) const {
  if (Operation *op = value.getDefiningOp())
    return getPosition(op);
  return positions.lookup(value.getParentBlock());
}

Window TensorGraph::getLifetime(OpOperand &use) const {
  Value value = use.get();
  // An op has a higher position than the ops inside it, so this covers each
  // loop around the use that does not define the value anew.
  Operation *user =
      value.getParentRegion()->findAncestorOpInRegion(*use.getOwner());
  uint32_t start = getPosition(value);
  uint32_t end = std::max(start, getPosition(user));
  if (user->getBlock() != value.getParentBlock())
    end = std::max(end, loopEnds.lookup(user->getBlock()));
  return {start, end};
}
