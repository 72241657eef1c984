//===- ArrayDialect.h - The array language's own ops ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ARRC_ARRAYDIALECT_H
#define ARRC_ARRAYDIALECT_H

#include "ConstMemRef/IR/ConstDialect.h"
#include "ConstMemRef/IR/ConstTraits.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"

#include "ArrayDialect.h.inc"

#define GET_OP_CLASSES
#include "ArrayOps.h.inc"

#endif // ARRC_ARRAYDIALECT_H
