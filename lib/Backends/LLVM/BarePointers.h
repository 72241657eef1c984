//===- BarePointers.h - One pointer that serves for both ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A memref has an *aligned* pointer, for its accesses, and an *allocated* one,
// to free it. The bare convention passes the first and returns the second,
// which for a global is 0xdeadbeef. So this makes the two the same where it
// matters:
//
//   return %m                        =>   returns the aligned pointer
//
// PrepareLLVM.cpp does the same for allocations, with `aligned_alloc`.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BACKENDS_LLVM_BAREPOINTERS_H
#define CONSTMEMREF_LIB_BACKENDS_LLVM_BAREPOINTERS_H

#include "mlir/IR/Operation.h"

namespace mlir::constmemref {

/// Rewrites `root` if `allAreBare`, or if a function has `llvm.bareptr`.
/// Returns whether aligned buffers must then come from `aligned_alloc`.
FailureOr<bool> prepareBarePointers(Operation *root, bool allAreBare);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BACKENDS_LLVM_BAREPOINTERS_H
