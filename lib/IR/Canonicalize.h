//===- Canonicalize.h - Rewrites that the legalizer shares ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_CANONICALIZE_H
#define CONSTMEMREF_LIB_IR_CANONICALIZE_H

#include "ConstMemRef/IR/ConstOps.h"

namespace mlir::constmemref {

/// Sends each use of `borrow` that only reads to the plain memref that its
/// source is a cast of. Returns whether there was one.
bool redirectReads(BorrowOp borrow, RewriterBase &rewriter);

/// Replaces a `load` from a cast of a plain memref with a load from that
/// memref. Returns whether it did.
bool redirectRead(LoadOp load, RewriterBase &rewriter);

/// Returns whether an op in an affine loop may write `memref` itself. The
/// answer is yes if it has more than `maxUsers` users.
bool mayBeWrittenByAffineLoop(Value memref, size_t maxUsers = SIZE_MAX);

/// If an affine loop may write the source of `cast`, puts a copy of the cast
/// right before each op that reads through it. Returns whether anything
/// changed.
bool moveNextToReaders(CastOp cast, RewriterBase &rewriter);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_CANONICALIZE_H
