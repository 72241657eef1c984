//===- WriteCheck.cpp - May this write stay in place? ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Validation/WriteCheck.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

using namespace mlir;
using namespace mlir::constmemref;

static constexpr StringLiteral kOverwritten =
    "the buffer is overwritten while this value is needed";

/// How many writes to one group `tryWithoutCopy` checks. With more, a long
/// chain of updates would take quadratic time.
constexpr size_t kMaxNearbyWrites = 16;

static TensorPart getWrittenPart(OpOperand &write) {
  return {write.get(), getInsertionInto(write)};
}

static TensorPart getReadPart(OpOperand &use) {
  return {use.get(), getExtractionFrom(use)};
}

//===----------------------------------------------------------------------===//
// What is worked out ahead
//===----------------------------------------------------------------------===//

/// If `use` shows its tensor as a memref, returns the uses of that memref.
Aliases WriteCheck::followAsMemRef(OpOperand &use) const {
  auto view = dyn_cast<bufferization::ToBufferOp>(use.getOwner());
  if (!view)
    return {};
  if (!memRefs)
    memRefs.emplace(graph.getScope(), calls);
  return memRefs->follow(view.getResult());
}

/// Returns the positions at which a write may change what `use` sees, or
/// nothing if it looks at no contents.
std::optional<Window> WriteCheck::findLifetime(OpOperand &use) const {
  std::optional<Window> lifetime;
  auto extendTo = [&](OpOperand &reader) {
    Window needed = graph.getLifetime(reader);
    if (order.isAsynchronous(reader.getOwner()))
      needed.last = UINT32_MAX;
    lifetime = unite(lifetime.value_or(needed), needed);
  };
  if (graph.needsContents(use))
    extendTo(use);
  for (BufferUse later : followAsMemRef(use).uses)
    extendTo(*later.operand);
  return lifetime;
}

/// Returns whether the buffer of `operand` may be read-only, or may be from
/// outside a parallel region that its op stands in.
bool WriteCheck::mayBeOffLimits(OpOperand &operand) const {
  Operation *op = operand.getOwner();
  Operation *definer = operand.get().getParentRegion()->getParentOp();
  return offLimits.contains(operand.get()) ||
         llvm::any_of(order.getParallelAncestors(op), [&](Operation *parallel) {
           return parallel != op && !parallel->isAncestor(definer);
         });
}

/// `operand` is now in place. If its buffer may be read-only or shared by
/// threads, so may the tensors that it links to. If those are written, so are
/// its sources.
void WriteCheck::addInPlace(OpOperand &operand) {
  SmallVector<OpOperand *> forwards;
  if (mayBeOffLimits(operand))
    forwards.push_back(&operand);
  while (!forwards.empty())
    for (const TensorLink &link : graph.getUse(*forwards.pop_back_val()).links)
      if (offLimits.insert(link.to).second)
        for (OpOperand &next : link.to.getUses())
          if (!graph.isCopied(next))
            forwards.push_back(&next);

  OpOperand *write = findWriteThrough(operand);
  SmallVector<Value> backwards;
  if (write)
    backwards.push_back(operand.get());
  while (!backwards.empty())
    if (Value tensor = backwards.pop_back_val();
        laterWrites.try_emplace(tensor, write).second)
      for (const TensorLink *link : graph.getLinksInto(tensor))
        backwards.push_back(link->from->get());
}

/// Returns a write in place to the buffer of `operand`, by its own op or by one
/// that its links lead to.
OpOperand *WriteCheck::findWriteThrough(OpOperand &operand) const {
  const TensorUse &use = graph.getUse(operand);
  if (use.writes)
    return &operand;
  for (const TensorLink &link : use.links)
    if (OpOperand *write = laterWrites.lookup(link.to))
      return write;
  return nullptr;
}

WriteCheck::WriteCheck(const TensorGraph &graph, const CallSummaries &calls,
                       const bufferization::AnalysisState &models)
    : graph(graph), calls(calls), order(calls.getOrder()), models(models),
      sharing(graph),
      groups(graph, [this](OpOperand &use) { return findLifetime(use); }) {
  for (Value tensor : graph.getTensors())
    if (graph.isReadOnlyRoot(tensor))
      offLimits.insert(tensor);
  for (OpOperand *operand : graph.getOperands()) {
    if (isa<bufferization::ToBufferOp>(operand->getOwner()))
      shownAsMemRefs.insert(operand->get());
    if (!graph.isCopied(*operand))
      addInPlace(*operand);
  }
}

