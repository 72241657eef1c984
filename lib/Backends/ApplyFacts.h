//===- ApplyFacts.h - Each back end's use of the facts --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BACKENDS_APPLYFACTS_H
#define CONSTMEMREF_LIB_BACKENDS_APPLYFACTS_H

#include "Transforms/Erase/Facts.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir {
namespace LLVM {
class LLVMFuncOp;
} // namespace LLVM
namespace emitc {
class FuncOp;
} // namespace emitc
namespace spirv {
class FuncOp;
} // namespace spirv
} // namespace mlir

namespace mlir::constmemref {

/// Returns whether the parameters of `function` are what those of `recorded`
/// lower to, under either calling convention.
bool hasParametersOf(LLVM::LLVMFuncOp function, FunctionType recorded);

// Each of these fails, having changed nothing, if `function` is not what
// lowering makes of the recorded signature.

LogicalResult applyLLVMFacts(LLVM::LLVMFuncOp function,
                             const FunctionFacts &facts);

LogicalResult applySPIRVFacts(spirv::FuncOp function,
                              const FunctionFacts &facts,
                              SymbolTableCollection &symbols);

/// Makes parameters const in C. A call can be adapted only when the final
/// signatures of its caller and callee are known, hence the two steps.
class EmitCFacts {
public:
  /// With `restricts`, unaliased arrays also become `__restrict` pointers.
  explicit EmitCFacts(bool restricts) : restricts(restricts) {}

  LogicalResult apply(emitc::FuncOp function, const FunctionFacts &facts);

  /// Adapts the bodies and the calls in `root` to the new signatures.
  void finish(Operation *root, SymbolTableCollection &symbols);

private:
  void castToConstRows(OpOperand &argument, emitc::FuncOp callee);

  bool restricts;
  /// For each const parameter with several dimensions: is its row type
  /// declared?
  DenseMap<std::pair<Operation *, unsigned>, bool> hasRowTypedef;
  /// The parameters that were qualified, each with its former type.
  SmallVector<std::pair<BlockArgument, Type>> parameters;
  DenseSet<Operation *> functions;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BACKENDS_APPLYFACTS_H
