//===- TextNesting.h - How deep a text may nest ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SUPPORT_TEXTNESTING_H
#define CONSTMEMREF_LIB_SUPPORT_TEXTNESTING_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace mlir::constmemref {

/// MLIR's parser recurses on nesting, so deeper input could overflow the stack.
constexpr unsigned kMaxNesting = 4096;

/// Where and how an input passes a limit. Bytecode has line and column 0.
struct ExceededLimit {
  std::string message;
  unsigned line = 0;
  unsigned column = 0;
};

/// Returns the first place at which `text` nests too deeply. Takes linear time.
std::optional<ExceededLimit> checkTextNesting(StringRef text);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SUPPORT_TEXTNESTING_H
