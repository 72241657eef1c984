//===- CopySources.cpp - The memory that copies are made from -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bufferization/Copies/CopySources.h"

using namespace mlir;
using namespace mlir::constmemref;

Window CopySources::getPositions(Operation *op) {
  if (positions.empty())
    positions = findPositions(graph.getScope());
  return positions.at(op);
}

void CopySources::clear() {
  sources.clear();
  byValue.clear();
  sourcesWithRoot.clear();
  collected.clear();
  version = graph.getVersion();
}

void CopySources::addChanges(CopySource &source, ArrayRef<BufferUse> uses) {
  for (BufferUse use : uses)
    if (use.kinds & kMayChange)
      source.changes[getPositions(use.getOwner()).first] = use.getOwner();
}

CopySource &CopySources::find(Value value) {
  if (version != graph.getVersion())
    clear();
  // A view has the source of the value that it is made from.
  llvm::SmallSetVector<Value, 4> views;
  while (views.insert(value) && !byValue.contains(value) &&
         !graph.getOriginKinds(value) &&
         graph.getDirectSources(value).size() == 1)
    value = graph.getDirectSources(value).front();

  CopySource *source = byValue.lookup(value);
  if (!source) {
    source = &sources.emplace_back();
    source->origins = graph.findOrigins(value);
    source->aliases = graph.follow(source->origins.roots);
    addChanges(*source, source->aliases.uses);
    collected.insert_range(source->aliases.values);
    for (Value root : source->origins.roots)
      ++sourcesWithRoot[root];
  }
  for (Value view : views)
    byValue[view] = source;
  return *source;
}

void CopySources::share(Value source, Value copy) {
  CopySource &shared = find(source);
  Aliases added = graph.follow(copy);
  // The update is simple if no other source has any of this memory.
  bool canUpdateInPlace =
      !sourcesWithRoot.contains(copy) &&
      llvm::all_of(shared.origins.roots,
                   [&](Value root) { return sourcesWithRoot[root] == 1; }) &&
      llvm::none_of(added.values, [&](Value value) {
        return shared.aliases.values.contains(value);
      });
  graph.share(source, copy);
  if (!canUpdateInPlace)
    return clear();
  version = graph.getVersion();
  shared.aliases.values.insert_range(added.values);
  llvm::append_range(shared.aliases.uses, added.uses);
  collected.insert_range(added.values);
  shared.aliases.kinds |= added.kinds;
  addChanges(shared, added.uses);
}

void CopySources::dropFree(Operation *user) {
  // Mostly the free is of a copy, which no source has yet.
  bool mustClear =
      version != graph.getVersion() || collected.contains(user->getOperand(0));
  graph.dropFree(user);
  if (mustClear)
    clear();
  version = graph.getVersion();
}
