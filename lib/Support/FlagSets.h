//===- FlagSets.h - Enums that are sets of flags --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An enum with `LLVM_MARK_AS_BITMASK_ENUM` keeps its type under `|`, `&` and
// `~`, and can be tested in a condition. Flags of two such enums cannot be
// mixed:
//
//   if (sink.kind & use::Write)        compiles
//   if (sink.kind & origin::Heap)      does not
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SUPPORT_FLAGSETS_H
#define CONSTMEMREF_LIB_SUPPORT_FLAGSETS_H

#include "llvm/ADT/BitmaskEnum.h"

namespace mlir::constmemref {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

template <typename Lhs, typename Rhs>
using IfDifferentFlags = std::enable_if_t<llvm::is_bitmask_enum<Lhs>::value &&
                                          llvm::is_bitmask_enum<Rhs>::value &&
                                          !std::is_same_v<Lhs, Rhs>>;

template <typename Lhs, typename Rhs, typename = IfDifferentFlags<Lhs, Rhs>>
void operator&(Lhs, Rhs) = delete;
template <typename Lhs, typename Rhs, typename = IfDifferentFlags<Lhs, Rhs>>
void operator|(Lhs, Rhs) = delete;
template <typename Lhs, typename Rhs, typename = IfDifferentFlags<Lhs, Rhs>>
void operator==(Lhs, Rhs) = delete;

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SUPPORT_FLAGSETS_H
