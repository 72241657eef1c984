//===- Limits.h - How large and deep an input may be ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// MLIR parses, prints and destroys by recursion, so a deep input would overflow
// the stack before any pass of ours ran. The tools check it here first.

#ifndef CONSTMEMREF_LIB_SUPPORT_LIMITS_H
#define CONSTMEMREF_LIB_SUPPORT_LIMITS_H

#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/MemoryBuffer.h"

#include <optional>
#include <string>

namespace mlir::constmemref {

constexpr unsigned kMaxNesting = 4096;
constexpr uint64_t kMaxFileGiB = 64;
/// A stream cannot be mapped, and may have no end.
constexpr uint64_t kMaxStreamGiB = 2;

/// Where and how an input passes a limit. Bytecode has line and column 0.
struct ExceededLimit {
  std::string message;
  unsigned line = 0;
  unsigned column = 0;
};

/// Returns the first place at which `text` nests too deeply. Takes linear time.
std::optional<ExceededLimit> checkTextNesting(StringRef text);

/// The same for bytecode, which is read with the dialects of `registry`. What
/// cannot be read passes: the caller's reader has the better message.
std::optional<ExceededLimit>
checkBytecodeNesting(llvm::MemoryBufferRef bytecode,
                     const DialectRegistry &registry);

/// Opens a file, or standard input for "-". Prints an error and returns null if
/// it cannot be read or passes a limit.
std::unique_ptr<llvm::MemoryBuffer>
openInputWithinLimits(StringRef filename, const DialectRegistry &registry);

/// Runs a tool on a stack that suffices for any input within the limits,
/// whatever `ulimit -s` says.
int runOnLargeStack(function_ref<int()> tool);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SUPPORT_LIMITS_H
