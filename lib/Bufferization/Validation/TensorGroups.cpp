//===- TensorGroups.cpp - An index of the uses of tensors -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Validation/TensorGroups.h"

using namespace mlir;
using namespace mlir::constmemref;

void TensorGroups::add(Operands &operands, OpOperand &operand) const {
  operands[{graph.getPosition(operand.getOwner()),
            operand.getOperandNumber()}] = &operand;
}

TensorGroups::TensorGroups(const TensorGraph &graph, GetLifetime getLifetime)
    : graph(graph) {
  for (Value value : graph.getTensors()) {
    indices[value] = tensors.size();
    groups.push_back({Group(tensors.size())});
    tensors.push_back({value});
  }
  for (OpOperand *operand : graph.getOperands()) {
    unsigned index = indices.at(operand->get());
    Members &group = groups[index];
    uint32_t position = graph.getPosition(operand->getOwner());
    add(group.operands, *operand);
    group.lifetime = unite(group.lifetime, {position, position});
    if (std::optional<Window> lifetime = getLifetime(*operand)) {
      tensors[index].reads.emplace_back(operand, *lifetime);
      tensors[index].start = std::min(tensors[index].start, lifetime->first);
      group.lifetime = unite(group.lifetime, *lifetime);
    }
  }
  for (auto [index, tensor] : llvm::enumerate(tensors)) {
    if (tensor.reads.empty())
      continue;
    auto getOrder = [&](const Read &read) {
      return std::pair(read.second.last,
                       graph.getPosition(read.first->getOwner()));
    };
    llvm::sort(tensor.reads, [&](const Read &lhs, const Read &rhs) {
      return getOrder(lhs) < getOrder(rhs);
    });
    uint32_t end = tensor.reads.back().second.last;
    groups[index].readTensors.emplace(llvm::bit_width(end - tensor.start), end,
                                      index);
  }

  for (OpOperand *operand : graph.getOperands())
    if (!graph.isCopied(*operand))
      addInPlace(*operand);
  for (Value tensor : graph.getTensors())
    for (Value other : graph.getSharingResults(tensor))
      join(getGroup(tensor), getGroup(other));
}

TensorGroups::Group TensorGroups::getGroup(Value tensor) const {
  // A group joins only one that is at least as large, so this takes few steps.
  Group group = indices.at(tensor);
  while (groups[group].parent != group)
    group = groups[group].parent;
  return group;
}

SmallVector<TensorGroups::Group, 2>
TensorGroups::getLinkedGroups(OpOperand &operand) const {
  llvm::SmallSetVector<Group, 2> linked;
  linked.insert(getGroup(operand.get()));
  for (const TensorLink &link : graph.getUse(operand).links)
    linked.insert(getGroup(link.to));
  return linked.takeVector();
}

void TensorGroups::join(Group first, Group second) {
  if (first == second)
    return;
  if (groups[first].operands.size() < groups[second].operands.size())
    std::swap(first, second);
  Members &large = groups[first], &small = groups[second];
  small.parent = first;
  large.lifetime = unite(large.lifetime, small.lifetime);
  large.readTensors.merge(small.readTensors);
  large.operands.merge(small.operands);
  large.writes.merge(small.writes);
}

void TensorGroups::addInPlace(OpOperand &operand) {
  const TensorUse &use = graph.getUse(operand);
  if (use.writes || entersLoop(operand) || isInsertedInParallel(operand))
    add(groups[getGroup(operand.get())].writes, operand);
  for (const TensorLink &link : use.links)
    join(getGroup(operand.get()), getGroup(link.to));
}

SmallVector<Value> TensorGroups::findAliveAt(Operation *op, Group group) const {
  const std::set<TensorKey> &keys = groups[group].readTensors;
  uint32_t position = graph.getPosition(op);
  SmallVector<Value> alive;
  for (auto it = keys.begin(); it != keys.end();) {
    auto [lengthBits, end, index] = *it;
    if (end < position) {
      it = keys.lower_bound({lengthBits, position, 0});
    } else if (uint64_t(end - position) >> lengthBits) {
      // This tensor starts after `op`, and so do the others of its length.
      it = keys.lower_bound({lengthBits + 1, position, 0});
    } else {
      if (tensors[index].start <= position)
        alive.push_back(tensors[index].value);
      ++it;
    }
  }
  return alive;
}

ArrayRef<TensorGroups::Read>
TensorGroups::getReadsEndingAfter(Value tensor, Operation *op) const {
  ArrayRef<Read> reads = tensors[indices.at(tensor)].reads;
  uint32_t position = graph.getPosition(op);
  return {
      llvm::partition_point(
          reads, [&](const Read &read) { return read.second.last < position; }),
      reads.end()};
}

SmallVector<OpOperand *> TensorGroups::getOperandsOf(Operation *op,
                                                     Group group) const {
  const Operands &operands = groups[group].operands;
  uint32_t position = graph.getPosition(op);
  return llvm::to_vector(llvm::make_second_range(
      llvm::make_range(operands.lower_bound({position, 0}),
                       operands.lower_bound({position + 1, 0}))));
}

SmallVector<OpOperand *> TensorGroups::findWrites(Group group, Window window,
                                                  size_t limit) const {
  const Operands &writes = groups[group].writes;
  SmallVector<OpOperand *> found;
  for (auto it = writes.lower_bound({window.first, 0});
       it != writes.end() && it->first.first <= window.last &&
       found.size() < limit;
       ++it)
    found.push_back(it->second);
  return found;
}
