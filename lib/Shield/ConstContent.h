//===- ConstContent.h - What there is to protect --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_CONSTCONTENT_H
#define CONSTMEMREF_LIB_SHIELD_CONSTCONTENT_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::constmemref {

/// What an op has of const, in it or on it. This is asked before every pass, so
/// it is found in one quick walk.
struct ConstContent {
  explicit ConstContent(Operation *root);

  /// Returns whether a pass that knows nothing of const could do harm.
  bool needsHiding() const { return hasTypes || hasPromises || hasWaivers; }

  bool hasTypes = false;
  /// A parameter is marked `const.readonly` or `const.exclusive`.
  bool hasPromises = false;
  /// It has a `const.allow` other than on the root, which no pass replaces.
  bool hasWaivers = false;
  /// A read-only value may fold into a memref that is not: a `to_buffer
  /// read_only` of a `to_tensor`, or a `const.readonly` result that is an
  /// argument.
  bool hasFoldingReadOnly = false;
  /// A function has facts, a premise or the mark of an erased const result.
  bool hasErasureRecords = false;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_CONSTCONTENT_H
