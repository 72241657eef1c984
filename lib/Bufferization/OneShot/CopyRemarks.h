//===- CopyRemarks.h - Saying why each copy is there ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_COPYREMARKS_H
#define CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_COPYREMARKS_H

#include "Bufferization/Validation/Placement.h"

#include <deque>

namespace mlir::constmemref {

/// Explains the copies that bufferization leaves. One-Shot replaces ops without
/// saying which by which, but passes their locations on, so a reason travels in
/// the location of the op that causes the copy.
class CopyRemarks {
public:
  /// Notes the copies that the program itself asks for, before any is added.
  void addOriginals(Operation *module);

  /// Notes why the other ops may copy, once conflicts are resolved.
  void addOthers(Operation *module);

  /// Notes why `copy`, and whatever it turns into, is needed.
  void add(Operation *copy, Obstacle obstacle);

  /// Emits a remark for each copy, unless `quiet`, and restores the locations.
  void finish(Operation *module, bool quiet);

private:
  struct Reason {
    StringRef text;
    std::optional<Location> where;
    StringRef remedy = {};
  };

  void attach(Operation *op, Reason reason);

  std::deque<Reason> reasons;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_ONESHOT_COPYREMARKS_H
