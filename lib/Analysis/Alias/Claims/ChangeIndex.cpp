//===- ChangeIndex.cpp - Finding the changes that may matter --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/Claims/ChangeIndex.h"

using namespace mlir;
using namespace mlir::constmemref;

static bool isWildcardAllocation(const Origin &origin) {
  return (origin.kind & origin::Fresh) && !origin.op;
}

static bool isPrivate(const Origin &origin) {
  return (origin.kind & origin::Fresh) && origin.op && !origin.isExposed();
}

ChangeIndex::ChangeIndex(ArrayRef<Change> changes, const Origins &origins,
                         function_ref<Window(const Change &)> getWindow) {
  auto append = [](List &list, Entry entry) {
    if (!list.empty() && list.back().change == entry.change)
      return;
    entry.latestEnd =
        std::max(entry.window.last, list.empty() ? 0 : list.back().latestEnd);
    list.push_back(entry);
  };
  List sorted;
  for (const Change &change : changes)
    sorted.push_back({&change, getWindow ? getWindow(change) : Window(), 0});
  llvm::sort(sorted, [](const Entry &lhs, const Entry &rhs) {
    return std::tie(lhs.window.first, lhs.change) <
           std::tie(rhs.window.first, rhs.change);
  });
  for (const Entry &entry : sorted) {
    append(all, entry);
    for (const Origin *origin : origins.members(entry.change->memory)) {
      hasWildcard |= isWildcardAllocation(*origin);
      append(isPrivate(*origin) ? ofPrivateMemory[origin->op] : ofSharedMemory,
             entry);
    }
  }
}

const Change *
ChangeIndex::find(const Origin &origin, Window window,
                  function_ref<bool(const Change &)> matches) const {
  ArrayRef<Entry> list = ofSharedMemory;
  if (isWildcardAllocation(origin) || (isPrivate(origin) && hasWildcard)) {
    list = all;
  } else if (isPrivate(origin)) {
    auto it = ofPrivateMemory.find(origin.op);
    list = it == ofPrivateMemory.end() ? ArrayRef<Entry>() : it->second;
  }

  const auto *first = llvm::partition_point(
      list, [&](const Entry &entry) { return entry.latestEnd < window.first; });
  for (const Entry &entry : llvm::make_range(first, list.end())) {
    if (entry.window.first > window.last)
      break;
    if (entry.window.last >= window.first && matches(*entry.change))
      return entry.change;
  }
  return nullptr;
}