//===----------------------------------------------------------------------===//
// The other operands of the op
//===----------------------------------------------------------------------===//

/// Returns whether the insertion into `destination` may overwrite `source`
/// before it has read it. A slice, or a whole tensor, may be copied onto
/// itself.
bool WriteCheck::mayOverwriteSource(OpOperand &destination,
                                    Value source) const {
  return sharing.mayShareUnlessItIsSlice(getWrittenPart(destination), source) &&
         (graph.getUse(destination).passesContentsOn ||
          sharing.mayShareExceptElementwise(destination.get(), source));
}

bool WriteCheck::mayClobber(OpOperand &write, OpOperand &other) const {
  if (graph.writes(other))
    return sharing.mayShare(write.get(), other.get());
  if (!graph.needsContents(other))
    return false;
  if (getInsertionInto(write))
    return mayOverwriteSource(write, other.get());
  auto model = models.getOptions().dynCastBufferizableOp(write.getOwner());
  if (model && model.bufferizesToElementwiseAccess(models, {&other, &write}))
    return sharing.mayShareExceptElementwise(write.get(), other.get());
  return sharing.mayShare(write.get(), other.get());
}

std::optional<Obstacle>
WriteCheck::findOtherOperand(OpOperand &write,
                             TensorGroups::Group group) const {
  Operation *op = write.getOwner();
  for (OpOperand *other : groups.getOperandsOf(op, group))
    if (other != &write && !graph.isCopied(*other) && mayClobber(write, *other))
      return Obstacle{"another operand may have the same buffer", op->getLoc()};
  return std::nullopt;
}

