//===- CopySources.h - The memory that copies are made from ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each decision on a copy looks at all uses of its source. Many copies may have
// one source, and each copy that goes adds its own uses to those. So they are
// collected once for each source, and kept up to date.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_COPIES_COPYSOURCES_H
#define CONSTMEMREF_LIB_BUFFERIZATION_COPIES_COPYSOURCES_H

#include "Bufferization/Copies/BufferGraph.h"

#include <map>

namespace mlir::constmemref {

/// The uses at which the memory itself may be written or freed.
constexpr UseKinds kMayChange = use::Write | use::Free | use::UnknownOp;

/// Ops by their position in the text of a function.
using OpsByPosition = std::map<uint32_t, Operation *>;

struct CopySource {
  BufferOrigins origins;
  /// All that is derived from the origins.
  Aliases aliases;
  /// The ops among those uses that may change it.
  OpsByPosition changes;
};

/// A cache. The IR must not change while it lives. It notices changes to the
/// graph by their version.
class CopySources {
public:
  explicit CopySources(BufferGraph &graph) : graph(graph) {}

  /// Returns the source of a copy of `value`. It is valid until the graph
  /// changes.
  const CopySource &get(Value value) { return find(value); }

  /// Does what `BufferGraph::share` does, and keeps what it can of the sources.
  void share(Value source, Value copy);

  /// Likewise for `BufferGraph::dropFree`.
  void dropFree(Operation *user);

  /// Returns where `op` starts and ends in the text of the function.
  Window getPositions(Operation *op);

private:
  CopySource &find(Value value);
  void addChanges(CopySource &source, ArrayRef<BufferUse> uses);
  void clear();

  BufferGraph &graph;
  unsigned version = 0;
  std::deque<CopySource> sources;
  DenseMap<Value, CopySource *> byValue;
  /// For each origin, how many of the sources have it.
  DenseMap<Value, unsigned> sourcesWithRoot;
  /// The aliases of all sources.
  DenseSet<Value> collected;
  OpPositions positions;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_COPIES_COPYSOURCES_H
