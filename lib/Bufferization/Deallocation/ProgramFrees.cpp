//===- ProgramFrees.cpp - Does the program free it on all paths? ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Deallocation/ProgramFrees.h"

#include "IR/Access/ControlFlow.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// The ops and branches at which one value is given up.
class Releases {
public:
  Releases(Value value, const ExecutionOrder &order)
      : definition(value.getParentBlock()), order(order) {}

  void addOp(Operation *op);
  void addBranch(Operation *branch, Block *target) {
    branches.insert({branch, target});
  }

  /// Returns whether each path from the definition meets one.
  bool coverAllPaths() const { return coverAllPathsFrom(definition); }

private:
  bool coverAllPathsFrom(Block *start) const;
  bool coverAllPathsThrough(Operation *op) const;

  Block *definition;
  const ExecutionOrder &order;
  DenseSet<Operation *> ops;
  DenseSet<std::pair<Operation *, Block *>> branches;
  /// For each block, its ops that are among `ops` or hold one of them.
  DenseMap<Block *, SetVector<Operation *>> candidates;
};
} // namespace

void Releases::addOp(Operation *op) {
  ops.insert(op);
  while (candidates[op->getBlock()].insert(op) &&
         op->getParentRegion() != definition->getParent())
    op = op->getParentOp();
}

bool Releases::coverAllPathsThrough(Operation *op) const {
  // We cannot tell when other regions, such as tasks, run. Assume that a
  // release inside one always happens.
  if (ops.contains(op) || !isa<RegionBranchOpInterface>(op))
    return true;
  return llvm::all_of(op->getRegions(), [&](Region &region) {
    return !region.empty() && !order.mayRepeat(region) &&
           coverAllPathsFrom(&region.front());
  });
}

bool Releases::coverAllPathsFrom(Block *start) const {
  SetVector<Block *> blocks;
  blocks.insert(start);
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (auto it = candidates.find(blocks[i]);
        it != candidates.end() && llvm::any_of(it->second, [&](Operation *op) {
          return coverAllPathsThrough(op);
        }))
      continue;
    Operation *end = &blocks[i]->back();
    if (!end->getNumSuccessors() && !isUnreachableOp(end))
      return false;
    for (Block *next : end->getSuccessors()) {
      if (branches.contains({end, next}))
        continue;
      if (next == definition)
        return false;
      blocks.insert(next);
    }
  }
  return true;
}

/// Returns the values that must be released for `value` to be, or nothing if
/// some path neither releases it nor passes it on.
static std::optional<SmallVector<Value>>
findReceivers(Value value, const BufferGraph &graph) {
  Releases releases(value, graph.getOrder());
  SmallVector<std::pair<Operation *, Value>> passedOn;
  SetVector<Value> views;
  views.insert(value);
  for (size_t i = 0; i < views.size(); ++i) {
    for (BufferUse use : graph.getUses(views[i])) {
      Operation *user = use.getOwner();
      if (use.kinds & (use::Free | use::Return | use::Keep)) {
        releases.addOp(user);
        continue;
      }
      for (Value derived : graph.getDirectlyDerived(*use.operand)) {
        // A select, or a call that may return other memory, hands the buffer on
        // only at times.
        if (isControlFlowOperand(*use.operand))
          passedOn.emplace_back(user, derived);
        else if (graph.getDirectSources(derived).size() == 1 &&
                 !graph.getOriginKinds(derived))
          views.insert(derived);
      }
    }
  }
  if (releases.coverAllPaths())
    return SmallVector<Value>();

  for (auto [user, receiver] : passedOn) {
    if (user->getNumSuccessors())
      releases.addBranch(user, receiver.getParentBlock());
    else
      releases.addOp(user);
  }
  if (!releases.coverAllPaths())
    return std::nullopt;
  return llvm::to_vector(llvm::make_second_range(passedOn));
}

bool ProgramFrees::isAlwaysReleased(Value buffer) {
  SetVector<Value> values;
  values.insert(buffer);
  bool answer = true;
  for (size_t i = 0; answer && i < values.size(); ++i) {
    if (auto it = answers.find(values[i]); it != answers.end())
      answer = it->second;
    else if (auto receivers = findReceivers(values[i], graph))
      values.insert_range(*receivers);
    else
      answer = false;
  }
  // Cache the answer for every value visited, to keep a long chain linear. A
  // "no" may be too pessimistic for some of them.
  for (Value value : values)
    answers.try_emplace(value, answer);
  return answer;
}
