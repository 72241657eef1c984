//===- SPIRVFacts.cpp - Facts as SPIR-V decorations -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each buffer of a kernel has become a global variable, which gets the facts:
//
//   args = ["immutable"]   =>   spirv.GlobalVariable {non_writable, restrict}
//
// `NonWritable` says that the shader does not write the memory, through any
// variable. So a buffer that may be passed twice does not get it, and the
// buffers that may be the other one are marked `Aliased`.
//
//===----------------------------------------------------------------------===//

#include "Backends/ApplyFacts.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVTypes.h"

using namespace mlir;
using namespace mlir::constmemref;

/// A memref becomes a block that holds an array, and a scalar one that does
/// not.
static bool holdsArray(spirv::GlobalVariableOp variable) {
  auto pointer = cast<spirv::PointerType>(variable.getType());
  auto block = dyn_cast<spirv::StructType>(pointer.getPointeeType());
  return block && block.getNumElements() == 1 &&
         isa<spirv::ArrayType, spirv::RuntimeArrayType>(
             block.getElementType(0));
}

LogicalResult constmemref::applySPIRVFacts(spirv::FuncOp function,
                                           const FunctionFacts &facts,
                                           SymbolTableCollection &symbols) {
  // Only an entry point, which has lost its parameters, has buffers to
  // decorate.
  size_t count = facts.args.size();
  if (function.getNumArguments() != 0)
    return success(function.getNumArguments() == count);

  auto findVariable = [&](size_t index) {
    return symbols.lookupNearestSymbolFrom<spirv::GlobalVariableOp>(
        function, StringAttr::get(function.getContext(),
                                  function.getName() + "_arg_" + Twine(index)));
  };
  if (findVariable(count))
    return failure();
  for (auto [index, type] : llvm::enumerate(facts.signature.getInputs())) {
    spirv::GlobalVariableOp variable = findVariable(index);
    if (!variable || holdsArray(variable) != isa<MemRefType>(type))
      return failure();
  }

  bool mayOverlap = llvm::is_contained(facts.args, Fact::Overlapped);
  auto unit = UnitAttr::get(function.getContext());
  for (auto [index, fact] : llvm::enumerate(facts.args)) {
    spirv::GlobalVariableOp variable = findVariable(index);
    // The decorations are not valid in the other storage classes.
    if (!holdsArray(variable) ||
        (variable.storageClass() != spirv::StorageClass::StorageBuffer &&
         variable.storageClass() != spirv::StorageClass::Uniform))
      continue;
    if (isReadOnly(fact) && fact != Fact::Overlapped)
      variable->setAttr("non_writable", unit);
    if (isNoAlias(fact))
      variable->setAttr("restrict", unit);
    else if (mayOverlap)
      variable->setAttr("aliased", unit);
  }
  return success();
}
