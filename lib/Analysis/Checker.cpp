//===- Checker.cpp - The whole-program checker ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Analysis/Checker.h"

#include "mlir/IR/Verifier.h"

mlir::LogicalResult mlir::constmemref::verifyConstRules(Operation *root, bool) {
  return verify(root);
}
