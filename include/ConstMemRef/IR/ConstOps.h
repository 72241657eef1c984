//===- ConstOps.h - Ops of the const dialect ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_IR_CONSTOPS_H
#define CONSTMEMREF_IR_CONSTOPS_H

#include "ConstMemRef/IR/ConstDialect.h"
#include "ConstMemRef/IR/ConstTraits.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/AllocationOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/BufferViewFlowOpInterface.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#define GET_OP_CLASSES
#include "ConstMemRef/IR/ConstOps.h.inc"

#endif // CONSTMEMREF_IR_CONSTOPS_H
