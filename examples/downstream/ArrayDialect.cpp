//===- ArrayDialect.cpp - The array language's own ops --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ArrayDialect.h"

#include "ArrayDialect.cpp.inc"

#define GET_OP_CLASSES
#include "ArrayOps.cpp.inc"

void arrc::ArrayDialect::initialize() { addOperations<HeadOp, ReverseOp>(); }