/// The insertions that end an iteration of `scf.forall` run in any order, and
/// their destinations cannot be copied. So it is a source that must give way.
std::optional<Obstacle>
WriteCheck::findParallelInsertion(OpOperand &source) const {
  for (Operation &op : *source.getOwner()->getBlock())
    for (OpOperand &destination : op.getOpOperands())
      if (getInsertionInto(destination) &&
          (&op == source.getOwner()
               ? mayOverwriteSource(destination, source.get())
               : sharing.mayShare(destination.get(), source.get())))
        return Obstacle{kOverwritten, op.getLoc()};
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Later uses
//===----------------------------------------------------------------------===//

/// Returns whether the slice of an insertion stays where it is for as long as
/// its `destination` is the same tensor. It does not if a loop moves it.
bool WriteCheck::insertsAtOnePlace(OpOperand &destination) const {
  Value tensor = destination.get();
  return llvm::all_of(destination.getOwner()->getOperands(), [&](Value index) {
    if (isTensor(index) || matchPattern(index, m_Constant()) ||
        graph.getPosition(index) <= graph.getPosition(tensor))
      return true;
    Operation *definition = index.getDefiningOp();
    if (!definition)
      definition = &index.getParentBlock()->front();
    return !order.mayRunAfter(definition, definition, tensor);
  });
}

/// Returns the insertion that is the only user of the result of `insertion`, if
/// its slice is at a constant place.
static OffsetSizeAndStrideOpInterface getNextInsertion(Operation *insertion) {
  if (!insertion->hasOneUse())
    return nullptr;
  auto next = getInsertionInto(*insertion->use_begin());
  auto isFixed = [](Value operand) {
    return isTensor(operand) || matchPattern(operand, m_Constant());
  };
  return next && llvm::all_of(next->getOperands(), isFixed) ? next : nullptr;
}

/// Returns whether all that `written` shares with `destination` lies in the
/// slice of its insertion, or in that of one of the next few. Nobody
/// sees what was there before.
bool WriteCheck::isOverwrittenByInsertion(Value written,
                                          OpOperand &destination) const {
  constexpr unsigned kMaxInsertions = 16;
  OffsetSizeAndStrideOpInterface insertion = getInsertionInto(destination);
  if (!insertsAtOnePlace(destination))
    insertion = getNextInsertion(insertion);
  for (unsigned count = 0; insertion && count < kMaxInsertions;
       ++count, insertion = getNextInsertion(insertion))
    if (!sharing.mayShareOutsideSlice({destination.get(), insertion}, written))
      return true;
  return false;
}

/// If `use` shows its tensor as a memref, returns an op that may use that
/// memref while or after `write` changes its memory.
Operation *WriteCheck::findLaterUseAsMemRef(OpOperand &write,
                                            OpOperand &use) const {
  auto view = dyn_cast<bufferization::ToBufferOp>(use.getOwner());
  Operation *op = write.getOwner();
  if (!view || graph.isCopied(use) || !order.mayRunAfter(view, op))
    return nullptr;
  for (BufferUse later : followAsMemRef(use).uses) {
    bool isDuring = op->isAncestor(later.getOwner()) && !op->isAncestor(view);
    if (!later.kinds || !(isDuring || order.mayUseAfter(op, *later.operand)))
      continue;
    // Through a merge, the memref may be from an earlier iteration.
    bool isCurrent = skipViewLikeOps(later.operand->get()) == view.getResult();
    if (!isCurrent || sharing.mayShare(use.get(), write.get()))
      return later.getOwner();
  }
  return nullptr;
}

/// Returns whether `use` may look at memory that `write` has changed by then.
bool WriteCheck::isNeededAfter(OpOperand &write, OpOperand &use) const {
  Operation *op = write.getOwner(), *user = use.getOwner();
  // A loop takes its initial values before its body runs.
  Operation *start = entersLoop(use) && user->isAncestor(op) ? user : op;
  if (!graph.needsContents(use) || !order.mayUseAfter(start, use))
    return false;

  // An insertion gives its slice the contents that its source has already.
  if (getInsertionInto(write) && !order.isAsynchronous(op)) {
    OpOperand &source = cast<SubsetInsertionOpInterface>(op).getSourceOperand();
    if (use.get() == source.get() && !graph.isCopied(source))
      return false;
  }

  return sharing.mayShare(getReadPart(use), getWrittenPart(write)) &&
         (!getInsertionInto(use) || order.mayBeRunningAt(op, user) ||
          !isOverwrittenByInsertion(write.get(), use));
}

/// Returns a use of `tensor` that `write` must leave intact.
std::optional<Obstacle> WriteCheck::findLaterUse(OpOperand &write,
                                                 Value tensor) const {
  // A tensor may have many uses, such as weights that all layers read.
  if (!shownAsMemRefs.contains(tensor) &&
      !sharing.mayShare(tensor, write.get()))
    return std::nullopt;
  Operation *op = write.getOwner();
  for (auto [use, lifetime] : groups.getReadsEndingAfter(tensor, op)) {
    if (Operation *later = findLaterUseAsMemRef(write, *use))
      return Obstacle{"the old value is still in use as a memref",
                      later->getLoc()};
    if (!isNeededAfter(write, *use))
      continue;
    Operation *user = use->getOwner();
    if (user == op || order.alwaysRunsBefore(user, op))
      return Obstacle{"each iteration needs the old value", tensor.getLoc()};
    return Obstacle{"the old value is read again", user->getLoc()};
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Buffers that are off limits
//===----------------------------------------------------------------------===//

std::optional<Obstacle> WriteCheck::findReadOnlySource(OpOperand &write) const {
  for (Value source : graph.findSources(write.get()))
    if (graph.isReadOnlyRoot(source))
      return Obstacle{"the tensor is not writable", source.getLoc()};
  return std::nullopt;
}

/// Threads may share the tensors that their loop is given as operands, of which
/// each updates its own part. They may not share any other from outside.
std::optional<Obstacle> WriteCheck::findOtherThread(OpOperand &write) const {
  Operation *op = write.getOwner();
  if (!models.getOptions().checkParallelRegions)
    return std::nullopt;
  for (Operation *parallel : order.getParallelAncestors(op)) {
    if (parallel == op)
      continue;
    SetVector<Value> sources;
    sources.insert(write.get());
    for (size_t i = 0; i < sources.size(); ++i) {
      Value source = sources[i];
      if (!parallel->isAncestor(source.getParentRegion()->getParentOp()))
        return Obstacle{"other threads may have the same buffer",
                        parallel->getLoc()};
      for (const TensorLink *link : graph.getLinksInto(source))
        if (link->from->getOwner() != parallel)
          sources.insert(link->from->get());
    }
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// The whole check
//===----------------------------------------------------------------------===//

/// `related` are the groups of all tensors that may have the operand's buffer.
std::optional<Obstacle> WriteCheck::findObstacle(OpOperand &operand,
                                                 Groups related) const {
  if (isInsertedInParallel(operand))
    return findParallelInsertion(operand);
  if (!graph.writes(operand))
    return std::nullopt;
  bool isSuspect = mayBeOffLimits(operand);
  if (isSuspect)
    if (auto obstacle = findReadOnlySource(operand))
      return obstacle;
  for (TensorGroups::Group group : related)
    for (Value tensor : groups.findAliveAt(operand.getOwner(), group))
      if (auto obstacle = findLaterUse(operand, tensor))
        return obstacle;
  for (TensorGroups::Group group : related)
    if (auto obstacle = findOtherOperand(operand, group))
      return obstacle;
  return isSuspect ? findOtherThread(operand) : std::nullopt;
}

std::optional<Obstacle> WriteCheck::findObstacle(OpOperand &operand) const {
  std::optional<Obstacle> obstacle =
      findObstacle(operand, groups.getGroup(operand.get()));
  // The caller may now add a copy, which makes cached answers too pessimistic.
  if (obstacle)
    sharing.forget();
  return obstacle;
}

/// Returns up to `kMaxNearbyWrites` writes for each group, at which the group
/// of `operand` and a linked group are both alive. Dropping the copy can cause
/// a new conflict only there.
SmallVector<OpOperand *> WriteCheck::findNearbyWrites(OpOperand &operand,
                                                      Groups related) const {
  Window source = groups.getLifetime(related.front());
  // For an operand without links, the other side is a memref, if anything.
  Window targets = {UINT32_MAX, 0};
  if (isa<bufferization::ToBufferOp>(operand.getOwner()))
    targets = findLifetime(operand).value_or(targets);
  for (const TensorLink &link : graph.getUse(operand).links)
    targets = unite(targets, groups.getLifetime(groups.getGroup(link.to)));
  Window both = {std::max(source.first, targets.first),
                 std::min(source.last, targets.last)};
  SmallVector<OpOperand *> writes;
  for (TensorGroups::Group group : related)
    llvm::append_range(writes,
                       groups.findWrites(group, both, kMaxNearbyWrites));
  return writes;
}

std::optional<Obstacle>
WriteCheck::tryWithoutCopy(OpOperand &operand,
                           ArrayRef<OpOperand *> mustBeInPlace) {
  sharing.forget();
  SmallVector<TensorGroups::Group, 2> related = groups.getLinkedGroups(operand);
  if (auto obstacle = findObstacle(operand, related))
    return obstacle;
  if (OpOperand *write = findWriteThrough(operand);
      write && mayBeOffLimits(operand)) {
    if (auto obstacle = findReadOnlySource(*write))
      return obstacle;
    if (auto obstacle = findOtherThread(*write))
      return obstacle;
  }

  SmallVector<OpOperand *> writes = findNearbyWrites(operand, related);
  for (OpOperand *write : mustBeInPlace)
    if (llvm::is_contained(related, groups.getGroup(write->get())))
      writes.push_back(write);
  for (OpOperand *write : writes) {
    if (!findObstacle(*write, related))
      continue;
    // The rest only words the reason, as seen from `operand`.
    Operation *op = write->getOwner();
    bool isSecondUpdate = graph.writes(operand) &&
                          write->get() == operand.get() &&
                          order.alwaysRunsBefore(operand.getOwner(), op);
    return Obstacle{isSecondUpdate ? kUsedAsDestination : kOverwritten,
                    op->getLoc()};
  }
  groups.addInPlace(operand);
  addInPlace(operand);
  return std::nullopt;
}
