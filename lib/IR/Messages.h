//===- Messages.h - Wording that two checks share -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_MESSAGES_H
#define CONSTMEMREF_LIB_IR_MESSAGES_H

#include "llvm/ADT/StringRef.h"

namespace mlir::constmemref::messages {

constexpr llvm::StringLiteral kWriteRemedy =
    "write to a copy made by 'const.clone', or make the memory mutable at its "
    "origin";
constexpr llvm::StringLiteral kFreeRemedy =
    "a read-only value never owns its memory: remove the free, or free the "
    "original allocation";

} // namespace mlir::constmemref::messages

#endif // CONSTMEMREF_LIB_IR_MESSAGES_H
