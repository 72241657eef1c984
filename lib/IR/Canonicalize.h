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

/// If an affine loop may write the source of `cast`, puts a copy of the cast
/// right before each op that reads through it. Returns whether there was one.
bool moveNextToReaders(CastOp cast, RewriterBase &rewriter);

/// Makes the reads through `cast` visible as reads of its plain source. Returns
/// whether anything changed.
bool exposeReads(CastOp cast, RewriterBase &rewriter);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_CANONICALIZE_H
