//===- Limits.h - How large and deep an input may be ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// MLIR parses, prints and destroys by recursion, so a deep input would overflow
// the stack before any pass of ours ran. The tools check it here first.

#ifndef CONSTMEMREF_LIB_SUPPORT_LIMITS_H
#define CONSTMEMREF_LIB_SUPPORT_LIMITS_H

#include "Support/TextNesting.h"
#include "Support/TextScanner.h"
#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <optional>
#include <string>

namespace mlir::constmemref {

constexpr uint64_t kMaxFileGiB = 64;
/// A stream cannot be mapped, and may have no end.
constexpr uint64_t kMaxStreamGiB = 2;

/// Returns whether `bytecode`, read with the dialects of `registry`, nests too
/// deeply. What cannot be read passes: the caller's reader reports that better.
std::optional<ExceededLimit>
checkBytecodeNesting(llvm::MemoryBufferRef bytecode,
                     const DialectRegistry &registry);

/// Returns the first limit that `input`, which is text or bytecode, passes.
std::optional<ExceededLimit> checkNesting(llvm::MemoryBufferRef input,
                                          const DialectRegistry &registry);

/// Returns what diagnostics call `filename`, which may be "-".
StringRef getInputName(StringRef filename);

/// Reads a file, or standard input for "-", without a byte order mark.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readInput(StringRef filename);

/// Does both. Prints an error and returns null if the input cannot be read or
/// passes a limit.
std::unique_ptr<llvm::MemoryBuffer>
openInputWithinLimits(StringRef filename, const DialectRegistry &registry);

/// Runs a tool on a stack that suffices for any input within the limits,
/// whatever `ulimit -s` says.
int runOnLargeStack(function_ref<int()> tool);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SUPPORT_LIMITS_H
