//===- ChangeIndex.h - Finding the changes that may matter ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Comparing each call with each change would take quadratic time. This index
// gives only the changes that may hit the same memory at the same time. It may
// give more than those, so the caller still compares.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_CHANGEINDEX_H
#define CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_CHANGEINDEX_H

#include "Analysis/Alias/Changes.h"

namespace mlir::constmemref {

class ChangeIndex {
public:
  /// `getWindow` says when a change may happen. Without it, that is any time.
  ChangeIndex(ArrayRef<Change> changes, const Origins &origins,
              function_ref<Window(const Change &)> getWindow = {});

  /// Returns a change that may hit `origin` within `window`, and that
  /// `matches`.
  const Change *find(const Origin &origin, Window window,
                     function_ref<bool(const Change &)> matches) const;

private:
  struct Entry {
    const Change *change;
    Window window;
    /// The latest end of this window and of those before it in the list.
    uint32_t latestEnd;
  };
  /// In the order in which the windows start.
  using List = SmallVector<Entry, 1>;

  /// The changes of each allocation that nobody else can name, by the op that
  /// makes it.
  DenseMap<Operation *, List> ofPrivateMemory;
  /// The changes that may hit any other memory.
  List ofSharedMemory;
  List all;
  /// Some change may hit any allocation.
  bool hasWildcard = false;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_ALIAS_CLAIMS_CHANGEINDEX_H
