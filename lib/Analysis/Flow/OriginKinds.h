//===- OriginKinds.h - The kinds of memory --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_ANALYSIS_FLOW_ORIGINKINDS_H
#define CONSTMEMREF_LIB_ANALYSIS_FLOW_ORIGINKINDS_H

#include "Analysis/Calls/CallGraph.h"
#include "Support/FlagSets.h"

namespace mlir::constmemref {

namespace origin {
enum Flags : uint16_t {
  None = 0,
  /// An allocation that `memref.dealloc` frees.
  Heap = 1 << 0,
  Stack = 1 << 1,
  /// An allocation by any other op, such as `gpu.alloc`.
  OtherAllocator = 1 << 2,
  /// A buffer that a call hands over, but that others may know of.
  External = 1 << 3,
  Argument = 1 << 4,
  /// An argument that is marked `const.immutable`.
  ImmutableArgument = 1 << 5,
  /// A global that is not constant.
  Global = 1 << 6,
  Constant = 1 << 7,
  /// Whatever buffer One-Shot gives to a tensor.
  Tensor = 1 << 8,
  /// Any memory that unseen code can name. This is the default.
  Unknown = 1 << 9,
  Last = Unknown,

  /// Allocated during this call of the function, so new to everyone.
  Fresh = Heap | Stack | OtherAllocator,
  /// The function has to free it, or to hand it on.
  Owned = Heap | OtherAllocator | External,
  AnyArgument = Argument | ImmutableArgument,
  /// It may be memory of any other kind that is exposed.
  Untraced = External | Unknown,
  NeverChanges = Constant | Tensor,

  LLVM_MARK_AS_BITMASK_ENUM(Last)
};
} // namespace origin

/// A set of the flags in `origin`: where the memory behind a value may be from.
using OriginKinds = origin::Flags;

/// Returns the kind of memory that `value` may refer to by itself. `hasSources`
/// says whether other values are known to flow into it. The answer is `None`
/// only if those are proved to be all that it can be, or if it is the result of
/// a call whose callees' bodies say what it is.
OriginKinds findOwnOrigin(Value value, bool hasSources,
                          const CallGraph &callGraph, AccessModel &model);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_ANALYSIS_FLOW_ORIGINKINDS_H
